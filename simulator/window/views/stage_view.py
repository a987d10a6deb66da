"""Draws the stage: the device with its screen, the fingers on it, and the prompts over it."""

from __future__ import annotations

import math
from functools import partial

from engine.frame.passes import Texture
from engine.geometry.vectors import Rect, Vec
from simulator.window.input.commands import Perform
from simulator.window.input.controls import Markers
from simulator.window.input.pose import angle_of
from simulator.window.views.bezel import TABLET_WIDTH, bezel_image
from simulator.window.views.immediate_ui import ACCENT, BAR, DIM, INK, LINE, RAISED, WARN, ImmediateUI
from simulator.window.views.window_state import SeekProgress, WindowState

DOT = 17  # the radius of a finger
FOLD_BANDS = 10


def draw_stage(ui: ImmediateUI, state: WindowState, screen: Texture, size: tuple[int, int], perform: Perform) -> None:
    """`screen` holds the pixels of the device's screen, and is `size` large."""
    layout = state.layout
    with ui.canvas.clip(layout.stage):
        x, y = layout.origin
        with ui.canvas.transform(x + state.shake_offset, y, rotation=layout.angle, scale=layout.zoom):
            # A square screen goes on top, so that the body's soft edge does not blur its outer pixels.
            if not layout.bezel.covers_screen:
                _draw_body(ui, state, perform)
            _draw_screen(ui, state, screen, size)
            if layout.bezel.covers_screen:
                _draw_body(ui, state, perform)
        if state.markers:
            _draw_fingers(ui, state, state.markers)
        if state.tilt is not None and (state.tilt or state.record.held != state.record.upright):
            _draw_level(ui, state.tilt, layout.stage)
        if state.status.seek:
            _draw_progress(ui, state.status.seek, layout.stage, perform)
        elif not state.record.error and "teach" not in state.active:
            _draw_prompt(ui, state)


def _draw_body(ui: ImmediateUI, state: WindowState, perform: Perform) -> None:
    bezel = state.layout.bezel
    image, pieces = bezel_image(bezel, state.resting_zoom * state.layout.ratio)
    for source, place in pieces:
        ui.image(image, source, place)
    ui.area("sleep button", bezel.sleep_button.inset(-4), partial(perform, "lock"))
    if bezel.hinge:
        ui.area(
            "hinge", Rect(bezel.hinge.x - 4, bezel.hinge.y - 12, 16, bezel.hinge.height + 24), partial(perform, "fold")
        )
    home = bezel.home_button
    if home:
        ui.area("home button", home, partial(perform, "home"))
        if ui.pressed == "home button":
            ui.canvas.circle(home.center, home.width / 2 - 1, "black", alpha=0.45)


def _draw_screen(ui: ImmediateUI, state: WindowState, screen: Texture, size: tuple[int, int]) -> None:
    layout = state.layout
    canvas = ui.canvas
    area = Rect.around((0, 0), *state.screen.viewport.size)
    magnified = layout.zoom * layout.ratio * area.width / size[0]
    is_whole = layout.angle % 90 == 0 and abs(magnified - round(magnified)) < 1e-3
    with canvas.transform(*layout.bezel.panel.center, rotation=-angle_of(state.screen.orientation)):
        ui.image(screen, (0, 0, *size), area, smooth=not is_whole)
        if state.record.profile.home_indicator:
            share = 0.36 if area.width < TABLET_WIDTH else 0.26
            indicator = Rect.around((0, area.bottom - 10.5), area.width * share, 5)
            canvas.rect(indicator.inset(-0.75), "black", radius=3.25, alpha=0.35)  # so that it shows on white too
            canvas.rect(indicator, "white", radius=2.5, alpha=0.85)
    if state.record.mapping.fold:
        _draw_fold(ui, layout.bezel.panel, state.record.mapping.fold_width)
    if state.record.held == "face_down":
        canvas.rect(layout.bezel.panel, "black", alpha=0.6)


def _draw_fold(ui: ImmediateUI, panel: Rect, width: float) -> None:
    """A shadow that deepens towards the crease, between two lines at the edges of `device.fold`."""
    for band in range(FOLD_BANDS):
        strip = Rect.around(panel.center, panel.width, width * (1 - band / FOLD_BANDS))
        ui.canvas.rect(strip, "black", alpha=0.08)
    for side in (-1, 1):
        edge = Rect.around(panel.center + Vec(0, side * width / 2), panel.width, 1)
        ui.canvas.rect(edge, "white", alpha=0.3)


