"""The window's CPU while a game stands still, and while it is paused or minimised, beside pyglet's own loop."""

from __future__ import annotations

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

from benchmarks.display import display
from benchmarks.harness import Row, Table, check

SETTLE = 1.0
SECONDS = 3.0
STATES = ("idle", "paused", "minimised")


def run() -> Iterator[Row | Table]:
    with display():
        ours, theirs = (_in_own_process(name) for name in ("ours", "pyglet"))
    check(ours["idle"]["frames"] > 0.9 * 60 * SECONDS, "the idle game kept stepping")
    check(ours["paused"]["frames"] == ours["minimised"]["frames"] == 0, "a paused or minimised game waited")
    check(theirs["idle"]["frames"] > 0, "pyglet drew")
    peer = "a pyglet window of that size with one label"
    yield Row("a second of a window whose game stands still (CPU)", peer, ours["idle"]["cpu"], theirs["idle"]["cpu"])
    lines = [[state, f"{ours[state]['cpu']:.1%}", f"{ours[state]['frames'] / SECONDS:.0f}"] for state in STATES]
    yield Table("window", [["window", "of one core", "steps a second"], *lines])


def _in_own_process(name: str) -> Any:
    return json.loads(subprocess.check_output([sys.executable, "-m", "benchmarks.window", name]))


def _measure(phases: dict[str, Callable[[], None]], frames: Callable[[], int], finish: Callable[[], None]) -> Any:
    """Schedule each phase on pyglet's clock. The result fills as its loop runs."""
    from pyglet import clock

    results: dict[str, dict[str, float]] = {}
    waiting = list(phases)

    def begin(_: float) -> None:
        if not waiting:
            return finish()
        phases[waiting[0]]()
        clock.schedule_once(
            lambda _: clock.schedule_once(end, SECONDS, time.process_time(), time.perf_counter(), frames()), SETTLE
        )

    def end(_: float, cpu: float, wall: float, frame: int) -> None:
        share = (time.process_time() - cpu) / (time.perf_counter() - wall)
        results[waiting.pop(0)] = {"cpu": share, "frames": frames() - frame}
        begin(0)

    clock.schedule_once(begin, SETTLE)
    return results


def _ours() -> Any:
    from engine import Canvas, Game, Layer
    from simulator.session.session import Session
    from simulator.window.app import App, Settings
    from simulator.window.platform.native import NativeWindow, open_window

    class Still(Layer):
        def on_render(self, canvas: Canvas) -> None:
            canvas.text("Tap to play", 100, 200)

    window = open_window()
    app = App(Session(Game(Still)), Settings(scale=1))
    native = NativeWindow(window, app)
    app.launch()

    def minimise() -> None:
        app.perform("pause")
        window.set_visible(False)  # with no window manager nothing can be minimised, but this too unmaps it
        native.on_hide()

    phases = dict(zip(STATES, (lambda: None, lambda: app.perform("pause"), minimise), strict=True))
    results = _measure(phases, lambda: app.timeline.head, app.quit)
    native.run()
    app.close()
    return results


def _pyglet() -> Any:
    import pyglet

    pyglet.options.debug_gl = False
    window = pyglet.window.Window(696, 772)
    label = pyglet.text.Label("Tap to play", x=100, y=200)
    draws: list[None] = []

    def on_draw() -> None:
        window.clear()
        label.draw()
        draws.append(None)

    window.push_handlers(on_draw)
    results = _measure({"idle": lambda: None}, draws.__len__, pyglet.app.exit)
    pyglet.app.run()
    return results


if __name__ == "__main__":
    print(json.dumps({"ours": _ours, "pyglet": _pyglet}[sys.argv[1]]()))
