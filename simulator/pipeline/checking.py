"""`check`: what a folder's art costs on a device and which rules it breaks, without running the game."""

from __future__ import annotations

import os
import warnings
from dataclasses import asdict, dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from engine.assets.atlases.index import AtlasEntry
from engine.assets.bitmap_font import load_bitmap_font
from engine.assets.images.image import BITS_PER_PIXEL, Image, never_packed
from engine.assets.images.loading import load_image
from engine.assets.images.masks import load_mask
from engine.assets.names import IMAGE_SUFFIXES, SOUND_SUFFIXES, split_mark, split_suffix
from engine.assets.unsupported import unsupported_kind
from engine.errors import AssetError, PocketsimWarning
from engine.maps.tiled.sources import KEYED
from simulator.device.audio.files import audio_duration
from simulator.device.profile import Profile
from simulator.device.services.texture_rules import (
    bytes_on_device,
    first_device_advice,
    size_in_words,
    texture_budget,
    violations,
)
from simulator.pipeline.game_art import GameArt
from simulator.pipeline.inventory import Inventory
from simulator.pipeline.map_drawing import drawing_problems
from simulator.pipeline.references import References, frames_of
from simulator.session.observers import Progress, no_progress

REPORT_VERSION = 1
SOURCE_SUFFIXES = (".psd", ".xcf", ".ase", ".aseprite", ".svg", ".pdf", ".ai", ".ico", ".icns", ".woff", ".woff2")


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


def check(game: GameArt | Path, profile: Profile, progress: Progress = no_progress) -> Report:
    """Decode every texture that the device would use, and hold it to the device's rules."""
    game = game if isinstance(game, GameArt) else GameArt(game)
    art = Inventory(game.library(profile))
    report = Report(profile.name, texture_budget(profile), case_clashes=art.case_clashes(), notes=list(game.notes))
    owners = _pictures_in_use(art, report.notes)
    pictures = {*art.loose.values(), *(page for pages in art.pages.values() for page in pages)}
    report.unused = [name for name, path in art.files.items() if path in pictures and path not in owners]
    unmasked: list[str] = []
    order = {path: index for index, path in enumerate(art.names)}
    keyed = {os.path.abspath(path) for references in art.references.values() for path in references.keyed}
    report.notes += [atlas.warning for atlas in art.atlases.values() if atlas.warning]
    for count, path in enumerate(sorted(owners, key=lambda path: order.get(path, len(order))), 1):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", PocketsimWarning)  # an atlas's warning is among the notes
            report.textures.append(_file_row(path, owners[path], art, profile, unmasked, keyed))
        progress(count, len(owners), f"Checking for the {profile.name}")
    rows = (_reference_rows(path, each, art, profile, report.notes) for path, each in art.references.items())
    report.textures += {row.file: row for row in chain.from_iterable(rows)}.values()  # maps may share a picture
    report.textures += _unsupported_rows(art, report.notes)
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
                winner = art.library.folders.find(stem, IMAGE_SUFFIXES)
                if winner and winner != path:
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


def _file_row(
    path: Path, owners: list[Path], art: Inventory, profile: Profile, unmasked: list[str], keyed: set[str]
) -> Row:
    name = art.names.get(path, path.name)
    errors = []
    try:
        image = load_image(path)
    except AssetError as error:
        return Row(name, breaches=[str(error)])
    try:
        mask = load_mask(image, art.library.folders)
        if mask is None and image.format.startswith("pvrtc") and image.pixels[..., 3].min() < 255:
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
    if os.path.abspath(path) in keyed:
        never_packed[image] = KEYED
    row = _image_row(name, image, profile)
    row.breaches += errors
    return row


def _reference_rows(
    path: Path, references: References, art: Inventory, profile: Profile, notes: list[str]
) -> list[Row]:
    """Load an emitter, or load and draw a map. Its embedded textures, and any outside the folder, get rows."""
    name = art.names[path]
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", PocketsimWarning)
            frames = frames_of(path, references, art.library)
            problems = drawing_problems(path, art.library.folder, profile) if references.kind == "map" else []
    except AssetError as error:
        return [Row(name, breaches=[str(error)])]
    notes += [message for message in dict.fromkeys(str(each.message) for each in caught) if message not in notes]
    rows = [Row(name, breaches=problems)] if problems else []
    for image in dict.fromkeys(frame.image for frame in frames):
        if image.path in (None, path):
            rows.append(_image_row(f"{name} (embedded)", image, profile))
        elif image.path and not Path(os.path.abspath(image.path)).is_relative_to(os.path.abspath(art.library.folder)):
            rows.append(_image_row(os.path.relpath(image.path, art.root), image, profile))
            notes.append(f"{name} uses {image.path}, which is outside the game's folder, so an export would lack it.")
    return rows


def _unsupported_rows(art: Inventory, notes: list[str]) -> list[Row]:
    """Sounds that cannot be played, and files in formats that we do not read."""
    rows = []
    problems = {}
    for name, path in art.files.items():
        if path.suffix.lower() in SOUND_SUFFIXES:
            try:
                audio_duration(path)
            except AssetError as error:
                problems[name] = str(error)
        elif not split_suffix(name)[1] and path not in art.broken and (kind := unsupported_kind(path)):
            problems[name] = (
                f"{name} is {kind}, which is not supported. Export it in a format that is, if the game needs it."
            )
    usable = {name.rpartition(".")[0] for name in art.files if name not in problems}
    for name, problem in problems.items():
        # An editor's own file, or one that has been converted, may lie among the assets as a source.
        if name.lower().endswith(SOURCE_SUFFIXES) or name.rpartition(".")[0] in usable:
            notes.append(problem)
        else:
            rows.append(Row(name, breaches=[problem]))
    return rows


def _image_row(name: str, image: Image, profile: Profile) -> Row:
    cost = bytes_on_device(image, profile)
    row = Row(
        file=name,
        format=image.format,
        width=image.width,
        height=image.height,
        mip_levels=image.mip_levels,
        bytes=cost,
        waste=cost - _unpadded_bytes(image),
    )
    row.breaches = [violation.message for violation in violations(image, profile, name)]
    if cost > texture_budget(profile) and not row.breaches:
        row.breaches.append(
            f"{name} takes {size_in_words(cost)}; the {profile.name} has {size_in_words(texture_budget(profile))} "
            f"for all its textures. Scale it down, or convert it to 4444 or PVRTC. {first_device_advice(image)}"
        )
    return row


def _unpadded_bytes(image: Image) -> int:
    pixels = sum(max(image.width >> level, 1) * max(image.height >> level, 1) for level in range(image.mip_levels))
    return pixels * BITS_PER_PIXEL[image.format] // 8
