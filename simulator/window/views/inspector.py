"""The inspector: the layer stack, the clock, what a frame costs, texture memory and the sensors."""

from __future__ import annotations

import math
import statistics
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial

from engine.errors import plural
from engine.events import DT, Event
from engine.geometry.vectors import Rect, Vec
from engine.input.sensors import SENSORS, SensorField
from simulator.device.network.connection import Connection
from simulator.device.services.clock import DAY, HOUR
from simulator.device.services.texture_rules import size_in_words
from simulator.render.stats import HEAT_COLORS, FrameStats, frame_stats
from simulator.replay.history import FrameRecord
from simulator.replay.timeline import Timeline
from simulator.tools.profiler.layer_shares import LayerShares
from simulator.window.input.commands import DeviceCommands, Perform
from simulator.window.views.immediate_ui import ACCENT, BAD, BAR, DIM, FAINT, GOOD, INK, LINE, RAISED, WARN, ImmediateUI
from simulator.window.views.window_state import WindowState

PAD = 14
ROW = 22
SAMPLES = 61
MAX_LAYERS = 8
MAX_TIMED_LAYERS = 4
MAX_REQUESTS = 5
SLOW_NETWORK_SECONDS = 3
SCROLL_POINTS = 30  # for a notch of the wheel
REFRESH_SECONDS = 0.25
FLAGS = (Event.TOUCH, Event.GESTURE, Event.SENSOR, Event.KEYBOARD, Event.UPDATE, Event.RENDER)


