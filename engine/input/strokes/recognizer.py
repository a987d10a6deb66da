"""Stroke recognition: the nearest example, by dynamic time warping."""

from __future__ import annotations

import math
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from engine.errors import InvalidValueError, UsageError, did_you_mean
from engine.files import PathLike
from engine.geometry.vectors import Vec
from engine.host import overshoot
from engine.input.strokes.files import load_strokes
from engine.input.strokes.paths import Outlines, Points, as_path, lost_detail, outline_of, template_outline
from engine.input.strokes.shapes import STROKE_SHAPES, stroke_shape

__all__ = ["STROKE_SHAPES", "Match", "StrokeRecognizer", "load_strokes", "recognizer_for", "stroke_shape"]

DEFAULT_MIN_SCORE = 0.55  # under all but a hundredth of very careless strokes, and over scribbles
MAX_TILT = math.radians(30)  # tolerated even when orientation counts


class Match(NamedTuple):
    """The shape that a stroke is most like, and how like it: from 0 to 1, for an exact copy."""

    name: str
    score: float


class StrokeRecognizer:
    """A recognizer of one-finger strokes. It learns a shape from one example, and matches it at any size and speed.

    A stroke that scores under `min_score` is no match. With `ignore_rotation` a shape may be drawn at any angle,
    which makes all straight lines alike.
    """

    def __init__(self, min_score: float = DEFAULT_MIN_SCORE, ignore_rotation: bool = False) -> None:
        min_score = overshoot.limited(min_score, 0, 1)
        if not (isinstance(min_score, int | float | np.number) and 0 <= min_score <= 1):
            raise InvalidValueError(
                f"min_score runs from 0 (accept any stroke) to 1 (exact copies), not {min_score!r}."
            )
        self.min_score: float = float(min_score)
        self.ignore_rotation: bool = ignore_rotation
        self._names: list[str] = []
        self._outlines: list[np.ndarray] = []
        self._stacked: Outlines | None = None

    @classmethod
    def load(
        cls, path: PathLike, min_score: float = DEFAULT_MIN_SCORE, ignore_rotation: bool = False
    ) -> StrokeRecognizer:
        """A recognizer of the shapes in a stroke file."""
        recognizer = cls(min_score, ignore_rotation)
        _add_examples(recognizer, load_strokes(path))
        return recognizer

    @property
    def names(self) -> list[str]:
        """The names of its shapes, in the order added."""
        return list(dict.fromkeys(self._names))

    def outlines(self) -> list[tuple[str, list[Vec]]]:
        """Each example's name and its evenly resampled points, centred on (0, 0) at a standard size."""
        return [
            (name, [Vec(point.real, point.imag) for point in outline[1].tolist()])
            for name, outline in zip(self._names, self._outlines, strict=True)
        ]

    def add(self, name: str, points: Points | None = None) -> None:
        """Add one more example of a shape; with no points, the built-in shape of that name."""
        for example in _built_in(name) if points is None else [points]:
            self._outlines.append(template_outline(name, as_path(example)))
            self._names.append(name)
        self._stacked = None

    def recognize(self, points: Points) -> Match | None:
        """The best match, or None for a dot, an empty stroke or one unlike any example."""
        path = as_path(points)
        outline = outline_of(path)
        if outline is None or not self._outlines:
            return None
        self._stacked = self._stacked or Outlines(self._outlines)
        distances = self._stacked.distances(outline, math.pi if self.ignore_rotation else MAX_TILT)
        # Rounded, so that a tie and a score come out alike whatever the processor's last bits.
        nearest = int(distances.round(8).argmin())
        score = round(1 / (1 + float(distances[nearest]) + lost_detail(path)), 6)
        return Match(self._names[nearest], score) if score >= self.min_score else None

    def __repr__(self) -> str:
        return f"<StrokeRecognizer of {', '.join(self.names) or 'no shapes'}>"


def recognizer_for(templates: Any, find_file: Callable[[str], Path]) -> StrokeRecognizer:
    """The recognizer that a layer's `stroke_templates` asks for. `find_file` looks among the game's assets."""
    if isinstance(templates, StrokeRecognizer):
        return templates
    recognizer = StrokeRecognizer()
    if isinstance(templates, set | frozenset):
        templates = sorted(templates, key=str)  # a set of strings changes order from run to run
    is_list = isinstance(templates, Iterable) and not isinstance(templates, str | Mapping)
    for item in templates if is_list else [templates]:
        if isinstance(item, Mapping):
            _add_examples(recognizer, item)
        elif isinstance(item, os.PathLike):
            _add_examples(
                recognizer, load_strokes(item if Path(item).is_absolute() else find_file(Path(item).as_posix()))
            )
        elif isinstance(item, str) and item.lower().endswith((".yaml", ".yml")):
            _add_examples(recognizer, load_strokes(find_file(item)))
        elif isinstance(item, str):
            recognizer.add(item)
        else:
            raise UsageError(
                f"stroke_templates cannot hold {reprlib.repr(item)}. List built-in shapes and stroke files, as in "
                "['circle', 'spells.yaml'], or give names with points, as in {'roof': [(0, 1), (1, 0), (2, 1)]}."
            )
    return recognizer


def _built_in(name: str) -> list[Any]:
    if isinstance(name, str) and name in STROKE_SHAPES:
        return STROKE_SHAPES[name]
    hint = " Did you mean 'rectangle'?" if name in ("square", "box") else did_you_mean(name, STROKE_SHAPES)
    raise InvalidValueError(
        f"There is no built-in stroke shape {name!r}.{hint} The shapes are {', '.join(STROKE_SHAPES)}. "
        "For one of your own, give its points, or the name of a stroke file with its .yaml."
    )


def _add_examples(recognizer: StrokeRecognizer, shapes: Mapping[str, Any]) -> None:
    """Add each name's points, or each of its several examples."""
    for name, given in shapes.items():
        for example in given if _holds_examples(given) else [given]:
            recognizer.add(name, example)


def _holds_examples(given: Any) -> bool:
    """Whether this is a list of strokes: where one stroke has a number, it has a point."""
    try:
        return hasattr(given[0][0], "x") or len(given[0][0]) >= 2
    except (TypeError, LookupError):
        return False
