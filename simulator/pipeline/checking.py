"""`check`: what a folder's art costs on a device and which rules it breaks, without running the game."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from engine.assets.atlas_index import AtlasEntry
from engine.assets.bitmap_font import load_bitmap_font
from engine.assets.image import BITS_PER_PIXEL, Image
from engine.assets.loading import load_image
from engine.assets.masks import load_mask
from engine.assets.names import IMAGE_SUFFIXES, split_mark, split_suffix
from engine.errors import AssetError
from simulator.device.profile import Profile
from simulator.device.texture_rules import bytes_on_device, size_in_words, texture_budget, violations
from simulator.pipeline.encoding import Progress, quiet
from simulator.pipeline.game_art import GameArt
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
    """What `check` found for one device."""

    device: str
    budget: int
    textures: list[Row] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)  # for another scale, or replaced by packed pages
    case_clashes: list[list[str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def total_bytes(self) -> int:
        """What all the textures take together."""
        return sum(row.bytes for row in self.textures)

    @property
    def breaches(self) -> list[str]:
        """Every problem that fails the check."""
        return [breach for row in self.textures for breach in row.breaches]

    def as_json(self) -> dict[str, Any]:
        """The form that `--json` prints."""
        return {"ok": not self.breaches, "total_bytes": self.total_bytes, **asdict(self)}


def check(game: GameArt | Path, profile: Profile, progress: Progress = quiet) -> Report:
    """Decode every texture that the device would use, and hold it to the device's rules."""
    game = game if isinstance(game, GameArt) else GameArt(game)
    art = Inventory(game.library(profile))
    report = Report(profile.name, texture_budget(profile), case_clashes=art.case_clashes(), notes=list(game.notes))
    owners = _pictures_in_use(art, report.notes)
    pictures = {*art.loose.values(), *(page for pages in art.pages.values() for page in pages)}
    report.unused = [name for name, path in art.files.items() if path in pictures and path not in owners]
    unmasked: list[str] = []
    order = {path: index for index, path in enumerate(art.names)}
    for count, path in enumerate(sorted(owners, key=lambda path: order.get(path, len(order))), 1):
        report.textures.append(_file_row(path, owners[path], art, profile, unmasked))
        progress(f"Checking for the {profile.name}", count / len(owners))
    report.textures += [Row(art.names.get(path, path.name), breaches=[str(e)]) for path, e in art.broken.items()]
    if unmasked:
        report.notes.append(f"Compressed art that collides needs `pocketsim mask IMAGE`: {', '.join(unmasked)}.")
    if report.total_bytes > report.budget:
        report.notes.append(
            f"Together these take {size_in_words(report.total_bytes)} of the {size_in_words(report.budget)} that "
            "textures have, so the layers on the stack can never hold them all at once."
        )
    return report


def _pictures_in_use(art: Inventory, notes: list[str]) -> dict[Path, list[Path]]:
    """Each picture that the device would use, with the atlases and fonts on it."""
    owners: dict[Path, list[Path]] = {}
    for name, path in art.loose.items():
        stem = split_suffix(name)[0]
        bare, mark = split_mark(stem)
        if art.suits_scale(path):
            source, _, warnings = art.locate(name)
            notes += warnings
            if not isinstance(source, AtlasEntry):
                owners[path] = []
                if (winner := art.library.folders.find(stem, IMAGE_SUFFIXES)) and winner != path:
                    notes.append(f"{bare!r} means {winner.name}; {name} is used only under its full name.")
        elif art.locate(bare).mark is None:
            notes.append(f"{name} has no art without {mark}, so this device cannot show {bare!r}.")
    for owner, pages in art.pages.items():
        atlas = art.atlases.get(owner)
        if (atlas is None or art.library.atlases.is_used(atlas)) and art.suits_scale(owner):
            for page in pages:
                owners.setdefault(page, []).append(owner)
    stale = art.library.atlases.stale
    notes += [advice for path, advice in stale.items() if any(page in owners for page in art.pages[path])]
    return owners


def _file_row(path: Path, owners: list[Path], art: Inventory, profile: Profile, unmasked: list[str]) -> Row:
    name, errors = art.names.get(path, path.name), []
    try:
        image = load_image(path)
    except AssetError as error:
        return Row(name, breaches=[str(error)])
    try:
        if load_mask(image) is None and image.format.startswith("pvrtc") and image.pixels[..., 3].min() < 255:
            unmasked.append(name)
        for owner in owners:
            page = art.pages[owner].index(path)
            if atlas := art.atlases.get(owner):
                prepared = atlas.prepare(page, image)
                for frame, region in atlas.sheet.regions.items():
                    if region.page == page:
                        atlas.frame(frame, prepared)
            else:
                image = load_bitmap_font(owner).pages[page]
    except AssetError as error:
        errors.append(str(error))
    row = _image_row(name, image, profile)
    row.breaches += errors
    return row


def _image_row(name: str, image: Image, profile: Profile) -> Row:
    cost = bytes_on_device(image, profile)
    row = Row(name, image.format, image.width, image.height, image.mip_levels, cost, cost - _unpadded_bytes(image))
    row.breaches = [violation.message for violation in violations(image, profile, name)]
    if cost > texture_budget(profile) and not row.breaches:
        row.breaches.append(
            f"{name} takes {size_in_words(cost)}; the {profile.name} has {size_in_words(texture_budget(profile))} "
            "for all its textures. Scale it down, or convert it to 4444 or PVRTC."
        )
    return row


def _unpadded_bytes(image: Image) -> int:
    pixels = sum(max(image.width >> level, 1) * max(image.height >> level, 1) for level in range(image.mip_levels))
    return pixels * BITS_PER_PIXEL[image.format] // 8