class Inspector:
    """The panel beside the stage, drawn on `ui` as a column of rows."""

    def __init__(
        self, ui: ImmediateUI, timeline: Timeline, device: DeviceCommands, perform: Perform, connection: Connection
    ) -> None:
        self.step_seconds: deque[float] = deque(maxlen=SAMPLES)
        self.draw_seconds: deque[float] = deque(maxlen=SAMPLES)
        self._ui = ui
        self._timeline = timeline
        self._device = device
        self._perform = perform
        self._connection = connection
        self._scrolled = 0.0
        self._height = 0.0
        self._next = Rect(0, 0, 0, 0)
        self._stats: tuple[object, FrameStats] | None = None  # with the frame that they are of
        self._measured_at = 0.0
        self._shares = LayerShares()

    def splitting_step(self, *, is_shown: bool) -> AbstractContextManager[bool]:
        """Around a step, to split its time by layer. Gives whether that slowed it. Unless shown, it does nothing."""
        return self._shares.measuring() if is_shown else nullcontext(False)

    def draw(self, state: WindowState) -> None:
        """Draw the panel, for the frame in view."""
        canvas = self._ui.canvas
        panel = state.layout.inspector
        self._ui.area("inspector panel", panel, scroll=self._scroll)
        canvas.rect(panel, "#1f232b")
        self._scrolled = min(max(self._scrolled, 0), max(self._height - panel.height, 0))
        top = panel.y - round(self._scrolled)
        self._next = Rect(round(panel.x) + PAD, top, panel.width - 2 * PAD, 0)
        with canvas.clip(panel):
            self._layers(state.record.layers[::-1])
            self._clock(state)
            self._network(state.record.frame)
            self._timing()
            self._cost(state)
            self._textures(state)
            self._sensors(state.record)
        self._height = self._next.y - top + PAD
        shown = panel.height / self._height
        if shown < 1:
            canvas.rect((panel.right - 5, panel.y + self._scrolled * shown, 3, panel.height * shown), LINE, radius=1.5)

    def _scroll(self, notches: float) -> None:
        self._scrolled -= notches * SCROLL_POINTS

    def _layers(self, layers: Sequence[tuple[str, int]]) -> None:
        ui = self._ui
        canvas = self._ui.canvas
        self._heading("Layers", "what each blocks")
        passing = int(Event.ALL)
        for index, (name, blocks) in enumerate(layers[:MAX_LAYERS]):
            row = self._row(26).inset(0, 1)
            canvas.rect(row, RAISED, radius=5)
            name = ui.shortened(name, row.width - 126, 13)
            canvas.text(
                name, row.x + 8, row.center.y, anchor="left", size=13, color=INK if passing & Event.TOUCH else DIM
            )
            for place, flag in enumerate(FLAGS):
                chip = Rect(row.right - 4 - 18 * (len(FLAGS) - place), row.y + 4, 17, 16)
                self._chip(index, flag, chip, gets=bool(passing & flag), blocks=bool(blocks & flag))
            passing &= ~blocks
        if not layers:
            self._figure("The stack is empty", "")
        elif len(layers) > MAX_LAYERS:
            self._figure(f"and {len(layers) - MAX_LAYERS} below", "")

    def _chip(self, layer: int, flag: Event, chip: Rect, *, gets: bool, blocks: bool) -> None:
        """Whether a layer gets one kind of event, and whether it blocks it."""
        canvas = self._ui.canvas
        word = str(flag.name)
        tip = f"Gets {word}" if gets else f"Cut off from {word}"
        ink = INK if gets else FAINT
        if blocks:
            tip += ", and blocks it"
            ink = BAR
            canvas.rect(chip, ACCENT, radius=4, alpha=1 if gets else 0.45)
        self._ui.area((layer, word), chip, tip=tip)
        canvas.text(word[0], rect=chip, align="center", size=11, bold=True, color=ink)

    def _clock(self, state: WindowState) -> None:
        ui = self._ui
        now = self._timeline.session.device.clock.peek()
        is_known = not (state.status.rewound or state.status.seek)  # the session is at another frame
        self._heading("Clock", f"{now:%a} {now.day} {now:%b %Y, %H:%M:%S %Z}" if is_known else "")
        row = self._row(ROW + 4).inset(0, 2)
        width = (row.width - 6) // 2
        for place, (label, seconds) in enumerate((("Skip an hour", HOUR), ("Skip a day", DAY))):
            button = Rect(row.x + place * (width + 6), row.y, width, row.height)
            is_hovered = ui.area(label, button, partial(self._timeline.send, "skip_time", seconds=seconds))
            ui.canvas.rect(button, LINE if is_hovered else RAISED, radius=5)
            ui.canvas.text(label, rect=button, align="center", size=12, color=INK)

    def _network(self, frame: int) -> None:
        """Only a game that uses the network gets these rows."""
        network = self._timeline.session.device.network
        if not network.is_used:
            return
        self._heading("Network", "latest request first")
        made = [exchange for exchange in network.exchanges if exchange.made_at <= frame]
        for exchange in reversed(made[-MAX_REQUESTS:]):
            request = exchange.request
            response = exchange.response
            path = request.url.split("/", 3)[3:]
            label = f"{request.method} /{''.join(path)}"
            tip = request.url
            if response is None or exchange.replied_at > frame:
                row = self._figure(label, "waiting" if exchange.fetch or response else "dropped", WARN)
            else:
                outcome = f"{response.status or 'failed'}, {(exchange.replied_at - exchange.made_at) * DT:.1f} s"
                row = self._figure(label, outcome, GOOD if response.ok else BAD)
                tip = response.error or tip
            self._ui.area(("request", exchange.number), row, tip=self._ui.shortened(tip, 360, 12))
        is_slow = bool(self._connection.delay)
        self._ui.switch("slow network", self._figure("Slow network", ""), is_slow, self._toggle_slow_network)
        toggle = partial(self._timeline.send, "set_online", online=not network.is_online)
        self._ui.switch("no network", self._figure("No network", ""), not network.is_online, toggle)

    def _toggle_slow_network(self) -> None:
        self._connection.delay = 0 if self._connection.delay else SLOW_NETWORK_SECONDS

    def _timing(self) -> None:
        canvas = self._ui.canvas
        self._heading("Time", "on this computer")
        graph = self._row(34).inset(0, 2)
        canvas.rect(graph, BAR, radius=3)
        for index, seconds in enumerate(self.step_seconds):
            height = math.ceil(min(seconds / DT, 1) * graph.height)
            canvas.rect((graph.x + 4 * index, graph.bottom - height, 3, height), GOOD if seconds < DT else BAD)
        self._figure("Game's step", f"{_milliseconds(self.step_seconds)} of {DT * 1000:.1f} ms")
        self._layer_times()
        self._figure("Window's drawing", f"{_milliseconds(self.draw_seconds)} ms")

    def _layer_times(self) -> None:
        """A row for each layer of the stack, so that the rows below keep their places while the figures change."""
        canvas = self._ui.canvas
        shares = self._shares.shares()
        step = 1000 * statistics.median(self.step_seconds) if self.step_seconds else 0
        names = list(dict.fromkeys(self._timeline.session.device.layer_names[::-1]))
        costliest = sorted(names, key=lambda name: -shares.get(name, 0))[:MAX_TIMED_LAYERS]
        for name in [*sorted(costliest, key=names.index), ""]:
            share = shares.get(name, 0)
            figure = f"{share * step:.1f} ms, {share:.0%}" if shares else "–"
            row = self._row(16)
            label = self._ui.shortened(name or "the engine", 140, 11)
            canvas.text(label, row.x + 12, row.center.y, anchor="left", size=11, color=DIM)
            canvas.text(figure, row.right, row.center.y, anchor="right", size=11, color=DIM)

    def _cost(self, state: WindowState) -> None:
        profile = state.record.profile
        frame = state.record.display_list
        now = time.perf_counter()
        is_due = state.status.stopped or now - self._measured_at >= REFRESH_SECONDS
        if self._stats is None or (frame is not self._stats[0] and is_due):
            self._stats = (frame, frame_stats(frame))
            self._measured_at = now
        stats = self._stats[1]
        self._heading("Frame", "against estimated budgets")
        self._figure(
            f"Draw calls, for {plural(stats.quads, 'quad')}", f"{stats.draw_calls} of {profile.draw_call_budget}"
        )
        self._gauge(stats.draw_calls / profile.draw_call_budget)
        self._figure("Overdraw, in screens", f"{stats.overdraw:.1f} of {profile.overdraw_budget:g}")
        self._gauge(stats.overdraw / profile.overdraw_budget)
        self._overlay_switch("heat_map", "Show overdraw heat map", state)
        if "heat_map" in state.active:
            row = self._row(20).inset(0, 2)
            width = row.width // len(HEAT_COLORS)
            for count, color in enumerate(HEAT_COLORS):
                cell = Rect(row.x + count * width, row.y, width - 1, row.height)
                self._ui.canvas.rect(cell, color, radius=3)
                label = f"{count}+" if count == len(HEAT_COLORS) - 1 else f"{count}×"
                self._ui.canvas.text(label, rect=cell, align="center", size=11, color=BAR if sum(color) > 320 else INK)

    def _textures(self, state: WindowState) -> None:
        memory = self._timeline.session.device.textures
        used = state.record.texture_bytes
        self._heading("Textures", f"{size_in_words(used)} of {size_in_words(memory.budget)}")
        self._gauge(used / max(memory.budget, 1))
        if not state.status.rewound:
            # One that costs nothing was refused, and matters most.
            for image, cost in sorted(memory.costs.items(), key=lambda item: -(item[1] or math.inf))[:3]:
                self._figure(image.name, size_in_words(cost) if cost else "drawn white", DIM if cost else BAD)
        self._overlay_switch("maps", "Show collision maps", state)

    def _sensors(self, record: FrameRecord) -> None:
        sensors = self._timeline.session.device.sensors
        self._heading("Sensors", "")
        if sensors.has("accelerometer"):
            self._figure("Gravity", "  ".join(f"{pull:+.2f}" for pull in record.gravity))
            for axis, label in enumerate(("Tilt across", "Tilt along")):
                self._slider(label, SensorField(-1, 1, 0), self._device.tilt.rest[axis], partial(self._rest_tilt, axis))
        for sensor, values in sensors.values.items():
            for name, field in SENSORS[sensor].fields.items():
                if len(name) == 1:
                    label = f"{sensor} {name}"
                elif len(values) > 1:
                    label = name
                else:
                    label = sensor
                change = partial(self._device.sense, sensor, name)
                if isinstance(field.default, bool):
                    row = self._figure(f"{sensor.capitalize()}: {name}", "")
                    self._ui.switch(sensor, row, bool(values[name]), partial(change, not values[name]))
                else:
                    self._slider(label.capitalize(), field, values[name], change)
        missing = [name for name in ("accelerometer", *SENSORS, "camera") if not sensors.has(name)]
        if missing:
            text = f"Not on the {record.profile.name}: {', '.join(missing)}"
            height = self._ui.canvas.measure(text, size=11, width=self._next.width).y
            self._ui.canvas.text(text, rect=self._row(round(height) + 6).moved(0, 6), size=11, color=FAINT)

    def _rest_tilt(self, axis: int, value: float) -> None:
        tilt = self._device.tilt
        tilt.rest = Vec(tilt.rest.x, value) if axis else Vec(value, tilt.rest.y)
        self._timeline.take_over()

    def _slider(self, label: str, field: SensorField, value: float, change: Callable[[float], None]) -> None:
        span = field.high - field.low
        digits = max(2 - math.floor(math.log10(span)), 0)
        row = self._figure(label, f"{value:.{digits}f}")

        def slide(fraction: float) -> None:
            wanted = field.low + span * fraction
            change(field.default if abs(wanted - field.default) < span / 40 else round(wanted, digits))

        self._ui.slider(label, Rect(row.x + 88, row.y, row.width - 136, ROW), (value - field.low) / span, slide)

    def _gauge(self, fraction: float) -> None:
        gauge = self._row(12).inset(0, 3)
        canvas = self._ui.canvas
        canvas.rect(gauge, LINE, radius=3)
        if fraction < 0.8:
            color = GOOD
        elif fraction <= 1:
            color = WARN
        else:
            color = BAD
        canvas.rect(gauge._replace(width=math.ceil(gauge.width * min(fraction, 1))), color, radius=3)

    def _overlay_switch(self, name: str, label: str, state: WindowState) -> None:
        self._ui.switch(name, self._figure(label, ""), name in state.active, partial(self._perform, name))

    def _heading(self, title: str, remark: str) -> None:
        row = self._row(34)
        canvas = self._ui.canvas
        canvas.text(title.upper(), row.x, row.y + 15, size=11, bold=True, color=ACCENT)
        canvas.text(remark, row.right, row.y + 15, anchor="top_right", size=11, color=DIM)

    def _figure(self, label: str, value: str, color: str = INK) -> Rect:
        row = self._row(ROW)
        ui = self._ui
        ui.canvas.text(ui.shortened(label, 164, 12), row.x, row.center.y, anchor="left", size=12, color=DIM)
        ui.canvas.text(value, row.right, row.center.y, anchor="right", size=12, color=color)
        return row

    def _row(self, height: float) -> Rect:
        row = self._next._replace(height=height)
        self._next = self._next.moved(0, height)
        return row


def _milliseconds(samples: Sequence[float]) -> str:
    return f"{1000 * statistics.median(samples):.1f}" if samples else "–"
