"""The speed targets as a bar chart, in SVG."""

from __future__ import annotations

import math
from xml.sax.saxutils import escape

from benchmarks.harness import Row
from benchmarks.report import figure

WIDTH = 900
LABELS = 390
MARGIN = 90
TOP = 64
STEP = 38
INK = "#1f2933"
FAINT = "#66727f"
MET = "#2b7bd6"
MISSED = "#e08a2e"


def svg(rows: list[Row]) -> str:
    rows = [row for row in rows if row.faster]
    ratios = [row.theirs / row.ours for row in rows]
    low = math.log10(min(0.7, *ratios) * 0.9)
    high = math.log10(max(*ratios, *(row.faster or 1 for row in rows), 10))
    bottom = TOP + STEP * len(rows)

    def x(ratio: float) -> float:
        return round(LABELS + (math.log10(ratio) - low) / (high - low) * (WIDTH - LABELS - MARGIN), 1)

    def text(x: float, y: float, words: str, style: str = "") -> str:
        return f'<text x="{x}" y="{y}" {style}>{escape(words.replace("`", ""))}</text>'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 36}" font-family="sans-serif"'
        f' font-size="13" fill="{INK}">',
        '<rect width="100%" height="100%" rx="8" fill="#fff"/>',
        text(20, 30, "How many times faster than each peer", 'font-size="17" font-weight="bold"'),
        text(20, 49, "The scale is logarithmic. A tick marks the target; orange falls short of it.", f'fill="{FAINT}"'),
    ]
    for mark in (10**power for power in range(int(high) + 1)):
        parts.append(f'<path d="M{x(mark)} {TOP}V{bottom}" stroke="#d9dee4"/>')
        parts.append(text(x(mark), bottom + 18, f"{mark:,}×", f'text-anchor="middle" fill="{FAINT}"'))
    for index, (row, ratio) in enumerate(zip(rows, ratios, strict=True)):
        y = TOP + STEP * index
        goal = x(row.faster or 1)
        parts += [
            text(LABELS - 10, y + 16, row.work, 'text-anchor="end"'),
            text(LABELS - 10, y + 30, row.peer, f'text-anchor="end" font-size="11" fill="{FAINT}"'),
            f'<path d="M{x(1)} {y + 19}H{x(ratio)}" stroke="{MET if row.met else MISSED}" stroke-width="18"/>',
            f'<path d="M{goal} {y + 6}v26" stroke="{INK}" stroke-width="2"/>',
            text(max(x(ratio), goal) + 8, y + 24, f"{figure(ratio)}×", 'font-weight="bold"'),
        ]
    return "\n".join([*parts, "</svg>\n"])
