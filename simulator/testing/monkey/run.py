"""`run_monkey`: plays the rounds, and shrinks the first that breaks the game."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine.errors import InvalidValueError
from engine.files import PathLike, atomic_write
from engine.game import Game
from simulator.driver.loader import find_game
from simulator.driver.session import Session
from simulator.recording.format import MAX_FRAME
from simulator.testing.crashes import Crash
from simulator.testing.evidence import hushed
from simulator.testing.monkey import rounds
from simulator.testing.monkey.shrinking import Shrinker
from simulator.testing.monkey.trial import Setup, Trial
from simulator.testing.source import source_of_test, statements
from simulator.testing.steps import Step

FRAMES = 36_000  # ten minutes of play
MAX_FRAMES = 100 * MAX_FRAME

Progress = Callable[[str, int], None]  # told ("playing", frames so far) or ("shrinking", gestures left)


@dataclass(frozen=True, repr=False)
class Fault:
    """A way to break the game. As text, it is the error and the steps that lead to it."""

    _crash: Crash
    steps: list[Step]
    found_after: int  # gestures, before shrinking
    repeats: bool  # if not, the game depends on something besides its input, and the steps are not shrunk
    _session: Session

    @property
    def error(self) -> str:
        return self._crash.text

    @property
    def gestures(self) -> int:
        return sum(step.is_gesture for step in self.steps)

    def __repr__(self) -> str:
        return "\n".join([self.error, "", f"With seed={self._session.device.seed}:", *statements(self.steps)])

    def write_recording(self, path: Path) -> None:
        self._session.save_recording(path, overwrite=True)

    def write_test(self, path: Path) -> None:
        game, header = self._session.device.game, self._session.recorder.header()
        about = f"Found by the monkey: {self._crash.summary}"
        allowed = game.orientations if game else ()
        atomic_write(path, source_of_test(path, about, header, self.steps, orientations=allowed).encode())


@dataclass
class MonkeyReport:
    frames: int = 0
    gestures: int = 0
    layers: set[str] = field(default_factory=set)  # the names of those reached
    unreached: set[str] = field(default_factory=set)
    warnings: list[str] = field(default_factory=list)
    fault: Fault | None = None
    interrupted: bool = False


def run_monkey(
    game: Game | PathLike,
    *,
    seed: int = 0,
    frames: int = FRAMES,
    jobs: int = 1,
    device: PathLike = "iphone",
    orientation: str | None = None,
    limits: str = "strict",
    storage: Mapping[str, Any] | None = None,
    start: str | None = None,
    progress: Progress | None = None,
) -> MonkeyReport:
    """The same arguments give the same report, whatever `jobs` is. With `progress`, Ctrl-C ends it with a report."""
    if not isinstance(frames, int) or not 1 <= frames <= MAX_FRAMES:
        raise InvalidValueError(f"frames is {frames!r}. It takes a whole number from 1 to {MAX_FRAMES:,}.")
    if not isinstance(jobs, int) or jobs < 1 or (jobs > 1 and isinstance(game, Game)):
        raise InvalidValueError(f"jobs is {jobs!r}. It takes a count of processes, and only 1 for a Game object.")
    if storage is not None and not isinstance(storage, Mapping):
        raise InvalidValueError("The monkey never writes to a saved game. Give storage as a dict of first values.")
    options = {"device": device, "orientation": orientation, "limits": limits, "storage": storage, "start": start}
    setup = Setup(game if isinstance(game, Game) else find_game(game), options)
    with hushed():
        Trial(setup, seed).play([])  # refuses bad options here, and not in each worker

    report, tell, planned = MonkeyReport(), progress or (lambda stage, count: None), rounds.plan(seed, frames)
    jobs = min(jobs, len(planned))
    arguments = setup, planned, lambda count: tell("playing", count)
    try:
        with closing(rounds.play_on_cores(*arguments, jobs) if jobs > 1 else rounds.play_here(*arguments)) as results:
            for played in results:
                _add(report, played)
                if played.crash:
                    break
    except KeyboardInterrupt:
        if progress is None:
            raise
        report.interrupted = True
        return report
    if played.crash:
        with hushed():
            report.fault = _shrunk(setup, played, progress)
    return report


def _add(report: MonkeyReport, played: rounds.Played) -> None:
    report.frames += played.frames
    report.gestures += played.gestures
    report.layers |= played.layers
    report.unreached = (report.unreached | played.defined) - report.layers
    report.warnings = list(dict.fromkeys([*report.warnings, *played.warnings]))


def _shrunk(setup: Setup, played: rounds.Played, progress: Progress | None) -> Fault:
    assert played.crash
    seed = played.round.seed
    again = Trial(setup, seed).play(played.steps)
    if again.crash is None or again.crash.identity != played.crash.identity:
        return Fault(played.crash, played.steps, played.gestures, False, again.session)
    shrinker = Shrinker(setup, seed, again, lambda count: progress("shrinking", count) if progress else None)
    with suppress(*[KeyboardInterrupt] if progress else []):
        shrinker.shrink()
    best = shrinker.best
    assert best.crash
    return Fault(best.crash, best.steps, played.gestures, True, best.session)
