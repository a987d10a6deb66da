"""Rows as Markdown tables."""

from __future__ import annotations

from benchmarks.harness import Row

UNITS = {"s": ((1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")), "B": ((1e6, "MB"), (1e3, "kB"), (1, "B"))}
HEADINGS = {"speed": "Peer", "growth": "Baseline"}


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


def table(rows: list[Row], name: str) -> str:
    """The rows that belong to the named table, with its columns lined up."""
    peer = HEADINGS[name]
    lines = [["Work", peer, "pocketsim", f"{peer}'s", "Ratio", "Target"]]
    lines += [
        [row.work, row.peer, amount(row.ours, row.unit), amount(row.theirs, row.unit), result(row), target(row)]
        for row in rows
        if row.table == name
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)
