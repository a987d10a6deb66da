"""The native window: its events and signals go to the `App`, and the app's frames go to OpenGL."""

from __future__ import annotations

import _thread
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import pyglet

from engine.errors import PocketsimError, PocketsimWarning
from engine.frame.display_list import DisplayList
from engine.geometry.vectors import Rect
from simulator.device.services.clock import WallClock
from simulator.render.gpu.gl import GLRenderer, Offscreen
from simulator.replay.playback import Playback
from simulator.session.session import Session
from simulator.window.app import App, Settings
from simulator.window.input.controllers import Controllers
from simulator.window.platform import macos
from simulator.window.views.immediate_ui import ImmediateUI
from simulator.window.views.popups import Notices
from simulator.window.views.stage import MIN_HEIGHT, MIN_WIDTH

DESKTOP_MARGIN = 90  # points of the monitor's height left for a title bar and a task bar

GRACE_SECONDS = 1.0  # after a signal, for the current frame to end by itself


class NoWindowError(PocketsimError):
    """There is no display, or its OpenGL is too old."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"Cannot open a window: {cause}. Add --headless to run with no window.")
        self.cause = cause


def show(source: Session | Playback, settings: Settings) -> int:
    """Launch the game in a window, and return the exit code once that is closed."""
    with ExitStack() as stack:
        window = open_window()
        stack.callback(window.close)
        app = App(source, settings, WallClock())
        stack.enter_context(warnings.catch_warnings())
        _show_warnings_in(app.notices)
        stack.enter_context(_quitting_on_signals(app.quit, lambda: app.timeline.in_game))  # after pyglet sets its own
        if sys.platform == "darwin":
            stack.enter_context(macos.closing_on_quit(partial(_close_and_exit, app)))
        native = NativeWindow(window, app)
        stack.callback(app.close)
        app.launch()
        if not app.finished:
            native.run()
    return app.exit_code


def _close_and_exit(app: App) -> None:
    """For when the system is about to end the process, with code 0."""
    app.close()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(app.exit_code)


def open_window() -> Any:
    """A hidden pyglet window with an OpenGL 3.3 context."""
    pyglet.options.shadow_window = False
    pyglet.options.debug_gl = False
    try:
        pyglet.display.get_display()
    except Exception as error:
        is_missing = type(error).__name__ == "NoSuchDisplayException"
        raise NoWindowError("there is no display" if is_missing else f"there is no display ({error})") from None
    try:
        config = pyglet.gl.Config(
            double_buffer=True,
            major_version=3,
            minor_version=3,
            forward_compatible=True,
            # Unless it is asked for 8 bits, a driver may give as few as 5.
            red_size=8,
            green_size=8,
            blue_size=8,
        )
        return pyglet.window.Window(resizable=True, visible=False, file_drops=True, config=config)
    except Exception as error:  # each platform and driver has its own kind
        reason = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise NoWindowError(f"it needs OpenGL 3.3, which this graphics driver does not give ({reason})") from None


def _show_warnings_in(notices: Notices) -> None:
    print_warning = warnings.showwarning

    def show_warning(message: Warning | str, category: type[Warning], *where: Any, **more: Any) -> None:
        print_warning(message, category, *where, **more)
        if issubclass(category, PocketsimWarning):
            notices.say(str(message), is_warning=True)

    warnings.showwarning = show_warning


class NativeWindow:
    """Runs an app in a pyglet window, and handles the window's own events."""

    def __init__(self, window: Any, app: App) -> None:
        # It loads pyglet's window module, which needs the options that `open_window` sets.
        from simulator.window.input.host_input import HostInput

        self._window = window
        self._app = app
        app.outside.copy = window.set_clipboard_text
        self._input = HostInput(app.controls, app.stage, self._wake)
        self._controllers = Controllers()
        self._has_focus = True
        self._screen = GLScreen()
        self._next_tick = 0.0
        self._flipped_size = 0.0, 0.0
        self._error: BaseException | None = None

    def appear(self) -> None:
        """Size the window for the desktop, and show it."""
        window = self._window
        unit = self._size_unit()
        self._app.stage.fit_device((window.screen.width / unit, window.screen.height / unit - DESKTOP_MARGIN))
        window.set_minimum_size(round(MIN_WIDTH * unit), round(MIN_HEIGHT * unit))
        self._take_wanted_size()
        window.set_caption(f"{self._app.screen.title} - pocketsim")
        window.set_visible(True)
        window.activate()
        window.push_handlers(self._input)
        window.push_handlers(self)
        window.draw = lambda _: None  # `_tick` draws, and only when something has changed
        self.on_resize()

    def run(self) -> None:
        """Run pyglet's loop until the app has finished."""
        self.appear()
        self._tick_after(0)
        try:
            pyglet.app.run(macos.loop_interval() if sys.platform == "darwin" else None)
        finally:
            pyglet.clock.unschedule(self._on_timer)
        if self._error:
            raise self._error

    def draw(self) -> None:
        """Draw the app into the back buffer."""
        app = self._app
        started = time.perf_counter()
        width = app.screen.mapping.viewport.width * app.stage.resting_zoom * app.stage.ratio
        texture = self._screen.render(app.draw_screen(), width)
        self._screen.renderer.draw(app.draw_window(texture, texture.size))
        app.inspector.draw_seconds.append(time.perf_counter() - started)

    def _on_timer(self, _: float) -> None:
        try:
            self._tick()
        except BaseException as error:  # on macOS and Windows this may be a ctypes callback, which would swallow it
            self._error = error
        if self._error or self._app.finished:
            pyglet.app.exit()

    def _tick(self) -> None:
        app = self._app
        self._input.flush()
        if app.finished:
            return
        self._read_controllers()
        wait = app.tick(time.perf_counter())
        self._take_wanted_size()
        if app.needs_redraw and not app.minimised:
            self._window.switch_to()
            self.draw()
            self._window.flip()
            if self._flipped_size != app.stage.size:  # a driver may resize its buffers only at a flip
                self._flipped_size = app.stage.size
                wait = 0
                app.invalidate()
        self._tick_after(wait)

    def _read_controllers(self) -> None:
        controllers = self._controllers
        if not controllers.is_started and self._app.timeline.session.device.keys.is_wanted():
            controllers.start()
        if controllers.is_started and self._has_focus:
            self._app.controls.set_pad(controllers.buttons, controllers.stick)

    def _tick_after(self, seconds: float) -> None:
        """Counted from the start of this pass of pyglet's loop. With no delay at all, that pass would never end."""
        self._next_tick = time.perf_counter() + seconds
        pyglet.clock.unschedule(self._on_timer)
        pyglet.clock.schedule_once(self._on_timer, max(seconds, 1e-4))

    def _wake(self) -> None:
        if self._next_tick - time.perf_counter() > 1 / 50:
            self._tick_after(1 / 120)

    def _size_unit(self) -> float:
        """pyglet sizes a window in points on macOS, and in pixels elsewhere."""
        return 1 if sys.platform == "darwin" else float(self._window.scale)

    def _take_wanted_size(self) -> None:
        stage = self._app.stage
        size = stage.wanted_size
        if size:
            stage.wanted_size = None
            self._window.set_size(*(round(side * self._size_unit()) for side in size))

    # pyglet's events

    def on_resize(self, *_: object) -> None:
        ratio = float(self._window.scale)
        width, height = self._window.get_framebuffer_size()
        self._app.stage.resize((max(width, 1) / ratio, max(height, 1) / ratio), ratio)
        self.on_expose()

    on_scale = on_resize

    def on_expose(self) -> None:
        self._app.invalidate()
        self._wake()

    def on_show(self) -> None:
        self._app.minimised = False
        self.on_expose()

    def on_hide(self) -> None:
        self._app.minimised = True
        self.on_deactivate()

    def on_activate(self) -> None:
        self._has_focus = True

    def on_deactivate(self) -> None:
        self._has_focus = False
        getattr(self._window, "pressed_keys", set()).clear()  # or X11 takes each one's next press for a repeat

    def on_close(self) -> bool:
        self._app.quit()
        self._wake()
        return True


