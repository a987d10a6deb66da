"""`check`: what a folder's art costs on a device and which rules it breaks, without running the game."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from engine.assets.atlas_index import Entry
from engine.assets.bitmap_font import load_bitmap_font
from engine.assets.image import BITS_PER_PIXEL, Image
from engine.assets.loading import load_image
from engine.assets.masks import load_mask
from engine.assets.names import ATLAS_SUFFIXES, FONT_SUFFIXES, IMAGE_SUFFIXES, RETINA, split_scale, split_suffix
from engine.errors import AssetError
from simulator.device.profile import Profile
from simulator.device.texture_rules import breaches, bytes_on_device, size_in_words, texture_budget
from simulator.pipeline.encoding import Progress, quiet
from simulator.pipeline.inventory import Inventory

REPORT_VERSION = 1


@dataclass
class Row:
    """One texture, or a file that could not be read, which has no format."""

    file: str
    format: str | None = None
    width: int = 0
    height: int = 0
    mip_levels: int = 0
    bytes: int = 0
    waste: int = 0
    breaches: list[str] = field(default_factory=list)


@dataclass
class Report:
    device: str
    budget: int
    textures: list[Row] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)  # for another scale, or replaced by packed pages
    case_clashes: list[list[str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def total_bytes(self) -> int:
        return sum(row.bytes for row in self.textures)

    @property
    def breaches(self) -> list[str]:
        return [breach for row in self.textures for breach in row.breaches]

    def as_json(self) -> dict[str, Any]:
        return {"ok": not self.breaches, "total_bytes": self.total_bytes, **asdict(self)}


def check(folder: Path, profile: Profile, progress: Progress = quiet) -> Report:
    art = Inventory(folder, profile.scale)
    report = Report(profile.name, texture_budget(profile), case_clashes=art.case_clashes())
    names = {path: name for name, path in art.files.items()}

    owners: dict[Path, list[Path]] = {}  # each picture that the device would use, and the atlases and fonts on it
    for name, path in art.loose.items():
        stem, scale = split_scale(split_suffix(name)[0])
        if scale == 2 and profile.scale <= 1:
            if art.locate(stem)[0] is None:
                report.notes.append(f"{name} has no art without {RETINA}, so this device cannot show {stem!r}.")
        elif art.locate(stem)[1] == scale:
            source, _, warnings = art.locate(name)
            report.notes += warnings
            if not isinstance(source, Entry):
                owners[path] = []
                if (winner := art.library.folders.find(split_suffix(name)[0], IMAGE_SUFFIXES)) and winner != path:
                    report.notes.append(f"{stem!r} means {winner.name}; {name} is used only under its full name.")
    for owner, pages in art.pages.items():
        atlas = art.atlases.get(owner)
        if (atlas is None or art.library.atlases.is_used(atlas)) and _suits_scale(art, names[owner], profile):
            for page in pages:
                owners.setdefault(page, []).append(owner)
    report.notes += [advice for path, advice in art.library.atlases.stale.items() if art.pages[path][0] in owners]

    pictures = {*art.loose.values(), *(page for pages in art.pages.values() for page in pages)}
    report.unused = [name for name, path in art.files.items() if path in pictures and path not in owners]
    unmasked: list[str] = []
    order = {path: index for index, path in enumerate(names)}
    for count, path in enumerate(sorted(owners, key=lambda path: order.get(path, len(order))), 1):
        report.textures.append(_row(names.get(path, path.name), path, owners[path], art, profile, unmasked))
        progress(f"Checking for the {profile.name}", count / len(owners))
    report.textures += [Row(names.get(path, path.name), breaches=[str(error)]) for path, error in art.broken.items()]
    if unmasked:
        report.notes.append(f"Compressed art that collides needs `pocketsim mask IMAGE`: {', '.join(unmasked)}.")
    if report.total_bytes > report.budget:
        report.notes.append(
            f"Together these take {size_in_words(report.total_bytes)} of the {size_in_words(report.budget)} that "
            "textures have, so the layers on the stack can never hold them all at once."
        )
    return report


def _suits_scale(art: Inventory, name: str, profile: Profile) -> bool:
    """Whether the device would use an atlas or a font, rather than its twin for the other scale."""
    suffixes = (*FONT_SUFFIXES, *ATLAS_SUFFIXES)
    stem, scale = split_scale(split_suffix(name, suffixes)[0])
    if profile.scale <= 1 or scale == 2:
        return profile.scale > 1 or scale == 1
    if atlas := art.atlases.get(art.files[name]):
        # Its frames may each have @2x art anywhere: loose, or in an atlas of any name.
        entries = art.library.atlases.entries.items()
        known_as = {entry.name: key for (key, _), found in entries for entry in found if entry.atlas is atlas}
        return not known_as or any(_is_from(atlas.path, art, key) for key in known_as.values())
    return art.library.folders.find(stem + RETINA, suffixes) is None


def _is_from(atlas: Path, art: Inventory, name: str) -> bool:
    source, scale, _ = art.locate(name)
    return scale == 1 or (isinstance(source, Entry) and source.atlas.path == atlas)


def _row(name: str, path: Path, owners: list[Path], art: Inventory, profile: Profile, unmasked: list[str]) -> Row:
    try:
        image = load_image(path)
    except AssetError as error:
        return Row(name, breaches=[str(error)])
    cost = bytes_on_device(image, profile)
    row = Row(name, image.format, image.width, image.height, image.mip_levels, cost, cost - _unpadded_bytes(image))
    row.breaches = [breach.message for breach in breaches(image, profile, name)]
    if row.breaches and (fonts := [owner.name for owner in owners if owner not in art.atlases]):
        row.breaches[-1] += f" It is a page of {fonts[0]}, and `pack` leaves fonts alone: export that again to suit."
    if cost > texture_budget(profile) and not row.breaches:
        row.breaches.append(
            f"{name} takes {size_in_words(cost)}; the {profile.name} has {size_in_words(texture_budget(profile))} "
            "for all its textures. Scale it down, or convert it to 4444 or PVRTC."
        )
    try:
        if load_mask(image) is None and image.format.startswith("pvrtc") and image.pixels[..., 3].min() < 255:
            unmasked.append(name)
        for owner in owners:
            if atlas := art.atlases.get(owner):
                for frame, region in atlas.sheet.regions.items():
                    atlas.frame(frame, region, image)
            else:
                load_bitmap_font(owner)
    except AssetError as error:
        row.breaches.append(str(error))
    return row


def _unpadded_bytes(image: Image) -> int:
    pixels = sum(max(image.width >> level, 1) * max(image.height >> level, 1) for level in range(image.mip_levels))
    return pixels * BITS_PER_PIXEL[image.format] // 8
