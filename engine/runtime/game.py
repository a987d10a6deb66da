"""`Game`: what a game's module hands to the simulator."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from engine.errors import InvalidValueError, UsageError, choose
from engine.files import PathLike
from engine.geometry.orientation import allowed_orientations
from engine.geometry.screen_mapping import FITS, checked_size
from engine.host import context
from engine.layers.layer import Layer
from engine.text.font_list import FontNames, font_names


class Game:
    """The layers that a game starts with, bottom first, and its settings.

    `assets` is the folder to look for art in, if not the one that holds the game's code. `size` is the design size,
    which `fit` scales to the screen: "expand", "letterbox" or "integer". `id` names the saved game, wherever the
    game's folder lies. `font` is the font, or the list of fonts, of every text and control that names none.
    """

    def __init__(
        self,
        *layers: Callable[[], Layer] | Layer,
        title: str | None = None,
        orientations: str | Iterable[str] | None = None,
        assets: PathLike | None = None,
        size: Sequence[float] | None = None,
        fit: str = "expand",
        id: str | None = None,
        font: FontNames = None,
    ) -> None:
        if not layers:
            raise UsageError("A game needs a first layer. Write: game = Game(Play).")
        for layer in layers:
            if isinstance(layer, type) and not issubclass(layer, Layer):
                raise UsageError(f"{layer.__name__} is not a layer. Define it as: class {layer.__name__}(Layer).")
            if not isinstance(layer, Layer) and not callable(layer):
                raise UsageError(f"Game takes layer classes, not {layer!r}. Write: Game(Play, title=…).")
        if id is not None and not (isinstance(id, str) and re.fullmatch(r"\w[\w. -]{0,59}", id)):
            raise InvalidValueError(
                f"The game's id is {id!r:.80}. It names a file, so it takes up to 60 letters, digits, dots and "
                'hyphens, such as id="com.example.hopper".'
            )
        if assets is not None and not isinstance(assets, (str, os.PathLike)):
            raise UsageError(f'assets is {assets!r:.80}. It takes one folder, such as assets="art".')
        self.fit = choose("fit", fit, FITS)
        if size is None and fit != "expand":
            raise UsageError(f"fit={fit!r} needs a design size to fit. Add one, such as size=(320, 480).")
        self.size = None if size is None else checked_size(size)
        self.title = title
        self.id = id
        self.font = font_names(font)
        self.layers = layers
        self.orientations = allowed_orientations(orientations)
        self.folder = context.calling_folder()
        self.assets: Path | None = None if assets is None else self.folder / assets
