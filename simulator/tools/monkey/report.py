"""What the monkey reports: how far it got, and the run that broke the game or reached the goal."""

from __future__ import annotations

import inspect
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from engine.files import PathLike, atomic_write
from simulator.device.steps import Step
from simulator.replay.playback import suppress_output
from simulator.tools.monkey.explore.coverage import Coverage
from simulator.tools.source import BLANK, Code, Line, literal, source_of_test, statements
from simulator.tools.trial import Check, Crash, Ending, Setup, Trial


class Discovery(NamedTuple):
    """A run that broke the game or reached the goal, before it is shrunk."""

    setup: Setup
    steps: list[Step]
    ending: Ending


@dataclass(frozen=True, repr=False)
class _Run:
    setup: Setup
    steps: list[Step]
    found_after: int
    """The count of gestures before shrinking."""
    repeats: bool
    """If not, the game depends on something besides its input, and the steps are not shrunk."""

    @property
    def gestures(self) -> int:
        """The count of gestures in `steps`."""
        return sum(step.is_gesture for step in self.steps)

    def __repr__(self) -> str:
        return "\n".join([f"With seed={self.setup.options.seed}:", *statements(self.steps)])

    def write_recording(self, path: PathLike) -> None:
        """Save the run as a recording, over whatever is at `path`."""
        with suppress_output():
            Trial(self.setup, record=True).play(self.steps).session.save_recording(path, overwrite=True)

    def _write_test(self, path: Path, about: str, lines: list[Line]) -> None:
        with suppress_output():  # the whole run, since the game may read its language late
            session = Trial(self.setup, record=True).play(self.steps).session
        allowed = session.device.game.orientations if session.device.game else ()
        source = source_of_test(
            path,
            about,
            session.recorder.header(),
            lines,
            orientations=allowed,
            is_translated=session.device.language.is_used,
        )
        atomic_write(path, source.encode())


@dataclass(frozen=True, repr=False)
class Fault(_Run):
    """A way to break the game. As text, it is the error and the steps that lead to it."""

    crash: Crash
    check_failed: bool = False
    """Whether the exception came from `check`, and not from the game."""

    @property
    def error(self) -> str:
        """The exception, with the game's lines."""
        return self.crash.text

    def __repr__(self) -> str:
        return f"{self.error}\n\n{super().__repr__()}"

    def write_test(self, path: PathLike) -> None:
        """Write a pytest file that fails until the game is fixed."""
        ending = _lines_that_call(self.setup.check) if self.setup.check and self.check_failed else []
        self._write_test(Path(path), f"Found by the monkey: {self.crash.summary}", [*self.steps, *ending])


@dataclass(frozen=True, repr=False)
class GoalRun(_Run):
    """A way to reach the goal. As text, it is the steps."""

    def write_test(self, path: PathLike) -> None:
        """Write a pytest file that passes while these steps lead to the goal."""
        about = f"Found by the monkey: a way to {self.setup.goal}."
        assertion = Code(f"assert sim.layer({literal(self.setup.goal)}) is not None")
        self._write_test(Path(path), about, [*self.steps, assertion])


@dataclass
class MonkeyReport:
    """The result of `run_monkey`."""

    frames: int = 0
    """The frames played. Those replayed to return to a state, or to shrink a run, are not counted."""
    gestures: int = 0
    layers: set[str] = field(default_factory=set)
    """The names of the layers reached."""
    unreached: set[str] = field(default_factory=set)
    """The names of the game's other layers."""
    warnings: list[str] = field(default_factory=list)
    fault: Fault | None = None
    interrupted: bool = False
    """Whether Ctrl-C ended the run."""
    goal_reached: bool = False
    goal_run: GoalRun | None = None
    coverage: Coverage | None = None
    """Measured when exploring a game that is given by its file."""
    texts: dict[str, int] = field(default_factory=dict, repr=False)
    """When exploring: each text seen, with "#" for its numbers, and the count of frames played by then."""

    def add(
        self,
        frames: int = 0,
        gestures: int = 0,
        layers: Iterable[str] = (),
        defined: Iterable[str] = (),
        warnings: Iterable[str] = (),
    ) -> None:
        """Count more play."""
        self.frames += frames
        self.gestures += gestures
        self.layers.update(layers)
        self.unreached = self.unreached.union(defined) - self.layers
        self.warnings = list(dict.fromkeys([*self.warnings, *warnings]))


def _lines_that_call(check: Check) -> list[Code]:
    """A copy of the check and a call of it, if it needs nothing from its module. Otherwise a line that fails."""
    if inspect.isfunction(check) and check.__name__.isidentifier() and check.__name__ != "sim":
        used = inspect.getclosurevars(check)
        # pytest's rewriting of assertions adds globals whose names are no identifiers.
        if not used.nonlocals and not any(name.isidentifier() for name in used.globals):
            try:
                source = textwrap.dedent(inspect.getsource(check))
                return [BLANK, *map(Code, source.splitlines()), BLANK, Code(f"{check.__name__}(sim)")]
            except OSError:
                pass
    return [Code('raise AssertionError("The check failed here. Replace this line with a call of it.")')]