def _draw_fingers(ui: ImmediateUI, state: WindowState, markers: Markers) -> None:
    canvas = ui.canvas
    to_window = state.layout.to_window
    for key, point in markers.keys.items():
        canvas.circle(to_window(point), DOT, "black", alpha=0.25)
        canvas.circle(to_window(point), DOT, "white", outline=1, alpha=0.5)
        canvas.text(key[:5].title(), *to_window(point), anchor="center", size=10, bold=True, alpha=0.85)
    for point in markers.hovering:
        _dot(ui, to_window(point), "white", 0)
    if markers.pivot is not None:
        canvas.circle(to_window(markers.pivot), 3, "white", alpha=0.7)
    for finger, point in state.record.fingers.items():
        _dot(ui, to_window(point), ACCENT if finger in markers.pinned else "white", 0.5)
        if finger in markers.pinned:
            _pill(ui, "pinned · click to lift", to_window(point) + Vec(0, DOT + 14), 11)


def _dot(ui: ImmediateUI, point: Vec, color: str, alpha: float) -> None:
    """With a dark edge, so that it shows on a white game too."""
    ui.canvas.circle(point, DOT, color, alpha=alpha)
    ui.canvas.circle(point, DOT, "white", outline=1.5, alpha=0.5 + alpha)
    ui.canvas.circle(point, DOT + 1, "black", outline=1, alpha=0.25 + alpha / 2)


def _draw_level(ui: ImmediateUI, tilt: Vec, stage: Rect) -> None:
    """A spirit level, which shows the tilt."""
    center = Vec(stage.x + 44, stage.bottom - 44)
    ui.canvas.circle(center, 28, BAR)
    for radius in (28, 9):
        ui.canvas.circle(center, radius, LINE, outline=1)
    ui.canvas.circle(center + tilt.limited(1) * 20, 6, ACCENT)


def _draw_progress(ui: ImmediateUI, seek: SeekProgress, stage: Rect, perform: Perform) -> None:
    canvas = ui.canvas
    left = seek.seconds_left
    center = Vec(round(stage.center.x), round(stage.center.y))
    size = (220, 58) if left is None else (320, 102)
    card = Rect.around(center, *size)
    ui.card(card, 10, alpha=0.96)
    canvas.text(f"Catching up… {seek.fraction:.0%}", card.x + 16, card.y + 12, size=13, color=INK)
    for fraction, color in ((1, LINE), (seek.fraction, ACCENT)):
        canvas.rect((card.x + 16, card.y + 38, round((card.width - 32) * fraction), 5), color, radius=2.5)
    if left is not None:
        minutes, seconds = divmod(math.ceil(left), 60)
        canvas.text(
            f"{minutes}:{seconds:02} left", card.right - 16, card.y + 12, anchor="top_right", size=13, color=DIM
        )
        button = Rect(card.x + 16, card.y + 58, card.width - 32, 30)
        is_hovered = ui.area("restart", button, partial(perform, "restart"))
        canvas.rect(button, LINE if is_hovered else RAISED, radius=6)
        label = f"Enter: restart at {ui.shortened(seek.restart_at, 90, 12)}, keeping storage"
        canvas.text(label, rect=button, align="center", size=12, color=INK)


def _draw_prompt(ui: ImmediateUI, state: WindowState) -> None:
    status = state.status
    stage = state.layout.stage
    point = Vec(stage.center.x, stage.bottom - 22)
    if status.replaying:
        ending = "The recording ends here. " if status.position == status.span[1] else ""
        _pill(ui, f"{ending}Touch the screen to take over", point, 12, DIM)
    elif status.rewound:
        _pill(ui, "Play or touch to continue from here. Later input is dropped", point, 12, WARN)


def _pill(ui: ImmediateUI, text: str, center: Vec, size: float, color: str = INK) -> None:
    width = round(ui.canvas.measure(text, size=size).x) + 18
    pill = Rect(round(center.x - width / 2), round(center.y - size), width, 2 * size)
    ui.canvas.rect(pill, BAR, radius=size, alpha=0.92)
    ui.canvas.text(text, rect=pill, align="center", size=size, color=color)
