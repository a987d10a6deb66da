"""Generating a test from a long recording, against replaying it."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.harness import Row, check, cpu_time
from benchmarks.replay import SECOND, TEN_MINUTES, take_a_turn
from simulator import Simulator
from simulator.tools.codegen import generate_test

PLAYTHROUGHS = Path(__file__).parent.parent / "tests" / "games"


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        sim = Simulator("gems", seed=1)
        while sim.frame < TEN_MINUTES - 4 * SECOND:
            take_a_turn(sim)
        sim.step(TEN_MINUTES - sim.frame)
        yield compare("ten minutes of gems", sim.save_recording(Path(name, "gems.jsonl")), Path(name))
        for path in sorted(PLAYTHROUGHS.glob("*/playthrough.jsonl")):
            yield compare(f"the play-through of {path.parent.name}", path, Path(name))


def compare(what: str, recording: Path, folder: Path) -> Row:
    """The replay runs before and after, so that a change in the machine's load affects both sides."""
    test = folder / "test_generated.py"
    before = cpu_seconds(lambda: Simulator.replay(recording))
    generating = cpu_seconds(lambda: generate_test(recording, test))
    after = cpu_seconds(lambda: Simulator.replay(recording))
    check("assert " in test.read_text("utf-8"), "the test asserts something")
    return Row(f"Generating a test from {what}", "replaying it", generating, (before + after) / 2, at_most=5)


def cpu_seconds(work: Callable[[], object]) -> float:
    start = cpu_time()
    work()
    return cpu_time() - start
