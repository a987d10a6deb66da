"""Recordings as places to explore from, and the archive as recordings."""

from __future__ import annotations

import os
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, pairwise, zip_longest
from pathlib import Path

from engine.errors import InvalidValueError
from engine.game import Game
from simulator.device.launch_options import LaunchOptions
from simulator.driver.playback_output import suppress_output
from simulator.recording.format import EventLine
from simulator.recording.reader import read_recording
from simulator.testing.monkey.explore.archive import Archive, SceneArchive
from simulator.testing.monkey.explore.rollout import Script
from simulator.testing.monkey.explore.tree import Node
from simulator.testing.monkey.report import Progress
from simulator.testing.monkey.trial import Setup, Trial
from simulator.testing.steps import Step, call, wait

STAGE_FRAMES = 15  # between the places at which a recording is observed
MAX_RECORDINGS = 100
MIN_FRAMES = 30_000  # of all the recordings together. They may also take a fifth of the frames explored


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
    header = recording.header
    options = LaunchOptions(
        device=header.profile, orientation=header.orientation, seed=header.seed, limits=header.limits,
        storage=header.storage, start=header.start,
    )  # fmt: skip
    events: dict[int, list[Step]] = {}
    for line in recording.lines():
        if isinstance(line, EventLine):
            events.setdefault(line.frame, []).append(call("send", line.event.kind, **line.event.data))
    script: Script = []
    for start in range(0, max(recording.length, 1), STAGE_FRAMES):
        stop = min(start + STAGE_FRAMES, max(recording.length, 1))
        frames = [start, *(frame for frame in range(start + 1, stop) if frame in events), stop]
        pairs = pairwise(frames)
        script.append([step for frame, until in pairs for step in [*events.get(frame, ()), wait(until - frame)]])
    return replace(setup, options=options), script


def save(archive: Archive, folder: Path, earlier: list[Path], explored: int, progress: Progress) -> None:
    """Write the runs that matter most, and then delete those of `earlier` that an earlier call wrote."""
    nodes, written = _best_runs(archive, max(MIN_FRAMES, explored // 5)), set()
    for index, node in enumerate(nodes):
        progress(index, len(nodes), "Writing the corpus")
        steps, name = node.route()[1], _prefix(node.setup)
        path = folder / f"{name}-{zlib.crc32(repr((node.setup.options.seed, steps)).encode()):08x}.jsonl"
        with suppress_output():
            Trial(replace(node.setup, check=None, goal=None), record=True).play(steps).session.save_recording(
                path, overwrite=True
            )
        written.add(path)
    ours = re.compile(rf"{re.escape(_prefix(nodes[0].setup))}-[0-9a-f]{{8}}\.jsonl") if nodes else None
    for path in earlier:
        if ours and ours.fullmatch(path.name) and path not in written:
            path.unlink(missing_ok=True)


def _prefix(setup: Setup) -> str:
    return "game" if isinstance(setup.game, Game) else setup.game.name


def _best_runs(archive: Archive, frames: int) -> list[Node]:
    """Each scene gives its best in turn. A run that another continues needs no recording of its own."""
    chosen: dict[Node, None] = {}
    covered: set[Node] = set()
    rounds = zip_longest(*(_candidates(scene) for scene in reversed(archive.scenes.values())))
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


def _candidates(scene: SceneArchive) -> Iterator[Node]:
    """The furthest stages, the latest code and the rarest values and places, in turn."""
    stages = sorted(scene.cells("stage"), key=lambda cell: (-cell.merit.progress, cell.visits, -cell.node.number))
    code = sorted(scene.cells("code"), key=lambda cell: cell.visits)
    ends = scene.ends()
    return (cell.node for cell in chain.from_iterable(zip_longest(stages, ends, code)) if cell)
