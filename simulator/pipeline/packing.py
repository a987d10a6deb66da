"""`pack`: a folder's loose pictures into atlases that a game picks up by itself."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from engine.assets.atlases.atlas import AtlasFile
from engine.assets.atlases.formats import PACK_VERSION
from engine.assets.atlases.index import digest
from engine.assets.images import pvrtc
from engine.assets.images.masks import mask_path
from engine.assets.images.pvr import PVRTC_BITS
from engine.assets.names import MARKS, MASK_SUFFIX, PACKED, split_mark, split_suffix
from engine.errors import AssetError, PocketsimError
from engine.files import PathLike
from simulator.device.profile import load_profile
from simulator.pipeline.encoding import format_named, png_bytes, pvr_bytes
from simulator.pipeline.game_art import GameArt, game_art
from simulator.pipeline.inventory import Inventory
from simulator.pipeline.layout import lay_out
from simulator.pipeline.publishing import finish_publishing, publish
from simulator.pipeline.sources import PackGroup, PackSources
from simulator.pipeline.trimming import compose
from simulator.session.observers import Progress, no_progress


@dataclass
class Packed:
    """What `pack` did."""

    atlases: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    loose_bytes: int = 0  # what the pictures cost the device before


def pack(
    folder: PathLike | GameArt,
    output: PathLike | None = None,
    *,
    format: str = "8888",
    device: PathLike = "iphone",
    fit: bool = False,
    force: bool = False,
    progress: Progress = no_progress,
) -> Packed:
    """Pack the pictures in `folder`, or in its assets/, into `output`; by default a folder packed/ among them.

    Only what an earlier run wrote is replaced, as a whole. `force` lets that include a mask that was since edited, and
    frames whose pictures are gone.
    """
    format = format_named(format)
    profile = load_profile(device)
    if not isinstance(folder, GameArt) and not Path(folder).is_dir():
        raise AssetError(f"{folder} is not a folder. Give the folder that holds the pictures.")
    game = game_art(folder)
    art = Inventory(game.library(profile))
    output = art.root / PACKED if output is None else Path(output)
    finish_publishing(output)
    in_place = output.resolve() == (art.root / PACKED).resolve()
    stem = split_mark(art.root.resolve().name.lstrip("."))[0] or "page"
    earlier = _earlier_atlases(output, ".*" if in_place else re.escape(stem))
    replaceable = _files_of(earlier, force)

    sources = PackSources(art, profile, output if in_place else None, format, fit)
    groups = sources.read(progress)
    # The pages of a broken atlas or font cannot be told from loose pictures, and packing them does no harm.
    notes = [f"Skipped: {error}" for path, error in art.broken.items() if path not in replaceable]
    notes += [*game.notes, *sources.notes]
    if not groups:
        raise AssetError(" ".join([f"There are no loose pictures to pack in {art.root}.", *notes]))
    result = Packed([], notes, sources.bytes)
    names = {picture.name for group in groups for picture in group.pictures}
    if dropped := sorted({name for atlas in earlier for name in atlas.sheet.regions} - names):
        if not force and (gone := _without_source(art, dropped)):
            raise PocketsimError(
                f"The earlier pack in {output} may hold the only copy of {', '.join(gone)}, and packing again would "
                "lose it. Put each picture back, or pass --force to drop them."
            )
        result.notes.append(f"No longer packed: {', '.join(dropped)}.")

    files: dict[str, bytes] = {}
    numbers = {mark: count(1) for mark in MARKS}
    for group in groups:
        page_names = (f"{stem}-{number}{group.mark}" for number in numbers[group.mark])
        files |= _pages(group, page_names, format, profile.max_texture_size, progress)
    publish(output, files, replaceable)
    result.atlases = [output / name for name in files if name.endswith(".json")]
    if not in_place and output.resolve().is_relative_to(art.root.resolve()):
        result.notes.append(f"A game prefers its loose pictures to atlases outside {PACKED}/. Move them away.")
    return result


def _pages(group: PackGroup, names: Iterator[str], format: str, largest: int, progress: Progress) -> dict[str, bytes]:
    """The files of each page: its picture, its mask where alpha will not do, and last its description."""
    pictures = group.pictures
    bits = PVRTC_BITS.get(format)
    sizes = [picture.size for picture in pictures]
    if bits:  # pictures this far apart share none of PVRTC's colours
        border = pvrtc.BLOCK_WIDTH[bits]
        layouts = lay_out(sizes, largest, 2 * border, grid=pvrtc.BLOCK_HEIGHT, square_from=2 * border)
    else:
        border = 1
        layouts = lay_out(sizes, largest, 2)
    files = {}
    for layout, name in zip(layouts, names, strict=False):
        pixels, solid = compose(layout, pictures, border)
        picture = name + (".png" if format == "rgba8888" else ".pvr")
        files[picture] = (
            png_bytes(pixels) if format == "rgba8888" else pvr_bytes(picture, pixels, format, False, progress)
        )
        ours: dict[str, object] = {"version": PACK_VERSION, **group.about}
        if bits or any(pictures[index].has_mask_file for index in layout.places):
            files[name + MASK_SUFFIX] = png_bytes(solid)
            ours["mask"] = digest(files[name + MASK_SUFFIX])
        frames = {pictures[index].name: pictures[index].entry(*place) for index, place in sorted(layout.places.items())}
        size = {"w": layout.width, "h": layout.height}
        meta = {"app": "pocketsim", "image": picture, "format": format.upper(), "size": size, "pocketsim": ours}
        lines = ",\n".join(f"  {json.dumps(frame)}: {json.dumps(entry)}" for frame, entry in frames.items())
        files[f"{name}.json"] = f'{{"frames": {{\n{lines}\n}},\n"meta": {json.dumps(meta)}}}\n'.encode()
    return files


def _earlier_atlases(output: Path, stem_pattern: str) -> list[AtlasFile]:
    found = []
    for path in sorted(output.glob("*.json")):
        if re.fullmatch(stem_pattern + r"-\d+(@2x|@3x|-hd)?", path.stem):
            with suppress(AssetError):
                atlas = AtlasFile.read(path)
                if atlas and atlas.sheet.packed:
                    found.append(atlas)
    return found


def _without_source(art: Inventory, frames: list[str]) -> list[str]:
    """Those that no loose picture holds, nor anybody else's atlas."""
    theirs = (name for atlas in art.atlases.values() if not atlas.sheet.packed for name in atlas.sheet.regions)
    stems = [split_suffix(name)[0] for name in (*art.loose, *theirs)]
    held = {*stems, *(split_mark(stem)[0] for stem in stems)}
    return [frame for frame in frames if split_suffix(frame)[0] not in held]


def _files_of(earlier: list[AtlasFile], force: bool) -> set[Path]:
    """What an earlier run wrote. The names come from the atlas's own, never from what it holds."""
    files = set()
    for atlas in earlier:
        mask = mask_path(atlas.path)
        if mask.is_file() and not force and digest(mask.read_bytes()) != atlas.sheet.mask_digest:
            raise PocketsimError(
                f"{mask} has been edited, and packing again would lose that. Paint the masks of the loose pictures "
                "instead (`pocketsim mask IMAGE`), which packing carries over, then pass --force."
            )
        pictures = (atlas.path.with_suffix(suffix) for suffix in (".png", ".pvr"))
        files |= {atlas.path, mask, *(path for path in pictures if path.name == atlas.sheet.pages[0].picture)}
    return files
