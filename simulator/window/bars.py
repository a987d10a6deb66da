"""The toolbar above the stage, and the timeline below it."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from engine.events import FRAME_RATE
from engine.geometry import Rect
from simulator.window.commands import COMMANDS
from simulator.window.surface import ACCENT, BAD, BAR, DIM, GOOD, INK, LINE, RAISED, WARN

if TYPE_CHECKING:
    from simulator.window.app import App

BUTTON, GAP = 30, 11
_LEFT = (("rotate_left", "rotate_right", "face_up", "shake"), ("home", "lock", "call", "memory"))
_RIGHT = (("teach", "screenshot", "save", "reload"), ("inspector", "help"))
_ICONS = {"face_up": "flat", "screenshot": "camera"}


def draw_toolbar(app: App, bar: Rect) -> None:
    app.chrome.area("toolbar", bar)
    app.chrome.canvas.rect(bar, BAR)
    left_end = _buttons(app, _LEFT, 8, bar)
    right_start = bar.right - 8 - BUTTON * sum(map(len, _RIGHT)) - GAP * (len(_RIGHT) - 1)
    _buttons(app, _RIGHT, round(right_start), bar)
    if (room := right_start - left_end - 16) > 90:
        caption = app.chrome.shortened(f"{app.profile.name} · {app.moment.held.replace('_', ' ')}", room, 12)
        app.chrome.canvas.text(caption, (left_end + right_start) / 2, bar.center.y, anchor="center", size=12, color=DIM)


def draw_timeline(app: App, bar: Rect) -> None:
    surface, canvas, machine, middle = app.chrome, app.chrome.canvas, app.machine, bar.center.y
    surface.area("bar", bar)
    canvas.rect(bar, BAR)
    x = _buttons(app, (("back", "pause", "forward"),), 8, bar)
    word, color = status(app)
    canvas.circle((x + 12, middle), 4, color)
    canvas.text(word, x + 22, middle, anchor="left", size=12, color=INK)

    speed = Rect(round(bar.right) - 52, bar.y + 6, 44, bar.height - 12)
    if surface.area("speed", speed, partial(app.change_speed, 1, wrap=True), tip="Speed    [  ]"):
        canvas.rect(speed, RAISED, radius=6)
    canvas.text(f"{app.speed:g}×", rect=speed, align="center", size=12, color=DIM if app.speed == 1 else ACCENT)
    canvas.text(time_label(app), speed.x - 6, middle, anchor="right", size=12, color=DIM)

    first, last = machine.span
    track = Rect(x + 96, bar.y + 4, max(speed.x - 104 - x - 96, 20), bar.height - 8)
    fraction = (machine.position - first) / (last - first) if last > first else 1
    surface.slider("timeline", track, fraction, lambda at: machine.go_to(round(first + at * (last - first))), color)


def status(app: App) -> tuple[str, str]:
    machine = app.machine
    if app.moment.error:
        return "Stopped", BAD
    if machine.replaying:
        return "Replay", ACCENT
    if machine.cursor is not None:
        return "Rewound", WARN
    return ("Paused", WARN) if machine.paused else ("Recording", GOOD)


def time_label(app: App) -> str:
    """The frame's number shows only when it stands still, so that an idle window redraws but once a second."""
    machine = app.machine
    minutes, seconds = divmod(machine.position // FRAME_RATE, 60)
    return f"{minutes}:{seconds:02}" + f" · #{machine.position}" * (machine.paused or machine.error is not None)


def draw_tip(app: App, window: Rect) -> None:
    area, canvas = app.chrome.hovered, app.chrome.canvas
    if area is None or not area.tip or app.chrome.pressed:
        return
    width = round(canvas.measure(area.tip, size=12).x) + 18
    x = round(min(max(area.rect.center.x - width / 2, 6), window.right - width - 6))
    card = Rect(x, area.rect.bottom + 9 if area.rect.y < window.center.y else area.rect.y - 33, width, 24)
    canvas.rect(card, "#0d0f13", radius=6)
    canvas.rect(card, LINE, radius=6, outline=1)
    canvas.text(area.tip, rect=card, align="center", size=12, color=INK)


def _buttons(app: App, groups: tuple[tuple[str, ...], ...], x: float, bar: Rect) -> float:
    """Returns where they end."""
    is_on = {
        "inspector": app.inspector.open, "help": app.key_list_open, "teach": app.lesson is not None,
        "face_up": app.moment.held == "face_up", "lock": app.moment.state == "lock", "call": app.moment.state == "call",
    }  # fmt: skip
    for index, group in enumerate(groups):
        if index:
            app.chrome.canvas.rect((x + GAP // 2, bar.y + 12, 1, bar.height - 24), LINE)
            x += GAP
        for name in group:
            command, rect = COMMANDS[name], Rect(x, bar.center.y - 14, BUTTON, 28)
            icon = "play" if name == "pause" and app.machine.paused else _ICONS.get(name, name)
            tip = f"{command.title}    {command.key_label(app.keys)}"
            app.chrome.icon_button(name, icon, rect, partial(app.perform, command), tip, is_on.get(name, False))
            x += BUTTON
    return x
