"""Packs a game for the browser: its files, with its pictures decoded and its sounds converted beforehand."""

from __future__ import annotations

import contextlib
import io
import json
import os
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from engine.assets.limits import content_digest
from engine.errors import AssetError, PocketsimWarning
from engine.game import Game
from simulator.device.audio_files import SOUND_SUFFIXES, audio_duration, load_audio
from simulator.driver.loader import GameFile, digest_of
from simulator.driver.session import Session
from simulator.driver.watchdog import Watchdog
from simulator.pipeline.predecoding import predecode
from simulator.web import archives, game_files, sounds
from simulator.web.archives import Files
from simulator.web.errors import ExportError
from simulator.web.sources import Sources

_GYROSCOPE_NAMES = {"gyroscope", "on_gyroscope"}
_MOTION_NAMES = {"accelerometer", "on_accelerate", "on_shake", *_GYROSCOPE_NAMES}


@dataclass(frozen=True)
class PackedGame:
    """A game's archive, and what the page must know of it before Python starts."""

    game: Game
    files: dict[str, Path]  # the originals, by their paths in the archive's game/ folder
    archive: bytes
    sounds: dict[str, dict[str, Any]]  # by the same paths, as page/audio.js takes them
    uses_motion: bool


def pack_game(file: GameFile, packages: Iterable[str], include: Sequence[str] = ()) -> PackedGame:
    """Check and pack a game. `packages` are the top-level modules that the site will have."""
    sources = Sources(file.path, (path for path in game_files.walk(file.folder) if path.suffix == ".py"))
    sources.check_imports(set(packages))
    game = _load(file)
    assets = Path(os.path.abspath(game.assets)) if game.assets else None
    paths = game_files.choose_files(file.folder, assets, sources, include)
    # The layout is kept, since the game may find its assets or its own package by a relative path.
    root = Path(os.path.commonpath([sources.root, *paths, *([assets] if assets else [])]))
    names = {path.relative_to(root).as_posix(): path for path in paths}

    contents: Files = {}
    page_sounds, sound_digests = {}, {}
    for name, path in names.items():
        contents[f"game/{name}"] = data = _read(path)
        if path.suffix.lower() not in SOUND_SUFFIXES:
            contents |= {f"images/{key}": image for key, image in _decoded(path, content_digest(data)).items()}
        elif converted := _converted(path, content_digest(data)):
            sound, duration = converted
            contents[f"game/{name}"] = json.dumps(duration).encode()  # all that a game can read of a sound
            sound_digests[Path(os.path.relpath(path, file.folder)).as_posix()] = digest_of(path)
            target = f"sounds/{content_digest(data)}{sound.suffix}"
            contents[target] = sound.data
            page_sounds[name] = {
                "file": target,
                "duration": sound.duration,
                "margin": sound.margin,
                "delay": sound.delay,
            }
    mentioned = sources.names | sources.strings
    settings = {
        "main": file.path.relative_to(root).as_posix(),
        "name": file.name,
        "bundled": file.bundled,
        "size": game.size,
        "orientations": game.orientations,
        "uses_gyroscope": not mentioned.isdisjoint(_GYROSCOPE_NAMES),
        "sound_digests": sound_digests,
    }
    contents["settings.json"] = json.dumps(settings).encode()
    return PackedGame(game, names, archives.pack(contents), page_sounds, not mentioned.isdisjoint(_MOTION_NAMES))


def _load(file: GameFile) -> Game:
    """Run the game's module for its settings. An exception after that is for the page to show."""
    session = Session(file, device="iphone-4", limits="off")
    with contextlib.closing(session), contextlib.redirect_stdout(io.StringIO()):
        try:
            with Watchdog():
                session.launch()
        except (Exception, SystemExit) as error:
            if session.device.game is None:
                raise
            message = f"{file.name} raises {type(error).__name__} as it starts: {error}"
            warnings.warn(message, PocketsimWarning, stacklevel=2)
    assert session.device.game
    return session.device.game


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise ExportError(f"Cannot read {path}: {error.strerror}.") from None


# These two are cached by content, so that `serve` converts only what was saved.
@lru_cache(maxsize=1024)
def _decoded(path: Path, digest: str) -> Files:
    return predecode([path])[0]


@lru_cache(maxsize=256)
def _converted(path: Path, digest: str) -> tuple[sounds.BrowserSound, float] | None:
    try:
        return sounds.convert(load_audio(path)), audio_duration(path)
    except AssetError as error:
        warnings.warn(f"{error} The game will fail if it uses this sound.", PocketsimWarning, stacklevel=2)
        return None
