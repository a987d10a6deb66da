"""The toolbar above the stage, and the timeline below it."""

from __future__ import annotations

from functools import partial

from engine.events import FRAME_RATE
from engine.geometry.vectors import Rect
from simulator.window.input.commands import COMMANDS, Perform
from simulator.window.views.immediate_ui import ACCENT, BAD, BAR, DIM, GOOD, INK, LINE, RAISED, WARN, ImmediateUI
from simulator.window.views.window_state import TimelineStatus, WindowState

BUTTON = 30
GAP = 11
_LEFT = (("rotate_left", "rotate_right", "face_up", "shake"), ("home", "lock", "call", "memory"))
_RIGHT = (("teach", "screenshot", "save", "reload"), ("inspector", "help"))
_ICONS = {"face_up": "flat", "screenshot": "camera", "devices": "device"}


def draw_toolbar(ui: ImmediateUI, state: WindowState, perform: Perform) -> None:
    """Draw the buttons, and between them the device's name, which opens the device picker."""
    bar = state.layout.toolbar
    record = state.record
    ui.area("toolbar", bar)
    ui.canvas.rect(bar, BAR)
    left = _buttons(ui, state, perform, _LEFT, 8, bar)
    right = round(bar.right - 8 - BUTTON * sum(map(len, _RIGHT)) - GAP * (len(_RIGHT) - 1))
    _buttons(ui, state, perform, _RIGHT, right, bar)
    room = right - left - 56
    if room < 60:
        _buttons(ui, state, perform, (("devices",),), round((left + right - BUTTON) / 2), bar)
        return
    caption = ui.shortened(f"{record.profile.name} · {record.held.replace('_', ' ')}", room, 12)
    width = round(ui.canvas.measure(caption, size=12).x) + 36
    button = Rect(round((left + right - width) / 2), bar.center.y - 14, width, 28)
    is_hovered = ui.area("devices", button, click=partial(perform, "devices"), tip=_tip(state, "devices"))
    is_lit = is_hovered or "devices" in state.active
    if is_lit:
        ui.canvas.rect(button, RAISED, radius=6)
    ui.canvas.text(caption, button.x + 10, bar.center.y, anchor="left", size=12, color=INK if is_lit else DIM)
    ui.icon("chevron", (button.right - 14, bar.center.y), INK if is_lit else DIM, 16)


def draw_timeline(ui: ImmediateUI, state: WindowState, perform: Perform) -> None:
    """Draw the transport buttons, the status, the slider, the time and the speed."""
    bar = state.layout.timeline
    canvas = ui.canvas
    status = state.status
    middle = bar.center.y
    ui.area("bar", bar)
    canvas.rect(bar, BAR)
    x = _buttons(ui, state, perform, (("back", "pause", "forward"),), 8, bar)
    word, color = _status_word(state)
    canvas.circle((x + 12, middle), 4, color)
    canvas.text(word, x + 22, middle, anchor="left", size=12, color=INK)

    speed = Rect(round(bar.right) - 52, bar.y + 6, 44, bar.height - 12)
    if ui.area("speed", speed, partial(perform, "cycle_speed"), tip="Speed    [  ]"):
        canvas.rect(speed, RAISED, radius=6)
    canvas.text(f"{state.speed:g}×", rect=speed, align="center", size=12, color=DIM if state.speed == 1 else ACCENT)
    canvas.text(time_label(status), speed.x - 6, middle, anchor="right", size=12, color=DIM)

    first, last = status.span
    track = Rect(x + 96, bar.y + 4, max(speed.x - 104 - x - 96, 20), bar.height - 8)
    fraction = (status.position - first) / (last - first) if last > first else 1
    ui.slider("timeline", track, fraction, partial(perform, "scrub"), color)


def time_label(status: TimelineStatus) -> str:
    """The time, with the frame's number only when it stands still, so that an idle window redraws once a second."""
    minutes, seconds = divmod(status.position // FRAME_RATE, 60)
    return f"{minutes}:{seconds:02} · #{status.position}" if status.stopped else f"{minutes}:{seconds:02}"


def draw_tip(ui: ImmediateUI, window: Rect) -> None:
    """Draw the tooltip of the area under the pointer."""
    area = ui.hovered
    if area is None or not area.tip or ui.pressed:
        return
    width = round(ui.canvas.measure(area.tip, size=12).x) + 18
    x = round(min(max(area.rect.center.x - width / 2, 6), window.right - width - 6))
    y = area.rect.bottom + 9 if area.rect.y < window.center.y else area.rect.y - 33
    card = Rect(x, y, width, 24)
    ui.card(card, 6)
    ui.canvas.text(area.tip, rect=card, align="center", size=12, color=INK)


def _status_word(state: WindowState) -> tuple[str, str]:
    if state.record.error:
        return "Stopped", BAD
    if state.status.replaying:
        return "Replay", ACCENT
    if state.status.rewound:
        return "Rewound", WARN
    if state.status.paused:
        return "Paused", WARN
    return "Recording", GOOD


def _tip(state: WindowState, name: str) -> str:
    return f"{COMMANDS[name].title}    {COMMANDS[name].key_label(state.taken_keys)}"


def _buttons(
    ui: ImmediateUI, state: WindowState, perform: Perform, groups: tuple[tuple[str, ...], ...], x: float, bar: Rect
) -> float:
    """Returns where they end."""
    active = state.active | {state.record.held, state.record.state} - {"home"}
    for index, group in enumerate(groups):
        if index:
            ui.canvas.rect((x + GAP // 2, bar.y + 12, 1, bar.height - 24), LINE)
            x += GAP
        for name in group:
            icon = "play" if name == "pause" and state.status.paused else _ICONS.get(name, name)
            rect = Rect(x, bar.center.y - 14, BUTTON, 28)
            ui.icon_button(name, icon, rect, click=partial(perform, name), tip=_tip(state, name), on=name in active)
            x += BUTTON
    return x
