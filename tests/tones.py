"""The samples that both the window and the browser must make of one tone."""

import numpy as np

RATE = 8000
HERTZ = 100


def tone(count, pitch=1):
    return 0.5 * np.sin(2 * np.pi * HERTZ * pitch * np.arange(count) / RATE)


def expected_samples(count, pitch=1, pan=0):
    left = 1 if pan <= 0 else 1 - pan
    right = 1 if pan >= 0 else 1 + pan
    return np.outer(tone(count, pitch), [left, right])
