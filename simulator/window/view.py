"""The window as display lists: first what is on the phone's glass, then everything around it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine.errors import PocketsimError
from engine.geometry import Rect, Vec
from engine.graphics.collision_overlay import collision_overlay
from engine.graphics.display_list import DisplayList, Texture
from simulator.window import bars
from simulator.window.bezel import bezel_for, sleep_button
from simulator.window.commands import COMMANDS
from simulator.window.key_list import draw_key_list
from simulator.window.layout import Layout
from simulator.window.posture import angle_of
from simulator.window.screens import draw_error
from simulator.window.surface import ACCENT, BAR, DIM, INK, LINE, STAGE, WARN

if TYPE_CHECKING:
    from simulator.window.app import App

DOT = 17  # the radius of a finger


def glass_picture(app: App) -> DisplayList:
    """Upright in `app.glass_orientation`."""
    moment = app.moment
    if app.shows_game:
        try:
            return collision_overlay(moment.picture) if app.shows_maps else moment.picture
        except PocketsimError as error:
            app.shows_maps = False
            app.warn(str(error))
            return moment.picture
    screen = app.panel.viewport(app.glass_orientation)
    app.glass.begin(screen.size, app.resting_zoom * app.ratio)
    if app.lesson:
        app.lesson.draw(app.glass, screen, app.attempt)
    elif moment.error:
        advice = "Fix it and save, and play goes on from here. " * (app.machine.session.app.file is not None)
        draw_error(app.glass, screen, moment.error, f"{advice}Drag the timeline to look back.")
    else:
        app.screens.draw(screen, moment, app.title)
    return app.glass.finish()


def window_picture(app: App, glass: Texture, glass_size: tuple[int, int]) -> DisplayList:
    """`glass` holds the pixels of `glass_picture`."""
    layout, window = app.layout, Rect(0, 0, *app.size)
    canvas = app.chrome.begin(app.size, app.ratio)
    with canvas.clip(layout.stage):
        _draw_phone(app, layout, glass, glass_size)
        _draw_fingers(app, layout)
        _draw_level(app, layout.stage)
        _draw_prompt(app, layout.stage)
    if app.inspector.open:
        app.inspector.draw(layout.inspector)
    bars.draw_toolbar(app, layout.toolbar)
    bars.draw_timeline(app, layout.timeline)
    app.notices.draw(app.chrome, layout.stage)
    if app.key_list_open:
        draw_key_list(app, window)
    bars.draw_tip(app, window)
    return app.chrome.finish(STAGE)


def _draw_phone(app: App, layout: Layout, glass: Texture, glass_size: tuple[int, int]) -> None:
    surface, canvas, case = app.chrome, app.chrome.canvas, app.case
    pixels = layout.zoom * layout.ratio
    with canvas.transform(
        layout.origin.x + app.motion.shudder, layout.origin.y, rotation=layout.angle, scale=layout.zoom
    ):
        bezel, pieces = bezel_for(case, app.resting_zoom * layout.ratio)
        for source, place in pieces:
            surface.picture(bezel, source, place)
        surface.area("home button", case.home, lambda: app.perform(COMMANDS["home"]))
        surface.area("sleep button", sleep_button(case).inset(-4), lambda: app.perform(COMMANDS["lock"]))
        if surface.pressed == "home button":
            canvas.circle(case.home.center, case.home.width / 2 - 1, "black", alpha=0.45)
        viewport = app.panel.viewport(app.glass_orientation)
        magnified = pixels * viewport.width / glass_size[0]
        is_whole = layout.angle % 90 == 0 and abs(magnified - round(magnified)) < 1e-3
        with canvas.transform(*case.panel.center, rotation=-angle_of(app.glass_orientation)):
            surface.picture(glass, (0, 0, *glass_size), Rect.around((0, 0), *viewport.size), smooth=not is_whole)
        if app.moment.held == "face_down":
            canvas.rect(case.panel, "black", alpha=0.6)


def _draw_fingers(app: App, layout: Layout) -> None:
    if not app.shows_game:
        return
    canvas = app.chrome.canvas
    for key, raw in app.key_points().items():
        point = layout.to_window(raw)
        canvas.circle(point, DOT, "black", alpha=0.25)
        canvas.circle(point, DOT, "white", outline=1, alpha=0.5)
        canvas.text(key[:5].title(), *point, anchor="center", size=10, bold=True, alpha=0.85)
    if (first := app.controls.hovering) is not None:
        _dot(app, layout.to_window(first), "white", 0)
        if app.controls.pairing:
            _dot(app, layout.to_window(app.fingers.mirror(first)), "white", 0)
            canvas.circle(layout.to_window(app.fingers.pivot), 3, "white", alpha=0.7)
    for finger, raw in app.moment.fingers.items():
        point, is_pinned = layout.to_window(raw), finger in app.fingers.pinned
        _dot(app, point, ACCENT if is_pinned else "white", 0.5)
        if is_pinned:
            _pill(app, "pinned · click to lift", point + Vec(0, DOT + 14), 11)


def _dot(app: App, point: Vec, color: str, alpha: float) -> None:
    """With a dark edge, so that it shows on a white game too."""
    canvas = app.chrome.canvas
    canvas.circle(point, DOT, color, alpha=alpha)
    canvas.circle(point, DOT, "white", outline=1.5, alpha=0.5 + alpha)
    canvas.circle(point, DOT + 1, "black", outline=1, alpha=0.25 + alpha / 2)


def _draw_level(app: App, stage: Rect) -> None:
    """A ball in a dish, which shows the tilt."""
    tilt, canvas = app.phone.tilt.now, app.chrome.canvas
    if app.machine.live and (tilt or app.moment.held != app.moment.upright):
        center = Vec(stage.x + 44, stage.bottom - 44)
        canvas.circle(center, 28, BAR)
        for radius in (28, 9):
            canvas.circle(center, radius, LINE, outline=1)
        canvas.circle(center + tilt.limited(1) * 20, 6, ACCENT)


def _draw_prompt(app: App, stage: Rect) -> None:
    """What is going on, when that is not plain play."""
    machine, point = app.machine, Vec(stage.center.x, stage.bottom - 22)
    if machine.goal is not None:
        done = machine.head / max(machine.goal, 1)
        card = Rect.around(Vec(*map(round, stage.center)), 220, 58)
        app.chrome.canvas.rect(card, BAR, radius=10, alpha=0.94)
        app.chrome.canvas.text(f"Catching up… {done:.0%}", card.x + 16, card.y + 12, size=13, color=INK)
        for width, color in ((188, LINE), (round(188 * done), ACCENT)):
            app.chrome.canvas.rect((card.x + 16, card.y + 38, width, 5), color, radius=2.5)
    elif app.moment.error or app.lesson:
        return
    elif machine.replaying:
        ending = "The recording ends here. " * (machine.position == machine.span[1])
        _pill(app, f"{ending}Touch the screen to take over", point, 12, DIM)
    elif machine.cursor is not None:
        _pill(app, "Play or touch to go on from here. What came after is dropped", point, 12, WARN)


def _pill(app: App, text: str, center: Vec, size: float, color: str = INK) -> None:
    canvas = app.chrome.canvas
    width = round(canvas.measure(text, size=size).x) + 18
    pill = Rect(round(center.x - width / 2), round(center.y - size), width, 2 * size)
    canvas.rect(pill, BAR, radius=size, alpha=0.92)
    canvas.text(text, rect=pill, align="center", size=size, color=color)
