"""Sprite sheets on a grid, and data files, from among the running game's assets."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from pathlib import Path

from engine.assets.atlases.sheet import MAX_FRAMES
from engine.assets.images.image import Frame
from engine.errors import InvalidValueError, UsageError
from engine.files import PathLike
from engine.graphics.images import ImageSource, find_frame
from engine.host import context


def asset_path(name: PathLike) -> Path:
    """The path of a data file among the game's assets, named with its extension: `asset_path("levels/1.json")`."""
    return context.asset(lambda library: library.file(name, ("",), "file"))


def load_sheet(name: ImageSource, frame_size: int | Sequence[int], *, margin: int = 0, spacing: int = 0) -> list[Frame]:
    """Cut a picture into a grid of frames, and list them row by row.

    `margin` is the border around the grid and `spacing` the gap between frames. Lengths are in the pixels of the
    plain art, so the same call cuts the picture's @2x or @3x version.
    """
    sizes = frame_size if hasattr(frame_size, "__iter__") else (frame_size, frame_size)
    try:
        width, height = (operator.index(int(side) if side == int(side) else side) for side in sizes)
        margin = operator.index(margin)
        spacing = operator.index(spacing)
    except (TypeError, ValueError, OverflowError):
        raise UsageError(
            "load_sheet takes whole numbers of pixels, as in load_sheet('hero', (16, 24), margin=1, spacing=2), "
            f"not the frame size {frame_size!r}, margin {margin!r} and spacing {spacing!r}."
        ) from None
    if min(width, height) < 1 or min(margin, spacing) < 0:
        raise InvalidValueError(
            f"A frame's sides must be at least 1 and the margin and spacing at least 0, not {width}×{height}, "
            f"{margin} and {spacing}."
        )
    sheet = find_frame(name)
    across = sheet.source_width / sheet.scale
    down = sheet.source_height / sheet.scale
    columns = range(margin, round(across) - width + 1, width + spacing)
    rows = range(margin, round(down) - height + 1, height + spacing)
    if not (columns and rows):
        raise InvalidValueError(
            f"{sheet.name} is {across:g}×{down:g}, so it holds no {width}×{height} frame within a margin of {margin}. "
            "Give the size of one frame in pixels."
        )
    count = len(columns) * len(rows)
    if count > MAX_FRAMES:
        raise InvalidValueError(
            f"{sheet.name} is {across:g}×{down:g}, which makes {count:,} frames of {width}×{height}; the limit is "
            f"{MAX_FRAMES:,}. Give the size of one frame in pixels, not the number of columns and rows."
        )
    corners = [(x, y) for y in rows for x in columns]
    return [sheet.part(x, y, width, height, f"{sheet.name}#{index}") for index, (x, y) in enumerate(corners)]
