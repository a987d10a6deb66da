"""Stroke recognition beside the $1 Unistroke Recognizer, on the 2,880 strokes of the $1 paper."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, Table, check, interleave
from engine.input.strokes.paths import Points, as_path, resample
from engine.input.strokes.recognizer import Match, StrokeRecognizer
from tests.engine.input.strokes import samples

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


class DollarOne:
    """The method of Wobbrock, Wilson and Li (UIST 2007), in numpy, searching all templates at once."""

    STATIONS = np.linspace(0, 1, 64)
    GOLDEN = (math.sqrt(5) - 1) / 2

    def __init__(self) -> None:
        self.names: list[str] = []
        self.templates = np.empty((0, 64), complex)

    def add(self, name: str, points: Points) -> None:
        self.names.append(name)
        self.templates = np.vstack([self.templates, self.prepare(points)])

    def prepare(self, points: Points) -> np.ndarray:
        """Resampled, centred, turned so that it starts due left of its centre, and stretched to a square."""
        path = resample(as_path(points), self.STATIONS)
        path -= path.mean()
        path *= np.exp(-1j * np.angle(-path[0]))
        return path.real / np.ptp(path.real) + 1j * path.imag / np.ptp(path.imag)

    def recognize(self, points: Points) -> Match:
        path = self.prepare(points)

        def distance(angles: np.ndarray) -> np.ndarray:
            return np.abs(np.exp(1j * angles)[:, None] * path - self.templates).sum(axis=1) / 64

        # A golden section search of ±45°, down to 2°. `best` is the better of the two probes within each bracket.
        low = np.full(len(self.names), -math.pi / 4)
        width = math.pi / 2
        best = low + self.GOLDEN * width
        least = distance(best)
        while width > math.radians(2):
            probe = 2 * low + width - best
            found = distance(probe)
            best, worse = np.where(found < least, (probe, best), (best, probe))
            low = np.where(worse < best, worse, low)
            width = width * self.GOLDEN
            least = np.minimum(least, found)
        nearest = least.argmin()
        return Match(self.names[nearest], 1 - least[nearest] / math.sqrt(0.5))


def both_taught(templates: list[dict]) -> tuple[StrokeRecognizer, DollarOne]:
    ours = StrokeRecognizer(min_score=0)
    theirs = DollarOne()
    for template in templates:
        ours.add(template["label"], template["points"])
        theirs.add(template["label"], template["points"])
    return ours, theirs


def errors(strokes: list[dict]) -> Table:
    rng = np.random.default_rng(0)
    careless = [
        (templates, [{**test, "points": samples.untidy(test["points"], rng, 1.2)} for test in tests[::7]])
        for templates, tests in samples.other_writer_trials(strokes)
    ]
    protocols = {
        "The writer's own, 1 template": samples.own_writer_trials(strokes),
        "The writer's own, 3 templates": samples.own_writer_trials(strokes, examples=3),
        "Other writers', 1 template": samples.other_writer_trials(strokes),
        "Other writers', made careless": careless,
    }
    default = StrokeRecognizer().min_score
    lines = [["Strokes", "Tests", "pocketsim's errors", "$1's errors", "Under the default `min_score`"]]
    for name, trials in protocols.items():
        results = []
        for templates, tests in trials:
            recognizers = both_taught(templates)
            for test in tests:
                matches = [recognizer.recognize(test["points"]) for recognizer in recognizers]
                results.append([*(match.name != test["label"] for match in matches), matches[0].score < default])
        lines.append([name, f"{len(results):,}", *(f"{share:.2%}" for share in np.mean(results, axis=0))])
    return Table("strokes", lines)


def run() -> Iterator[Row | Table]:
    if not DATA.is_dir():
        print(f"Skipped: the strokes are not in {DATA}.", file=sys.stderr)
        return
    strokes = samples.read_strokes(DATA)
    yield errors([{**stroke, "points": np.array(stroke["points"], float)} for stroke in strokes])
    templates, tests = next(samples.own_writer_trials(strokes))
    ours, theirs = both_taught(templates)
    tests = tests[::9]
    check(len(ours.names) == 16, "there are 16 templates")
    times = interleave(
        lambda: [ours.recognize(test["points"]) for test in tests],
        lambda: [theirs.recognize(test["points"]) for test in tests],
    )
    yield Row("Recognise a stroke among 16 shapes", "$1 in numpy", *(time / len(tests) for time in times))
