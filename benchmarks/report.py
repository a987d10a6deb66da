"""Rows as Markdown tables."""

from __future__ import annotations

from benchmarks.harness import Row, Table
from benchmarks.results import Results

UNITS = {"s": ((1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")), "B": ((1e6, "MB"), (1e3, "kB"), (1, "B"))}
HEADINGS = {
    "release": "Baseline",
    "patterns": "Baseline",
    "drawing": "Peer",
    "games": "Baseline",
    "speed": "Peer",
    "other": "Peer",
    "growth": "Baseline",
}
HEADLINE = ("rasteriser", "frames", "submit", "headless", "start_up")  # the benchmarks whose rows lead the page


def figure(value: float) -> str:
    """Three significant digits, with no exponent."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:.3g}"


def amount(value: float, unit: str) -> str:
    size, name = next((step for step in UNITS[unit] if abs(value) >= step[0]), UNITS[unit][-1])
    return f"{figure(value / size)} {name}"


def result(row: Row) -> str:
    if row.at_most is not None or row.table == "growth":
        return f"{figure(row.ours / row.theirs)}× as much"
    ratio = row.theirs / row.ours
    return f"{figure(ratio)}× faster" if ratio >= 1 else f"{figure(1 / ratio)}× slower"


def target(row: Row) -> str:
    if row.met is None:
        return ""
    goal = f"{figure(row.faster)}×" if row.faster is not None else f"≤ {figure(row.at_most or 0)}×"
    return f"{goal} met" if row.met else f"{goal} **missed**"


def markdown(lines: list[list[str]]) -> str:
    """With its columns lined up."""
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines = [lines[0], ["-" * width for width in widths], *lines[1:]]
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)


def grouped(results: Results) -> dict[str, list[Row]]:
    """The rows of each table."""
    groups: dict[str, list[Row]] = {name: [] for name in HEADINGS}
    for benchmark, found in results.items():
        for row in found:
            if isinstance(row, Row):
                groups["other" if row.table == "speed" and benchmark not in HEADLINE else row.table].append(row)
    return groups


def tables(results: Results) -> dict[str, str]:
    """Each table that has rows, by its name."""
    contents = {
        name: [["Work", HEADINGS[name], "pocketsim", f"{HEADINGS[name]}'s", "Ratio", "Target"]]
        + [[r.work, r.peer, amount(r.ours, r.unit), amount(r.theirs, r.unit), result(r), target(r)] for r in rows]
        for name, rows in grouped(results).items()
        if rows
    }
    contents |= {item.name: item.lines for found in results.values() for item in found if isinstance(item, Table)}
    return {name: markdown(lines) for name, lines in contents.items()}
