"""Finds the frame that a game names, and checks it against the device."""

from __future__ import annotations

import os
from functools import lru_cache
from pathlib import Path
from weakref import WeakValueDictionary

from engine.assets.images.image import Frame, Image
from engine.assets.images.loading import load_image
from engine.errors import UsageError
from engine.host import context

ImageSource = str | os.PathLike[str] | Image | Frame
"""The name of one of the game's images, a path, an `Image` or a `Frame`."""

_whole_frames: WeakValueDictionary[int, Frame] = WeakValueDictionary()  # by the id of the image, which each keeps alive
_is_absolute = lru_cache(maxsize=4096)(os.path.isabs)  # a game may make hundreds of sprites in a frame


def find_frame(source: ImageSource, premultiplied: bool = False) -> Frame:
    """Resolve an image, check it against the device, and charge it to the layer that is being added."""
    launch = context.running.get()
    if isinstance(source, str) and not _is_absolute(source):
        frame = launch.library.frame(source, premultiplied) if launch else _frame_outside_game(source, premultiplied)
    elif isinstance(source, (str, os.PathLike)):
        frame = Frame.whole(load_image(Path(source), premultiplied=premultiplied), Path(source).stem)
    elif isinstance(source, (Image, Frame)):
        frame = source if isinstance(source, Frame) else _whole_frame(source)
    else:
        raise UsageError(f'A sprite needs the name of an image, such as Sprite("ship"), not {source!r}.')
    if launch:
        launch.host.textures.admit(frame.image)
        if launch.current and launch.current.adding:
            launch.host.textures.charge(frame.image, launch.current)
    return frame


def is_file_path(source: ImageSource) -> bool:
    """Whether it is a path, which is read at each use, and not a name or a picture."""
    return _is_absolute(source) if isinstance(source, str) else isinstance(source, os.PathLike)


def _frame_outside_game(name: str, premultiplied: bool) -> Frame:
    return context.asset(lambda library: library.frame(name, premultiplied))


def _whole_frame(image: Image) -> Frame:
    """Sprites of one image share a frame, and so their look and their packed quad."""
    frame = _whole_frames.get(id(image))
    if frame is None:
        frame = _whole_frames[id(image)] = Frame.whole(image, scale=image.density)
    return frame
