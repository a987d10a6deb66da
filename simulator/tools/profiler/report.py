"""Adds up a run's samples into a report of plain values, and words it."""

from __future__ import annotations

import linecache
import math
import statistics
import textwrap
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path
from types import CodeType
from typing import Any, TypeVar

from engine.errors import plural
from engine.events import DT
from simulator.session.error_report import describe
from simulator.tools.profiler.advice import OWN_CODE, Work, is_in_engine, work_of
from simulator.tools.profiler.run import Measurements, Samples, SlowFrame
from simulator.tools.profiler.sampler import COLLECTION, Sample

K = TypeVar("K", bound=Hashable)
Row = dict[str, Any]

BUDGET_MS = 1000 * DT
MAX_ROWS = 10  # of a printed table
LEAST_PRINTED_SHARE = 0.01
# Advice is given only for what is worth changing: a line that costs this much of every frame, or of one slow frame.
ADVISED_SHARE = 0.1
ADVISED_MS = 0.2
ADVISED_SPIKE_MS = 8
MAX_ADVICE = 5
WIDTH = 110


def as_json(run: Measurements) -> dict[str, Any]:
    """The whole report. Times are in milliseconds, and each table has its largest row first."""
    report = _Report(run)
    players = run.players_times.milliseconds if run.players_times else ()
    return {
        "source": run.source,
        "device": run.device,
        "launch_ms": round(1000 * run.launch_seconds, 1),
        "frames": _distribution([1000 * seconds for seconds in run.frame_seconds]),
        "players_frames": _distribution(players) if players else None,
        "layers": report.layers(),
        "engine": report.engine(),
        "functions": report.functions(),
        "lines": report.lines(),
        "slowest": [report.slow_frame(slow) for slow in sorted(run.slowest, reverse=True)],
        "advice": report.advice(),
        "error": describe(run.error) if run.error else None,
    }


def _distribution(milliseconds: Sequence[float]) -> Row:
    ordered = sorted(milliseconds) or [0]
    return {
        "count": len(milliseconds),
        "median_ms": round(statistics.median(ordered), 2),
        "p99_ms": round(ordered[math.ceil(0.99 * len(ordered)) - 1], 2),
        "worst_ms": round(ordered[-1], 2),
        "over_budget": sum(one > BUDGET_MS for one in ordered),
    }


def _grouped(samples: Samples, keys_of: Callable[[Sample], Iterable[K]]) -> list[tuple[K, Samples]]:
    """Each key with its samples, the most costly first."""
    groups: dict[K, Samples] = defaultdict(lambda: defaultdict(float))
    for sample, seconds in samples.items():
        for key in keys_of(sample):
            groups[key][sample] = seconds
    return sorted(groups.items(), key=lambda group: -sum(group[1].values()))


def _by_place(samples: Samples) -> list[Samples]:
    """A place is a line of the game, or else a kind of work that no line asked for."""

    def place_of(sample: Sample) -> list[Hashable]:
        return [(sample.game[-1].co_filename, sample.line) if sample.game else work_of(sample)]

    return [group for _, group in _grouped(samples, place_of)]


def _main_work(samples: Samples) -> Work:
    return _grouped(samples, lambda sample: [work_of(sample)])[0][0]


def _name_of(code: CodeType) -> str:
    return code.co_qualname.replace(".<locals>", "")