class GLScreen:
    """Renders a frame at the device's pixels, and halves it until bilinear sampling skips none of them."""

    def __init__(self) -> None:
        self.renderer = GLRenderer()
        self._levels = [Offscreen(self.renderer)]
        self._ui = ImmediateUI()
        self._rendered: tuple[DisplayList, int] | None = None  # the frame, and how many times it was halved

    def render(self, frame: DisplayList, shown_width: float) -> Offscreen:
        """The texture of a frame that will be shown `shown_width` pixels wide."""
        reduction = int(frame.pixel_size[0] / max(shown_width, 16) - 0.01)
        halvings = max(reduction.bit_length() - 1, 0)
        if self._rendered != (frame, halvings):
            self._rendered = frame, halvings
            while len(self._levels) <= halvings:
                self._levels.append(Offscreen(self.renderer))
            self.renderer.draw(frame, self._levels[0])
            for level in range(halvings):
                self._halve(self._levels[level], self._levels[level + 1])
        return self._levels[halvings]

    def _halve(self, source: Offscreen, into: Offscreen) -> None:
        """An odd last row or column is dropped."""
        width = max(source.size[0] // 2, 1)
        height = max(source.size[1] // 2, 1)
        self._ui.begin((width, height), 1)
        self._ui.image(source, (0, 0, 2 * width, 2 * height), Rect(0, 0, width, height))
        self.renderer.draw(self._ui.finish(), into)


@contextmanager
def _quitting_on_signals(request_quit: Callable[[int], None], is_in_game: Callable[[], bool]) -> Iterator[None]:
    """Make Ctrl-C and SIGTERM close the window as its close button does, and interrupt a game that is stuck.

    `request_quit` gets the exit code. A second signal, or a frame that goes on, raises `KeyboardInterrupt`.
    """

    def interrupt_if_stuck() -> None:
        if is_in_game():
            _thread.interrupt_main()

    def handle(number: int, _: object) -> None:
        if timer.ident is not None:
            raise KeyboardInterrupt
        timer.start()
        request_quit(128 + number)

    timer = threading.Timer(GRACE_SECONDS, interrupt_if_stuck)
    is_main_thread = threading.current_thread() is threading.main_thread()  # no other may set a handler
    numbers = (signal.SIGINT, signal.SIGTERM) if is_main_thread else ()
    before = {number: signal.signal(number, handle) for number in numbers}
    try:
        yield
    finally:
        timer.cancel()
        for number, handler in before.items():
            signal.signal(number, handler)
