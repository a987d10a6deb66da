"""`load_atlas`: the frames of a sprite sheet, by the names in its file."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from engine.assets.atlas_formats import Region, Sheet, parse_sheet
from engine.assets.beside import picture_beside
from engine.assets.image import Frame, Image
from engine.assets.loading import load_image
from engine.assets.reading import MAX_TEXT_BYTES, blaming, read_file
from engine.errors import AssetError
from engine.files import PathLike


@dataclass(frozen=True, eq=False)
class AtlasFile:
    """An atlas's description, read without touching its picture."""

    path: Path
    sheet: Sheet

    @classmethod
    def read(cls, path: Path) -> AtlasFile | None:
        """None if the file is sound but is not an atlas."""
        with blaming(path):
            sheet = parse_sheet(read_file(path, MAX_TEXT_BYTES))
        return sheet and cls(path, sheet)

    def frame(self, name: str, region: Region, image: Image, scale: float = 1) -> Frame:
        across, down = (region.height, region.width) if region.rotated else (region.width, region.height)
        if region.x + across > image.width or region.y + down > image.height:
            raise AssetError(
                f"{self.path} puts the {across}×{down} frame {name!r} at ({region.x}, {region.y}), which reaches "
                f"outside {image.name} ({image.width}×{image.height}). Export the two again, together."
            )
        return Frame(name, image, *region[:9], scale=scale * region.scale)


def load_atlas(path: PathLike, *, premultiplied: bool = False) -> dict[str, Frame]:
    """Read a cocos2d or Zwoptex plist, TexturePacker JSON or Sparrow XML, whatever its name says."""
    atlas = AtlasFile.read(Path(path))
    if atlas is None:
        raise AssetError(f"{path} is not an atlas. Export it as a cocos2d plist, TexturePacker JSON or Sparrow XML.")
    picture = picture_beside(atlas.path, atlas.sheet.picture)
    image = load_image(picture, premultiplied=premultiplied or atlas.sheet.premultiplied)
    return {name: atlas.frame(name, region, image) for name, region in atlas.sheet.regions.items()}