class _Report:
    def __init__(self, run: Measurements) -> None:
        self._run = run
        self._total = sum(run.samples.values()) or 1

    def layers(self) -> list[Row]:
        rows = []
        for layer, samples in _grouped(self._run.samples, lambda sample: [sample.layer] if sample.layer else []):
            by_handler = _grouped(samples, lambda sample: [sample.handler])
            handlers = [{"handler": handler, **self._cost(group)} for handler, group in by_handler]
            rows.append({"layer": layer, **self._cost(samples), "handlers": handlers})
        return rows

    def engine(self) -> list[Row]:
        """The work that is no layer's."""
        groups = _grouped(self._run.samples, lambda sample: [] if sample.layer else [work_of(sample).name])
        return [{"work": work, **self._cost(samples)} for work, samples in groups]

    def functions(self) -> list[Row]:
        """A function's own time includes the engine's calls from it, but not the game's other functions."""
        rows = []
        for code, samples in _grouped(self._run.samples, lambda sample: set(sample.game)):
            own = sum(seconds for sample, seconds in samples.items() if sample.game[-1] == code)
            place = {"function": _name_of(code), "file": self._file(code), "line": code.co_firstlineno}
            rows.append({**place, **self._cost(samples), "own_share": round(own / self._total, 4)})
        return rows

    def lines(self) -> list[Row]:
        rows = []
        for samples in _by_place(self._run.samples):
            if next(iter(samples)).game:
                in_engine = sum(seconds for sample, seconds in samples.items() if is_in_engine(sample.called))
                engine_share = round(in_engine / self._total, 4)
                rows.append({**self._place(samples), **self._cost(samples), "engine_share": engine_share})
        return rows

    def slow_frame(self, slow: SlowFrame) -> Row:
        run = self._run
        special = list(slow.happened)
        usual = round(statistics.median(run.item_counts or [slow.items]))
        if slow.items > 2 * usual + 10:
            special.append(f"{slow.items:,} items were drawn, and usually {usual:,}")
        if slow.samples.get(COLLECTION, 0) > slow.seconds / 10:
            special.append(f"garbage collection took {1000 * slow.samples[COLLECTION]:.1f} ms")
        places = _by_place(slow.samples)[:3]
        return {
            "frame": slow.frame,
            "ms": round(1000 * slow.seconds, 2),
            "players_ms": run.players_times.at(slow.frame) if run.players_times else None,
            "layers": slow.layers,
            "special": special,
            "places": [{**self._place(samples), "ms": round(1000 * sum(samples.values()), 2)} for samples in places],
        }

    def advice(self) -> list[Row]:
        worthwhile = []
        for samples in _by_place(self._run.samples):
            cost = self._cost(samples)
            if cost["share"] >= ADVISED_SHARE and cost["ms_per_frame"] >= ADVISED_MS:
                worthwhile.append(samples)
        for slow in sorted(self._run.slowest, reverse=True):
            for samples in _by_place(slow.samples)[:1]:
                is_loading = slow.frame == 1 or next(iter(samples)).handler == "on_add"  # the right time for it
                if 1000 * sum(samples.values()) >= ADVISED_SPIKE_MS and not is_loading:
                    worthwhile.append(samples)
        rows: dict[Hashable, Row] = {}
        for samples in worthwhile:
            place = self._place(samples)
            work = _main_work(samples)
            if work.advice:
                rows.setdefault((place["file"], place["line"], work), {**place, "advice": work.advice})
        return list(rows.values())[:MAX_ADVICE]

    def _cost(self, samples: Samples) -> Row:
        seconds = sum(samples.values())
        frames = len(self._run.frame_seconds) or 1
        return {"share": round(seconds / self._total, 4), "ms_per_frame": round(1000 * seconds / frames, 3)}

    def _place(self, samples: Samples) -> Row:
        sample = max(samples, key=samples.__getitem__)
        work = _main_work(samples).name
        if not sample.game:
            return {"file": None, "line": None, "function": None, "source": None, "work": work}
        code = sample.game[-1]
        linecache.checkcache(code.co_filename)
        source = linecache.getline(code.co_filename, sample.line).strip()
        return {
            "file": self._file(code),
            "line": sample.line,
            "function": _name_of(code),
            "source": source,
            "work": work,
        }

    def _file(self, code: CodeType) -> str:
        path = Path(code.co_filename)
        folder = self._run.folder
        return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else str(path)


def as_text(report: dict[str, Any]) -> str:
    """The largest rows of `as_json`, for a terminal."""
    lines = [
        f"Profiled {report['source']}, on {report['device']}. The launch took {report['launch_ms']:.0f} ms.",
        f"Here, {_distribution_in_words(report['frames'])}",
    ]
    if report["players_frames"]:
        lines.append(f"On the player's device, {_distribution_in_words(report['players_frames'])}")

    lines += ["", " share  ms/frame  by layer and handler"]
    for layer in _largest(report["layers"]):
        lines.append(_row(layer, layer["layer"]))
        lines += [_row(handler, f"  {handler['handler']}") for handler in _largest(layer["handlers"])]
    lines += [_row(row, f"(no layer) {row['work']}") for row in _largest(report["engine"])]

    lines += ["", " share  ms/frame  by function, with all that it calls"]
    lines += [_row(row, f"{row['function']}  ({row['file']}:{row['line']})") for row in _largest(report["functions"])]

    lines += ["", " share  ms/frame  by line, with the engine's work for it"]
    lines += [_row(row, _place_in_words(row)) for row in _largest(report["lines"])]

    lines += ["", "The slowest frames"]
    for slow in report["slowest"]:
        there = "" if slow["players_ms"] is None else f" ({slow['players_ms']:g} ms on the player's device)"
        special = "; ".join(slow["special"]) or "no input, and nothing was loaded or stored"
        lines += _wrapped(f"Frame {slow['frame']}, {slow['ms']:.1f} ms{there}: {special}", indent=2)
        largest = [place for place in slow["places"] if place["ms"] >= slow["ms"] / 5] or slow["places"][:1]
        lines += [f"{place['ms']:10.1f} ms  {_place_in_words(place)}" for place in largest]

    if report["advice"]:
        lines += ["", "Advice"]
    for row in report["advice"]:
        lines += [f"  {_place_in_words(row)}", *_wrapped(row["advice"], indent=4)]
    return "\n".join(lines)


def _distribution_in_words(frames: Row) -> str:
    return (
        f"{plural(frames['count'], 'frame')}: median {frames['median_ms']:.1f} ms, 99th percentile "
        f"{frames['p99_ms']:.1f} ms, worst {frames['worst_ms']:.1f} ms; {frames['over_budget']:,} over "
        f"{BUDGET_MS:.1f} ms."
    )


def _largest(rows: list[Row]) -> list[Row]:
    return [row for row in rows[:MAX_ROWS] if row["share"] >= LEAST_PRINTED_SHARE]


def _row(cost: Row, label: str) -> str:
    return f"{cost['share']:6.0%}{cost['ms_per_frame']:10.2f}  {label}"


def _place_in_words(place: Row) -> str:
    if place["file"] is None:
        return f"(no line) {place['work']}"
    source = place["source"] if len(place["source"]) <= 56 else f"{place['source'][:55]}…"
    work = "" if place["work"] == OWN_CODE.name else f"  [{place['work']}]"
    return f"{place['file']}:{place['line']}  {source}{work}"


def _wrapped(text: str, indent: int) -> list[str]:
    return textwrap.wrap(text, WIDTH, initial_indent=" " * indent, subsequent_indent=" " * 4)
