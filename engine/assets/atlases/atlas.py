"""`load_atlas`: the frames of a sprite sheet, by the names in its file."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from engine.assets.atlases.extended_sheet import ExtendedSheet, with_copies
from engine.assets.atlases.formats import FORMATS, parse_sheet
from engine.assets.atlases.sheet import AtlasRegion, Sheet
from engine.assets.folders import Folders, find_page
from engine.assets.images.image import Frame, Image
from engine.assets.images.loading import load_image
from engine.assets.limits import MAX_TEXT_BYTES, errors_for, read_file
from engine.assets.names import own_stem
from engine.errors import AssetError, PocketsimWarning
from engine.files import PathLike


@dataclass(frozen=True, eq=False)
class AtlasFile:
    """An atlas's description, read without touching its pictures."""

    path: Path
    sheet: Sheet

    @classmethod
    def read(cls, path: Path) -> AtlasFile | None:
        """None if the file is valid but is not an atlas."""
        with errors_for(path):
            sheet = parse_sheet(read_file(path, MAX_TEXT_BYTES))
        return sheet and cls(path, sheet)

    @property
    def base(self) -> Path:
        """The path without its extension, which one sheet exported in two formats shares."""
        return self.path.with_name(own_stem(self.path))

    @cached_property
    def warning(self) -> str:
        """What to say of pivots and durations that could not be read; empty if there are none."""
        found = [(name, region) for name, region in self.sheet.regions.items() if region.unreadable]
        if not found:
            return ""
        name, region = found[0]
        others = f" {len(found) - 1:,} more of its frames have such a value." if len(found) > 1 else ""
        return f"{self.path} gives the frame {name!r} {region.unreadable}, so it is ignored. Correct it.{others}"

    def picture(self, page: int, folders: Folders | None = None) -> Path:
        """The file of one of its pages."""
        return find_page(self.path, self.sheet.pages[page].picture, folders, page, len(self.sheet.pages))

    def pictures(self, folders: Folders | None = None) -> list[Path]:
        """The files of all its pages."""
        folders = folders or Folders(self.path.parent)
        return [self.picture(page, folders) for page in range(len(self.sheet.pages))]

    def prepare(self, page: int, image: Image) -> Image:
        """A page's image in the form that `frame` takes."""
        regions = [each for each in self.sheet.regions.values() if each.page == page and _lies_within(each, image)]
        with errors_for(self.path):
            return with_copies(image, regions)

    def frame(self, name: str, image: Image, scale: float = 1, rename: str | None = None) -> Frame:
        """The frame that the file calls `name`, on its page's image from `prepare`."""
        region = self.sheet.regions[name]
        page = image.stored
        if not _lies_within(region, page):
            raise AssetError(
                f"{self.path} puts the {'{}×{}'.format(*region.stored_size)} frame {name!r} at ({region.x}, "
                f"{region.y}), which reaches outside {page.name} ({page.width}×{page.height}). "
                "Export the two again, together."
            )
        if region.unreadable:
            warnings.warn(self.warning, PocketsimWarning, 2)
        if isinstance(image, ExtendedSheet) and (copy := image.copies.get(region)):
            region = region._replace(x=copy.x, y=copy.y, turns=0)
        return Frame(
            name=rename or name,
            image=image,
            x=region.x,
            y=region.y,
            width=region.width,
            height=region.height,
            source_width=region.source_width,
            source_height=region.source_height,
            left=region.left,
            top=region.top,
            rotated=region.turns == 1,
            scale=scale * region.scale,
            pivot=region.pivot,
            duration=region.duration,
        )

    def frames(self, premultiplied: bool = False) -> dict[str, Frame]:
        """Decode the pages, and give every frame."""
        images = [
            self.prepare(index, load_image(path, premultiplied=premultiplied or self.sheet.pages[index].premultiplied))
            for index, path in enumerate(self.pictures())
        ]
        return {name: self.frame(name, images[region.page]) for name, region in self.sheet.regions.items()}


def load_atlas(path: PathLike, *, premultiplied: bool = False) -> dict[str, Frame]:
    """Read a cocos2d or Zwoptex plist, TexturePacker or Aseprite JSON, Sparrow XML or a libGDX or Spine atlas."""
    atlas = AtlasFile.read(Path(path))
    if atlas is None:
        raise AssetError(f"{path} is not an atlas. Export it as {FORMATS}.")
    return atlas.frames(premultiplied)


def _lies_within(region: AtlasRegion, image: Image) -> bool:
    across, down = region.stored_size
    return region.x + across <= image.width and region.y + down <= image.height
