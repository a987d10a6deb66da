"""The sizes, colours and drawing that the built-in controls share."""

from __future__ import annotations

from engine.geometry.vectors import Rect, Vec
from engine.graphics.canvas import Canvas
from engine.host import context

FINGER = 44  # the smallest target that a finger hits reliably
MARGIN = 10
SLIP = 24  # how far outside a control a finger may lift and still press it
BLUE = "#2f6fed"
GREEN = "#34c759"
TRACK = "#8890a070"
DISABLED_ALPHA = 0.45


def safe_area(canvas: Canvas) -> Rect:
    """The part of the viewport that is clear of the notch and the home indicator."""
    launch = canvas.painter.launch
    return launch.host.mapping.safe_area if launch else canvas.painter.viewport


def current_frame() -> int:
    """The device's frame number, by which controls time their own animations."""
    launch = context.runtime_or_none()
    return launch.host.frame if launch else 0


def draw_knob(canvas: Canvas, center: Vec, radius: float, alpha: float) -> None:
    """The white disc of a slider or a toggle."""
    canvas.circle(center + Vec(0, 1), radius + 0.5, "black", alpha=0.3 * alpha)
    canvas.circle(center, radius, "white" if alpha == 1 else "#a8adb6")
