"""A display for the benchmarks that need OpenGL."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tests.xvfb import xvfb


@contextmanager
def display() -> Iterator[None]:
    """Where there is no display, DISPLAY names a private Xvfb for as long as this lasts."""
    if sys.platform != "linux" or os.environ.get("DISPLAY"):
        yield
        return
    if not shutil.which("Xvfb"):
        raise RuntimeError("This benchmark needs a display, or Xvfb to make one.")
    with xvfb() as name:
        os.environ["DISPLAY"] = name
        try:
            yield
        finally:
            os.environ.pop("DISPLAY", None)
