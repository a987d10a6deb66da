"""An exception, as the device's screen shows it: the message, and then the game's lines, innermost first."""

from __future__ import annotations

from pathlib import Path

from engine.geometry.vectors import Rect
from simulator.session.error_report import ErrorReport
from simulator.window.views.immediate_ui import BAD, DIM, INK, ImmediateUI

BANNER = 44
MAX_FRAMES = 8
MAX_MESSAGE = 900


def draw_error(ui: ImmediateUI, screen: Rect, safe: Rect, report: ErrorReport, advice: str) -> None:
    """Fill `screen`, with the text inside `safe`."""
    canvas = ui.canvas
    room = safe.width - 32
    message = report.message[:MAX_MESSAGE]
    canvas.clear("#1d1215")
    canvas.rect((0, 0, screen.width, safe.y + BANNER), "#b3261e")
    with canvas.transform(safe.x, safe.y):
        ui.icon("warning", (26, BANNER / 2), "white")
        canvas.text("The game stopped", 44, BANNER / 2, anchor="left", size=16, bold=True)
        foot = safe.height - canvas.measure(advice, size=12, width=room).y - 24
        canvas.text(advice, rect=(16, foot + 12, room, 0), size=12, color=DIM)
        for size in (15, 13, 11):
            height = canvas.measure(message, size=size, width=room).y
            if BANNER + height + (92 if report.frames else 16) <= foot:
                break
        with canvas.clip((0, BANNER, safe.width, foot - BANNER)):
            canvas.text(message, rect=(16, BANNER + 14, room, height), size=size, color=INK)
            top = round(BANNER + height + 28)
            for index, frame in enumerate(report.frames[::-1][:MAX_FRAMES]):
                code = (frame.line or "")[:200]
                card = Rect(10, top, safe.width - 20, 36 + round(canvas.measure(code, size=13, width=room - 8).y))
                if index and card.bottom > foot:
                    break
                place = f"{Path(frame.filename).name}, line {frame.lineno}"
                place = ui.shortened(f"{place}, in {frame.name}" if frame.name else place, room - 8, 12, bold=True)
                canvas.rect(card, "#2d1b1f", radius=6)
                canvas.text(place, 20, top + 8, size=12, bold=True, color=DIM if index else BAD)
                canvas.text(code, rect=(20, top + 27, room - 8, 0), size=13, color=DIM if index else INK)
                top = round(card.bottom + 6)
