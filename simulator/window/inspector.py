"""The inspector: the layer stack, what a frame costs, texture memory and the sensors."""

from __future__ import annotations

import math
import statistics
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from engine.events import DT, Event
from engine.geometry import Rect, Vec
from engine.input.sensors import SENSORS, Field
from simulator.device.texture_rules import size_in_words
from simulator.render.tables import count_draw_calls
from simulator.window.surface import ACCENT, BAD, BAR, DIM, FAINT, GOOD, INK, LINE, RAISED, WARN

if TYPE_CHECKING:
    from simulator.window.app import App

PAD, ROW, SAMPLES, MAX_LAYERS = 14, 22, 61, 8
REFRESH_SECONDS = 0.25
FLAGS = (Event.TOUCH, Event.GESTURE, Event.SENSOR, Event.KEYBOARD, Event.UPDATE, Event.RENDER)


class Inspector:
    def __init__(self, app: App) -> None:
        self._app = app
        self.open = False
        self.scroll = 0.0
        self.step_seconds: deque[float] = deque(maxlen=SAMPLES)
        self.draw_seconds: deque[float] = deque(maxlen=SAMPLES)
        self._height = 0.0
        self._next = Rect(0, 0, 0, 0)

    def draw(self, panel: Rect) -> None:
        surface, canvas = self._app.chrome, self._app.chrome.canvas
        surface.area("inspector panel", panel)
        canvas.rect(panel, "#1f232b")
        self.scroll = min(max(self.scroll, 0), max(self._height - panel.height, 0))
        top = panel.y - round(self.scroll)
        self._next = Rect(round(panel.x) + PAD, top, panel.width - 2 * PAD, 0)
        with canvas.clip(panel):
            self._layers()
            self._frame()
            self._textures()
            self._sensors()
        self._height = self._next.y - top + PAD
        if (shown := panel.height / self._height) < 1:
            canvas.rect((panel.right - 5, panel.y + self.scroll * shown, 3, panel.height * shown), LINE, radius=1.5)

    def _layers(self) -> None:
        surface, canvas, layers = self._app.chrome, self._app.chrome.canvas, self._app.moment.layers[::-1]
        self._heading("Layers", "what each blocks")
        passing = int(Event.ALL)
        for index, (name, blocks) in enumerate(layers[:MAX_LAYERS]):
            row = self._row(26).inset(0, 1)
            canvas.rect(row, RAISED, radius=5)
            name = surface.shortened(name, row.width - 126, 13)
            canvas.text(
                name, row.x + 8, row.center.y, anchor="left", size=13, color=INK if passing & Event.TOUCH else DIM
            )
            for place, flag in enumerate(FLAGS):
                chip, word = Rect(row.right - 4 - 18 * (len(FLAGS) - place), row.y + 4, 17, 16), str(flag.name)
                tip = f"{'Gets' if passing & flag else 'Cut off from'} {word}"
                surface.area((index, word), chip, tip=tip + ", and blocks it" * bool(blocks & flag))
                if blocks & flag:
                    canvas.rect(chip, ACCENT, radius=4, alpha=1 if passing & flag else 0.45)
                ink = BAR if blocks & flag else INK if passing & flag else FAINT
                canvas.text(word[0], rect=chip, align="center", size=11, bold=True, color=ink)
            passing &= ~blocks
        if len(layers) > MAX_LAYERS or not layers:
            self._figure(f"and {len(layers) - MAX_LAYERS} below" if layers else "The stack is empty", "")

    def _frame(self) -> None:
        canvas, picture = self._app.chrome.canvas, self._app.moment.picture
        self._heading("Frame", "on this computer")
        graph = self._row(34).inset(0, 2)
        canvas.rect(graph, BAR, radius=3)
        for index, seconds in enumerate(self.step_seconds):
            height = math.ceil(min(seconds / DT, 1) * graph.height)
            canvas.rect((graph.x + 4 * index, graph.bottom - height, 3, height), GOOD if seconds < DT else BAD)
        self._figure("Game's step", f"{_milliseconds(self.step_seconds)} of {DT * 1000:.1f} ms")
        self._figure("Window's drawing", f"{_milliseconds(self.draw_seconds)} ms")
        quads = len(picture.quads)
        self._figure("Draw calls", f"{count_draw_calls(picture)} for {quads:,} quad{'s' * (quads != 1)}")

    def _textures(self) -> None:
        app, canvas = self._app, self._app.chrome.canvas
        memory, used = app.machine.session.device.textures, app.moment.texture_bytes
        self._heading("Textures", f"{size_in_words(used)} of {size_in_words(memory.budget)}")
        gauge, full = self._row(14).inset(0, 4), used / max(memory.budget, 1)
        canvas.rect(gauge, LINE, radius=3)
        color = GOOD if full < 0.8 else WARN if full <= 1 else BAD
        canvas.rect((gauge.x, gauge.y, math.ceil(gauge.width * min(full, 1)), gauge.height), color, radius=3)
        if app.machine.cursor is None:
            # One that costs nothing was refused, and matters most.
            for image, cost in sorted(memory.costs.items(), key=lambda item: -(item[1] or math.inf))[:3]:
                self._figure(image.name, size_in_words(cost) if cost else "drawn white", DIM if cost else BAD)
        app.chrome.switch("maps", self._figure("Show collision maps", ""), app.shows_maps, app.toggle_maps)

    def _sensors(self) -> None:
        app, sensors = self._app, self._app.machine.session.device.sensors
        self._heading("Sensors", "")
        if sensors.has("accelerometer"):
            self._figure("Gravity", "  ".join(f"{pull:+.2f}" for pull in app.moment.gravity))
            for axis, label in enumerate(("Tilt across", "Tilt along")):
                self._slider(label, Field(-1, 1, 0), app.phone.tilt.rest[axis], partial(self._rest_tilt, axis))
        for sensor, values in sensors.values.items():
            for name, field in SENSORS[sensor].fields.items():
                label = f"{sensor} {name}" if len(name) == 1 else name if len(values) > 1 else sensor
                change = partial(app.phone.sense, sensor, name)
                if isinstance(field.default, bool):
                    row = self._figure(f"{sensor.capitalize()}: {name}", "")
                    app.chrome.switch(sensor, row, bool(values[name]), partial(change, not values[name]))
                else:
                    self._slider(label.capitalize(), field, values[name], change)
        if missing := [name for name in ("accelerometer", *SENSORS, "camera") if not sensors.has(name)]:
            text = f"Not on the {app.profile.name}: {', '.join(missing)}"
            height = app.chrome.canvas.measure(text, size=11, width=self._next.width).y
            app.chrome.canvas.text(text, rect=self._row(round(height) + 6).moved(0, 6), size=11, color=FAINT)

    def _rest_tilt(self, axis: int, value: float) -> None:
        tilt = self._app.phone.tilt
        tilt.rest = Vec(tilt.rest.x, value) if axis else Vec(value, tilt.rest.y)
        self._app.machine.take_over()

    def _slider(self, label: str, field: Field, value: float, change: Callable[[float], None]) -> None:
        span = field.high - field.low
        digits = max(2 - math.floor(math.log10(span)), 0)
        row = self._figure(label, f"{value:.{digits}f}")

        def slide(fraction: float) -> None:
            wanted = field.low + span * fraction
            change(field.default if abs(wanted - field.default) < span / 40 else round(wanted, digits))

        self._app.chrome.slider(label, Rect(row.x + 88, row.y, row.width - 136, ROW), (value - field.low) / span, slide)

    def _heading(self, title: str, remark: str) -> None:
        row, canvas = self._row(34), self._app.chrome.canvas
        canvas.text(title.upper(), row.x, row.y + 15, size=11, bold=True, color=ACCENT)
        canvas.text(remark, row.right, row.y + 15, anchor="top_right", size=11, color=DIM)

    def _figure(self, label: str, value: str, color: str = INK) -> Rect:
        row, surface = self._row(ROW), self._app.chrome
        surface.canvas.text(surface.shortened(label, 164, 12), row.x, row.center.y, anchor="left", size=12, color=DIM)
        surface.canvas.text(value, row.right, row.center.y, anchor="right", size=12, color=color)
        return row

    def _row(self, height: float) -> Rect:
        row = self._next._replace(height=height)
        self._next = self._next.moved(0, height)
        return row


def _milliseconds(samples: Sequence[float]) -> str:
    return f"{1000 * statistics.median(samples):.1f}" if samples else "–"
