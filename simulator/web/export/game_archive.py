"""Packs a game for the browser: its files, with its pictures decoded and its sounds converted beforehand."""

from __future__ import annotations

import json
import os
import posixpath
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from engine.assets.folders import STARTER
from engine.assets.limits import content_digest
from engine.assets.names import SOUND_SUFFIXES
from engine.errors import AssetError, PocketsimWarning
from engine.layers.layer import Layer
from engine.runtime.game import Game
from simulator.device.audio.files import audio_duration, identify_sound, load_audio
from simulator.pipeline.references import predecode
from simulator.session.loader import GameFile, digest_of
from simulator.web.errors import ExportError
from simulator.web.export import archives, sounds, trial
from simulator.web.export.archives import Files
from simulator.web.export.art_files import is_media
from simulator.web.export.fonts import FontCost, prepare_fonts
from simulator.web.export.game_files import FileChooser, describe_left_out, read
from simulator.web.export.previews import Previews, draw_previews
from simulator.web.export.right_to_left import bidi_files, bidi_license, may_need_bidi
from simulator.web.export.starter_art import starter_files
from simulator.web.export.time_zones import zone_files

_GYROSCOPE_NAMES = {"gyroscope", "on_gyroscope"}
_MOTION_NAMES = {"accelerometer", "on_accelerate", "on_shake", *_GYROSCOPE_NAMES}
_SMALL_PICTURE = 512  # bytes. Its stand-in would be little smaller
_PICTURE_STAND_IN = "The export has put the pixels of this picture in its images folder. The original was {}.\n"


@dataclass(frozen=True)
class PackedGame:
    """A game's archive, and what the page must know of it before Python starts."""

    game: Game  # for its settings: it lacks the layers
    files: dict[str, Path]  # the originals, by their paths in the archive's game/ folder
    folder: str  # the script's, in the archive
    archive: bytes
    sounds: dict[str, dict[str, Any]]  # by the same paths, as page/audio.js takes them
    uses_motion: bool
    notes: list[str]  # lines on what was left out
    fonts: list[FontCost]
    previews: Previews
    licenses: Files  # of the libraries in the archive


def pack_game(
    file: GameFile,
    packages: Iterable[str],
    include: Sequence[str] = (),
    *,
    may_crash: bool = False,
    subset_fonts: bool = False,
    with_previews: bool = False,
    has_other_packages: bool = False,
) -> PackedGame:
    """Check and pack a game, and play it briefly from what is packed.

    `packages` are the top-level modules that the site will have. With `may_crash`, a game that fails even with all
    of its files is packed all the same, for the page to show its error. `subset_fonts` cuts fonts down to the
    characters that the game holds. A game that `has_other_packages` may read any file and draw any text through them.
    """
    chooser = FileChooser(file.path, include, bundled=file.bundled)
    sources = chooser.sources
    sources.check_imports(set(packages))
    played = trial.play(file.path)
    if played.error and not (may_crash and played.settings):
        failure = ExportError(f"{file.name} fails when it is played.\n{played.error}")
        failure.exit_code = played.exit_code
        raise failure
    game = Game(Layer, **played.settings)
    assets = Path(os.path.abspath(game.assets)) if game.assets else None
    selection = chooser.choose(assets, played)
    for problem in dict.fromkeys(selection.problems):
        warnings.warn(problem, PocketsimWarning, stacklevel=2)
    paths = selection.files
    # The layout is kept, since the game may find its assets or its own package by a relative path.
    root = Path(os.path.commonpath([sources.root, *paths, *([assets] if assets else [])]))
    names = {path.relative_to(root).as_posix(): path for path in paths}
    main = file.path.relative_to(root).as_posix()
    originals = {name: read(path) for name, path in names.items()}
    texts = [originals[name] for name, path in names.items() if not is_media(path)]
    texts += [pattern.encode(errors="replace") for pattern in sources.paths]
    # In the site, the starter art is a folder of the game's own.
    for path in starter_files(assets or file.folder, texts):
        name = ((assets or file.folder) / STARTER / path.name).relative_to(root).as_posix()
        names[name] = path
        originals[name] = read(path)
    notes = [] if file.bundled else describe_left_out(selection.left_out, file.folder)
    out_of_reach = {*paths, *played.opened, *played.assets}
    if not played.error and (error := trial.play_packed(originals, main, out_of_reach)):
        raise ExportError(
            "\n".join([f"{file.name} fails when it is played from the packed files alone.", error, *notes])
        )
    previews = Previews({}, [])
    if with_previews:
        previews = draw_previews(originals, main, out_of_reach, game.size, game.orientations, sources.names)

    contents: Files = {}
    page_sounds = {}
    original_digests = {}  # of the files that are replaced, as a recording holds them
    for name, path in names.items():
        data = originals[name]
        published = data
        digest = content_digest(data)
        if path.suffix.lower() not in SOUND_SUFFIXES:
            images = dict(_decoded(path, digest))
            is_kept = path in selection.read_whole or has_other_packages or len(data) < _SMALL_PICTURE
            if digest in images and not is_kept:
                published = _PICTURE_STAND_IN.format(digest).encode()
                images[content_digest(published)] = images.pop(digest)
            contents |= {f"images/{key}": image for key, image in images.items()}
        elif converted := _converted(path, digest):
            sound, published = converted
            target = f"sounds/{digest}{sound.suffix}"
            contents[target] = sound.data
            page_sounds[name] = {
                "file": target,
                "duration": sound.duration,
                "margin": sound.margin,
                "delay": sound.delay,
            }
        contents[f"game/{name}"] = published
        if published != data:
            original_digests[Path(os.path.relpath(root / name, file.folder)).as_posix()] = digest_of(path)
    fonts, font_costs = prepare_fonts(originals, sources.strings, subset_fonts)
    contents |= {f"game/{name}": font for name, font in fonts.items()}
    mentioned = sources.names | sources.strings
    settings = {
        "main": main,
        "name": file.name,
        "bundled": file.bundled,
        "size": game.size,
        "orientations": game.orientations,
        "uses_gyroscope": not mentioned.isdisjoint(_GYROSCOPE_NAMES),
        "original_digests": original_digests,
    }
    contents |= zone_files(mentioned)
    licenses: Files = {}
    if has_other_packages or may_need_bidi(originals, sources.strings, sources.names):
        contents |= bidi_files()
        licenses |= bidi_license()
    contents["settings.json"] = json.dumps(settings).encode()
    uses_motion = not mentioned.isdisjoint(_MOTION_NAMES)
    return PackedGame(
        game=game,
        files=names,
        folder=posixpath.dirname(f"game/{main}"),
        archive=archives.pack(contents, stored="images/"),
        sounds=page_sounds,
        uses_motion=uses_motion,
        notes=notes,
        fonts=font_costs,
        previews=previews,
        licenses=licenses,
    )


# These two are cached by content, so that `serve` converts only what was saved.
@lru_cache(maxsize=1024)
def _decoded(path: Path, digest: str) -> Files:
    return predecode([path])[0]


@lru_cache(maxsize=256)
def _converted(path: Path, digest: str) -> tuple[sounds.BrowserSound, bytes] | None:
    """The sound for the page, and as JSON all that a game or a checksum can read of it."""
    try:
        identity = identify_sound(path)
        facts = {"duration": audio_duration(path), "digest": identity.digest, "summary": identity.summarise().hex()}
        return sounds.convert(load_audio(path)), json.dumps(facts).encode()
    except AssetError as error:
        warnings.warn(f"{error} The game will fail if it uses this sound.", PocketsimWarning, stacklevel=2)
        return None
