"""A paragraph as runs, each of which is shaped in one piece, and the lines that are cut from it."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import groupby
from typing import NamedTuple

from engine.text.direction import embedding_levels, visual_order
from engine.text.glyphs import Face, LineFace
from engine.text.unicode import INVISIBLE, scripts
from engine.text.wrapping import LineRange

# Text of one script and direction, which needs no cutting.
_LATIN = re.compile("[ -\u00a9\u00ab-\u00b4\u00b6-\u00b9\u00bb-\u017f\u2010-\u2027]*")


class Run(NamedTuple):
    """Characters of one face. Once a paragraph has cut them, they also have one script and one direction."""

    start: int  # in the paragraph
    text: str
    face: Face
    line_face: LineFace  # the main font at this size, which decides the height of the line
    level: int = 0  # odd for right to left

    @property
    def right_to_left(self) -> bool:
        """Whether its first character is at its right."""
        return self.level % 2 == 1


class Paragraph:
    """Text with no line break in it. It starts at `offset` in the whole text, and is measured in `unit`s."""

    __slots__ = ("_unit", "level", "offset", "runs", "text")

    def __init__(self, runs: list[Run], offset: int, unit: float) -> None:
        self.text = runs[0].text if len(runs) == 1 else "".join(run.text for run in runs)
        self.offset = offset
        self.level = 0
        self._unit = unit
        if not (self.text.isascii() or _LATIN.fullmatch(self.text) or INVISIBLE.sub("", self.text).isascii()):
            self.level, levels = embedding_levels(self.text)
            runs = _cut(runs, list(zip(levels, scripts(self.text), strict=True)))
        self.runs = runs

    def width(self, line: LineRange) -> float:
        """How far a line moves the pen."""
        if len(self.runs) == 1 and not line.hyphen:  # a hot path
            run = self.runs[0]
            if run.face.unit == self._unit:
                return run.face.width(self.text[line.start : line.end], run.level % 2 == 1)
        return sum(map(self.run_width, self._runs_in(line)))

    def run_width(self, run: Run) -> float:
        """How far a run moves the pen."""
        ratio = run.face.unit / self._unit if self._unit else 0
        return run.face.width(run.text, run.right_to_left) * ratio

    def visual_runs(self, line: LineRange) -> list[Run]:
        """The runs of a line, from left to right."""
        runs = self._runs_in(line)
        return runs if len(runs) == 1 else visual_order([(run.level, run) for run in runs])

    def _runs_in(self, line: LineRange) -> list[Run]:
        start, end, hyphen = line
        if len(self.runs) == 1 and end - start == len(self.text):
            return self.runs
        first = bisect_right(self.runs, start, key=lambda run: run.start) - 1
        stop = bisect_right(self.runs, end - 1, key=lambda run: run.start)
        runs = []
        for run in self.runs[first:stop]:
            skipped = max(start - run.start, 0)
            if text := run.text[skipped : end - run.start]:
                runs.append(Run(run.start + skipped, text, run.face, run.line_face, run.level))
        line_face = (runs[-1] if runs else self.runs[first]).line_face
        if not runs:
            runs.append(Run(start, "", line_face, line_face, self.level))
        if hyphen and runs[-1].face is line_face:
            runs[-1] = runs[-1]._replace(text=runs[-1].text + "-")
        elif hyphen:
            runs.append(Run(end, "-", line_face, line_face, runs[-1].level))
        return runs


def _cut(runs: list[Run], kinds: list[tuple[int, str]]) -> list[Run]:
    """The runs, cut wherever the level or the script changes. `kinds` has both for each character."""
    parts = []
    for run in runs:
        done = 0
        for (level, _), group in groupby(kinds[run.start : run.start + len(run.text)]):
            end = done + len(list(group))
            parts.append(Run(run.start + done, run.text[done:end], run.face, run.line_face, level))
            done = end
    return parts
