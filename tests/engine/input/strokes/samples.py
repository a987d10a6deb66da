"""Strokes for the tests and the benchmark: people's, untidier versions of them, and scribbles."""

import gzip
import json

import numpy as np

from engine.input.strokes.paths import as_path, resample


def read_strokes(shared_data):
    """The strokes of the $1 paper, each a dict of subject, speed, label, rep and points."""
    with gzip.open(shared_data / "strokes" / "dollar1.jsonl.gz", "rt") as lines:
        return [json.loads(line) for line in lines]


def own_writer_trials(strokes, examples=1):
    """(templates, tests) for each writer and speed: the first repetitions teach, and the rest are tested."""
    for key in sorted({(s["subject"], s["speed"]) for s in strokes}):
        group = [s for s in strokes if (s["subject"], s["speed"]) == key]
        yield [s for s in group if s["rep"] <= examples], [s for s in group if s["rep"] > examples]


def other_writer_trials(strokes):
    """(templates, tests) for each writer: one stroke a shape teaches, and everybody else is tested."""
    for subject in sorted({s["subject"] for s in strokes}):
        templates = [s for s in strokes if (s["subject"], s["speed"], s["rep"]) == (subject, "medium", 1)]
        yield templates, [s for s in strokes if s["subject"] != subject]


def _pairs(path):
    return np.column_stack([path.real, path.imag])


def _noise(rng, count):
    return rng.normal(size=count) + 1j * rng.normal(size=count)


def untidy(points, rng, amount=1.0):
    """The stroke as a careless hand draws it: stretched, slanted, tilted, wandering, shaky, cut short and hooked."""
    along = np.linspace(*np.abs(rng.normal(0, 0.025 * amount, 2)) * (1, -1) + (0, 1), 60)
    path = resample(as_path(points), along)
    path -= path.mean()
    size = max(np.ptp(path.real), np.ptp(path.imag))
    stretch, slant, tilt = rng.normal(0, (0.2, 0.12, 0.15)) * amount
    path = (path.real * np.exp(stretch) + path.imag * (slant + 1j)) * np.exp(1j * tilt)
    for waves, pull in enumerate(_noise(rng, 4), start=1):
        path += pull * np.sin(np.pi * waves * along + rng.uniform(0, 7)) * size * 0.045 * amount / waves
    path += _noise(rng, len(path)) * size * 0.004 * amount
    hooks = path[[0, -1]] + _noise(rng, 2) * size * 0.04 * amount
    return _pairs(np.concatenate([hooks[:1], path, hooks[1:]]))


SCRIBBLES = ("tangle", "jitter", "loops", "shading")


def scribble(kind, rng):
    if kind == "tangle":  # darting about a box
        return rng.uniform(0, 200, (rng.integers(15, 80), 2))
    if kind == "jitter":  # a random walk
        return _pairs(_noise(rng, rng.integers(60, 200)).cumsum() * 10)
    if kind == "loops":  # a smooth ball of wool
        along = np.linspace(0, 1, 200)[:, None]
        return _pairs((_noise(rng, 5) * np.exp(2j * np.pi * rng.uniform(-9, 9, 5) * along)).sum(axis=1) * 30)
    legs = np.arange(rng.integers(12, 30))  # shading: to and fro, as in crossing something out
    path = legs % 2 * 100 + 1j * legs * rng.uniform(0, 8) + _noise(rng, len(legs)) * 8
    return _pairs(path * np.exp(1j * rng.uniform(0, 7)))
