"""Recordings as places to explore from, and the archive as recordings."""

from __future__ import annotations

import hashlib
import io
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, pairwise, zip_longest
from pathlib import Path

from engine.errors import InvalidValueError
from engine.files import atomic_write
from engine.runtime.game import Game
from simulator.device.steps import Step, call, wait
from simulator.recording.format import RecordingError
from simulator.recording.reader import read_recording
from simulator.recording.recording import Recording
from simulator.replay.playback import suppress_output
from simulator.session.observers import Progress
from simulator.tools.codegen.routes import routes_by_frame
from simulator.tools.monkey.explore.archive import Archive, StackArchive
from simulator.tools.monkey.explore.rollout import Node, Script
from simulator.tools.trial import Setup, Trial

STAGE_FRAMES = 15  # between the places at which a recording is observed
MAX_RECORDINGS = 100
MIN_FRAMES = 30_000  # of all the recordings together. They may also take a fifth of the frames explored
MAX_OUTDATED = 3 * MAX_RECORDINGS  # kept from earlier versions of a game while its runs fail
NAME_DIGITS = 16  # of the digest in a file's name


def recordings_in(folder: Path) -> list[Path]:
    """The recordings of a corpus, whose folder is made if need be."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InvalidValueError(f"Cannot use {folder} as a corpus: {error.strerror}. Give a folder.") from None
    if not os.access(folder, os.W_OK):
        raise InvalidValueError(f"Cannot write in {folder}. Give a corpus folder that is writable.")
    return sorted(folder.glob("[!.]*.jsonl"))


def read_script(setup: Setup, path: Path) -> tuple[Setup, Script]:
    """A recording's launch options, and its input in stages. Checksums are ignored: the game may have changed."""
    recording = read_recording(path)
    options = recording.header.launch_options()
    lines = list(recording.event_lines())
    events = routes_by_frame([line for line in lines if line.event.kind == "reply"])
    for line in lines:
        if line.event.kind != "reply":
            events.setdefault(line.frame, []).append(call("send", line.event.kind, **line.event.data))
    script: Script = []
    for start in range(0, max(recording.length, 1), STAGE_FRAMES):
        stop = min(start + STAGE_FRAMES, max(recording.length, 1))
        frames = [start, *(frame for frame in range(start + 1, stop) if frame in events), stop]
        stage: list[Step] = []
        for frame, until in pairwise(frames):
            stage += events.get(frame, ())
            stage.append(wait(until - frame))
        script.append(stage)
    return replace(setup, options=options), script


def save(archive: Archive, folder: Path, explored: int, progress: Progress) -> dict[Path, Recording]:
    """Add the runs that matter most to the folder. No file is overwritten."""
    nodes = _best_runs(archive, max(MIN_FRAMES, explored // 5))
    written = {}
    for index, node in enumerate(nodes):
        progress(index, len(nodes), "Writing the corpus")
        with suppress_output():
            trial = Trial(replace(node.setup, check=None, goal=None), record=True).play(node.route()[1])
        recording = trial.session.recorder.snapshot()
        written[_write(recording, folder, _game_name(node.setup))] = recording
    return written


def prune(setup: Setup, earlier: list[Path], written: dict[Path, Recording], *, trust_changes: bool) -> None:
    """Delete those of `earlier` that the monkey wrote, and that the recordings in `written` replace.

    A game that has changed may be broken, and its old recordings the only ones that will work once it is fixed. So
    they stay unless `trust_changes` is true or they have piled up. The last ways to a layer stay in any case.
    """
    name = _game_name(setup)
    reached = {layer for recording in written.values() for layer in _layers_reached(recording)}
    game_files = {file for recording in written.values() for file in recording.header.files.items()}
    ours = [path for path in earlier if path not in written and _is_ours(path, name)]
    for path in ours:
        with suppress(OSError, RecordingError):  # another run may have deleted it, or it may be read-only
            recording = read_recording(path)
            has_changed = not game_files.issuperset(recording.header.files.items())
            if has_changed and not trust_changes and len(ours) <= MAX_OUTDATED:
                continue
            if _layers_reached(recording) <= reached:
                path.unlink()


def _write(recording: Recording, folder: Path, game_name: str) -> Path:
    """Name the file after its contents. If the user has edited a file of that name, take more of the digest."""
    buffer = io.BytesIO()
    recording.write_to(buffer, folder)
    digest = _digest(game_name, buffer.getvalue())
    for digits in range(NAME_DIGITS, len(digest) + 1):
        path = folder / f"{game_name}-{digest[:digits]}.jsonl"
        if not os.path.lexists(path):
            atomic_write(path, buffer.getvalue())
            return path
        if _is_ours(path, game_name):
            return path
    raise InvalidValueError(f"Cannot write {path}: an edited recording has its name. Rename that recording.")


def _is_ours(path: Path, game_name: str) -> bool:
    """Whether a file's name is still the digest of its contents, which proves that the monkey wrote it as it is."""
    name, _, digits = path.stem.rpartition("-")
    if name != game_name or len(digits) < NAME_DIGITS or path.is_symlink():
        return False
    try:
        return _digest(game_name, path.read_bytes()).startswith(digits)
    except OSError:
        return False


def _digest(game_name: str, contents: bytes) -> str:
    """Line endings do not count, since git changes them in a checkout on Windows."""
    return hashlib.sha256(os.fsencode(game_name) + contents.replace(b"\r\n", b"\n")).hexdigest()


def _layers_reached(recording: Recording) -> set[tuple[str | None, str, str]]:
    """Each layer's name, with the start: a way from another layer, save or language does not replace this one."""
    header = recording.header
    given = json.dumps([header.storage, header.settings], sort_keys=True)
    return {(header.start, given, name) for stack in recording.layer_history().values() for name in stack}


def _game_name(setup: Setup) -> str:
    return "game" if isinstance(setup.game, Game) else setup.game.name


def _best_runs(archive: Archive, frames: int) -> list[Node]:
    """Each stack of layers gives its best in turn. A run that another continues needs no recording of its own."""
    chosen: dict[Node, None] = {}
    covered: set[Node] = set()
    rounds = zip_longest(*(_candidates(stack) for stack in reversed(archive.stacks.values())))
    for turn, nodes in enumerate(rounds):
        if turn > 2 and (len(chosen) >= MAX_RECORDINGS or sum(node.frame for node in chosen) >= frames):
            break
        for node in nodes:
            if node and node not in covered:
                for ancestor in node.lineage():
                    chosen.pop(ancestor, None)
                    covered.add(ancestor)
                chosen[node] = None
    return list(chosen)


def _candidates(stack: StackArchive) -> Iterator[Node]:
    """The furthest stages, the latest code and the rarest values and places, in turn."""
    stages = sorted(stack.cells("stage"), key=lambda cell: (-cell.progress, cell.visits, -cell.node.number))
    code = sorted(stack.cells("code"), key=lambda cell: cell.visits)
    values = sorted(stack.rarest_values(), key=lambda cell: cell.visits)
    return (cell.node for cell in chain.from_iterable(zip_longest(stages, values, code)) if cell)
