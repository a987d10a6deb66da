"""What an atlas's description says, whatever its format, and the limits on it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from engine.assets.limits import MAX_PAGES, MAX_PIXELS, MAX_SIDE, DecodeError, damaged

MAX_FRAMES = 65536
MAX_NAME = 1024

Point = tuple[float, float]
Triangle = tuple[Point, Point, Point]


class AtlasRegion(NamedTuple):
    """A frame's geometry, as in `Frame`."""

    x: int
    y: int
    width: int
    height: int
    source_width: float
    source_height: float
    left: float
    top: float
    turns: int  # it is stored turned clockwise by this many right angles
    page: int = 0
    pivot: Point | None = None
    duration: float | None = None
    triangles: tuple[Triangle, ...] = ()  # of a polygon-packed frame, in the page's pixels
    scale: float = 1  # below 1 for a picture that was scaled down to fit
    digest: str = ""  # of the files that it was packed from
    unreadable: str = ""  # a setting that the frame can do without, such as "the pivot 'n/a'"

    @property
    def stored_size(self) -> tuple[int, int]:
        """The width and height that it covers on its page."""
        return (self.height, self.width) if self.turns % 2 else (self.width, self.height)


class AtlasPage(NamedTuple):
    """One picture of an atlas."""

    picture: str  # as the description names it; may be empty
    premultiplied: bool = False


class Sheet(NamedTuple):
    """An atlas's description."""

    pages: list[AtlasPage]
    regions: dict[str, AtlasRegion]
    packed: bool = False  # written by `pocketsim pack`
    mask_digest: str = ""  # of the mask that was written with it
    replaces: str = ""  # the atlas that its frames were packed from, named from the folder above and without extension
    source_digest: str = ""  # of that atlas's files


def make_region(what: str, area: list[float], full: list[float], corner: list[float], turns: int) -> AtlasRegion:
    """Check a frame's area on the page, its untrimmed size (0 for its trimmed one) and its place within that."""
    x, y, width, height = (round(each) for each in area)
    full_width = full[0] or width
    full_height = full[1] or height
    if min(x, y, width, height, full_width, full_height) < 0:
        raise damaged(f"{what} has a negative place or size")
    if max(full_width, full_height, *map(abs, corner)) > MAX_SIDE or full_width * full_height > MAX_PIXELS:
        raise DecodeError(
            f"gives {what} the size {full_width:g}×{full_height:g} and the offset ({corner[0]:g}, {corner[1]:g}); "
            f"the limit is {MAX_SIDE} a side and {MAX_PIXELS:,} pixels."
        )
    full_width, full_height, left, top = (int(n) if n == int(n) else n for n in (full_width, full_height, *corner))
    return AtlasRegion(
        x, y, width, height, source_width=full_width, source_height=full_height, left=left, top=top, turns=turns
    )


def check_frame_count(count: int) -> None:
    """Refuse too many frames. A reader that knows their number calls this before it reads any."""
    if count > MAX_FRAMES:
        raise DecodeError(f"has more than {MAX_FRAMES} frames, which is the limit. Split it.")


def make_sheet(pages: list[AtlasPage], named: Iterable[tuple[object, AtlasRegion]]) -> Sheet:
    """Check the frames' names and number. Of two with one name, the first is kept."""
    if len(pages) > MAX_PAGES:
        raise DecodeError(f"has {len(pages)} pages; the limit is {MAX_PAGES}. Split it.")
    regions: dict[str, AtlasRegion] = {}
    for count, (name, region) in enumerate(named, 1):
        check_frame_count(count)
        if not isinstance(name, str) or not 0 < len(name) <= MAX_NAME:
            raise damaged(f"frame number {count} has no usable name")
        regions.setdefault(name, region)
    return Sheet(pages, regions)
