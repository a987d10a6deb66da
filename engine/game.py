"""`Game`: what a game's module hands to the simulator."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path

from engine import context
from engine.errors import UsageError
from engine.files import PathLike
from engine.layer import Layer
from engine.orientation import allowed_orientations


class Game:
    """The layers that a game starts with, bottom first, and its settings.

    `assets` is the folder to look for art in, if not the one that holds the game's code.
    """

    def __init__(
        self,
        *layers: Callable[[], Layer] | Layer,
        title: str | None = None,
        orientations: str | Iterable[str] | None = None,
        assets: PathLike | None = None,
    ) -> None:
        if not layers:
            raise UsageError("A game needs a first layer. Write: game = Game(Play).")
        for layer in layers:
            if isinstance(layer, type) and not issubclass(layer, Layer):
                raise UsageError(f"{layer.__name__} is not a layer. Define it as: class {layer.__name__}(Layer).")
            if not isinstance(layer, Layer) and not callable(layer):
                raise UsageError(f"Game takes layer classes, not {layer!r}. Write: Game(Play, title=…).")
        self.title = title
        self.orientations = allowed_orientations(orientations)
        self._layers = layers
        self._code_folder = context.calling_folder()
        self._assets: Path | None = None if assets is None else self._code_folder / assets
