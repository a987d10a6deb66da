"""An exception, a divergence or a test's failure, as the page shows it."""

from __future__ import annotations

import traceback
from typing import Any

from engine.geometry.vectors import Rect
from simulator.replay.divergence import DivergenceError
from simulator.session.error_report import error_report

MAX_LENGTH = 20_000
MAX_OUTLINES = 40

Problem = dict[str, Any]


def exception_problem(frame: int, error: BaseException) -> Problem:
    """The line that raised is apart from the traceback, so that it is always in view."""
    message, calls = error_report(error)
    return _problem("exception", frame, f"The game raised {type(error).__name__}", message[:MAX_LENGTH]) | {
        "place": "".join(traceback.format_list(calls[-1:])).strip(),
        "traceback": "".join(traceback.format_list(calls))[-MAX_LENGTH:] if len(calls) > 1 else "",
    }


def divergence_problem(error: DivergenceError, length: int) -> Problem:
    """Its outlines are fractions of the screen, and are true of `outlinedFrame`."""
    outlines = [
        {"side": side, "box": _on_screen(rect, error), "message": difference.message}
        for difference in error.differences[:MAX_OUTLINES]
        for side, rect in (("recorded", difference.recorded_rect), ("played", difference.rect))
        if rect is not None and error.picture
    ]
    return _problem("divergence", min(error.frame, length), "The replay diverged", str(error)) | {
        "outlines": outlines,
        "outlinedFrame": min(error.differences_frame, length),
    }


def failure_problem(frame: int, message: str) -> Problem:
    """A test's own message, which ends with what failed."""
    return _problem("failure", frame, "The test failed", message)


def _problem(kind: str, frame: int, title: str, text: str) -> Problem:
    return {"kind": kind, "frame": frame, "title": title, "text": text[-MAX_LENGTH:]}


def _on_screen(rect: Rect, error: DivergenceError) -> list[float]:
    assert error.picture
    x, y = error.picture.origin
    width, height = error.picture.pixel_size
    scale = error.picture.scale
    return [
        (x + rect.x * scale) / width,
        (y + rect.y * scale) / height,
        rect.width * scale / width,
        rect.height * scale / height,
    ]
