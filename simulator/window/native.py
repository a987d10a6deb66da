"""The native window: pyglet's events go to the `App`, and the app's pictures go to OpenGL."""

from __future__ import annotations

import sys
import time
import warnings
from typing import Any

from engine.errors import PocketsimError, PocketsimWarning
from engine.geometry import Vec
from engine.graphics.display_list import DisplayList
from simulator.driver.playback import Playback
from simulator.driver.session import Session
from simulator.window import view
from simulator.window.app import App, Settings
from simulator.window.layout import MIN_HEIGHT, MIN_WIDTH

DESKTOP_FURNITURE = 90  # points of the monitor's height left for a title bar and a task bar
_KEY_NAMES = {
    "return": "enter", "num_enter": "enter", "lshift": "shift", "rshift": "shift", "lalt": "alt", "ralt": "alt",
    "loption": "alt", "roption": "alt", "lmeta": "alt", "rmeta": "alt", "equal": "=", "minus": "-",
}  # fmt: skip


class NoWindowError(PocketsimError):
    """There is no display, or its OpenGL is too old."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"Cannot open a window: {cause}. Add --headless to run with no window.")
        self.cause = cause


def show(source: Session | Playback, settings: Settings) -> int:
    """Launch the game in a window, and return the exit code once that is closed."""
    window = open_window()
    try:
        app = App(source, settings)
        with warnings.catch_warnings():
            _show_warnings_in(app)
            native = NativeWindow(window, app)
            try:
                app.launch()
                if not app.finished:
                    native.run()
            finally:
                app.close()
        return app.exit_code
    finally:
        window.close()


def open_window() -> Any:
    import pyglet

    pyglet.options.shadow_window = pyglet.options.debug_gl = False
    try:
        pyglet.display.get_display()
    except Exception as error:
        is_missing = type(error).__name__ == "NoSuchDisplayException"
        raise NoWindowError("there is no display" if is_missing else f"there is no display ({error})") from None
    try:
        config = pyglet.gl.Config(double_buffer=True, major_version=3, minor_version=3, forward_compatible=True)
        return pyglet.window.Window(resizable=True, visible=False, file_drops=True, config=config)
    except Exception as error:  # each platform and driver has its own kind
        reason = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise NoWindowError(f"it needs OpenGL 3.3, which this graphics driver does not give ({reason})") from None


def _show_warnings_in(app: App) -> None:
    print_warning = warnings.showwarning

    def show_warning(message: Warning | str, category: type[Warning], *where: Any, **more: Any) -> None:
        print_warning(message, category, *where, **more)
        if issubclass(category, PocketsimWarning):
            app.notices.say(str(message), is_warning=True)

    warnings.showwarning = show_warning


class NativeWindow:
    def __init__(self, window: Any, app: App) -> None:
        import pyglet

        from simulator.render.gl import GLRenderer, Offscreen

        self._pyglet, self._window, self._app = pyglet, window, app
        self._renderer = GLRenderer()
        self._glass = Offscreen(self._renderer)
        self._on_glass: DisplayList | None = None
        self._next_tick = 0.0
        self._flipped_at = 0.0, 0.0

    def appear(self) -> None:
        window, app = self._window, self._app
        desktop = Vec(window.screen.width, window.screen.height) / self._size_unit()
        app.scale = app.scale or app.case.scale_within(desktop.x, desktop.y - DESKTOP_FURNITURE)
        app.size = app.case.window_size(app.scale, False)
        window.set_minimum_size(round(MIN_WIDTH * self._size_unit()), round(MIN_HEIGHT * self._size_unit()))
        self._set_size(app.size)
        window.set_caption(f"{app.title} - pocketsim")
        window.set_visible(True)
        window.activate()
        window.push_handlers(self)
        self.on_resize()

    def run(self) -> None:
        self.appear()
        self._tick_after(0)
        try:
            self._pyglet.app.run(None)  # its own timer drifts, so we keep time and draw
        finally:
            self._pyglet.clock.unschedule(self._tick)

    def _tick(self, _: float) -> None:
        app = self._app
        wait = app.tick(time.perf_counter())
        if app.finished:
            self._pyglet.app.exit()
            return
        if app.wanted_size:
            self._set_size(app.wanted_size)
            app.wanted_size = None
        if app.stale and not app.minimised:
            self._window.switch_to()
            self.on_draw()
            self._window.flip()
            if self._flipped_at != app.size:  # a driver may resize its buffers only at a flip
                self._flipped_at, app.stale, wait = app.size, True, 0
        self._tick_after(wait)

    def _tick_after(self, seconds: float) -> None:
        """Counted from the start of this pass of pyglet's loop. With no delay at all, that pass would never end."""
        self._next_tick = time.perf_counter() + seconds
        self._pyglet.clock.unschedule(self._tick)
        self._pyglet.clock.schedule_once(self._tick, max(seconds, 1e-4))

    def _wake(self) -> None:
        if self._next_tick - time.perf_counter() > 1 / 50:
            self._tick_after(1 / 120)

    def _size_unit(self) -> float:
        """pyglet sizes a window in points on macOS, and in pixels elsewhere."""
        return 1 if sys.platform == "darwin" else float(self._window.scale)

    def _set_size(self, size: tuple[float, float]) -> None:
        self._window.set_size(*(round(side * self._size_unit()) for side in size))

    def _point(self, x: float, y: float) -> Vec:
        """The middle of the pixel. pyglet counts from the bottom: on X11 from 0, and elsewhere from 1."""
        self._wake()
        height = self._window.get_size()[1]
        row = height - y - (sys.platform not in ("darwin", "win32"))
        return Vec(x + 0.5, row + 0.5) * (self._app.size[1] / height)

    def _modifiers(self, bits: int) -> set[str]:
        key = self._pyglet.window.key
        masks = {"shift": key.MOD_SHIFT, "alt": key.MOD_ALT | key.MOD_OPTION, "ctrl": key.MOD_CTRL | key.MOD_COMMAND}
        return {name for name, mask in masks.items() if bits & mask}

    def _buttons(self, bits: int) -> list[str]:
        mouse = self._pyglet.window.mouse
        return [name for name, mask in (("left", mouse.LEFT), ("right", mouse.RIGHT)) if bits & mask]

    def _key_name(self, symbol: int) -> str:
        self._wake()
        name = self._pyglet.window.key.symbol_string(symbol).lower().lstrip("_")
        return str(_KEY_NAMES.get(name, name))

    # pyglet's events

    def on_draw(self) -> None:
        app, started = self._app, time.perf_counter()
        app.stale = False
        picture = view.glass_picture(app)
        if picture is not self._on_glass:
            self._renderer.draw(picture, self._glass)
            self._on_glass = picture
        self._renderer.draw(view.window_picture(app, self._glass, self._glass.size))
        app.inspector.draw_seconds.append(time.perf_counter() - started)

    def on_resize(self, *_: object) -> None:
        ratio = float(self._window.scale)
        width, height = self._window.get_framebuffer_size()
        self._app.resize((max(width, 1) / ratio, max(height, 1) / ratio), ratio)
        self._wake()

    on_scale = on_resize

    def on_expose(self) -> None:
        self._app.stale = True
        self._wake()

    def on_show(self) -> None:
        self._app.minimised = False
        self.on_expose()

    def on_hide(self) -> None:
        self._app.minimised = True
        self.on_deactivate()

    def on_deactivate(self) -> None:
        self._app.controls.lose_focus()
        getattr(self._window, "pressed_keys", set()).clear()  # or X11 takes each one's next press for a repeat

    def on_close(self) -> bool:
        self._app.quit()
        self._wake()
        return True

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        for name in self._buttons(button):
            self._app.controls.press(self._point(x, y), name, self._modifiers(modifiers))

    def on_mouse_drag(self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int) -> None:
        held = self._buttons(buttons)
        if sys.platform == "darwin":  # it names only one of the buttons that are down
            held = ["left", "right"]
        self._app.controls.move(self._point(x, y), held, self._modifiers(modifiers))

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> None:
        self._app.controls.move(self._point(x, y))

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._wake()
        for name in self._buttons(button):
            self._app.controls.release(name)

    def on_mouse_leave(self, x: float, y: float) -> None:
        self._app.controls.leave()

    def on_mouse_scroll(self, x: float, y: float, across: float, up: float) -> None:
        if up or across:  # macOS turns the wheel sideways while Shift is down
            self._app.controls.scroll(self._point(x, y), up or across)

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        self._app.controls.key_down(self._key_name(symbol), self._modifiers(modifiers))
        return True  # or Escape closes the window

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._app.controls.key_up(self._key_name(symbol))

    def on_text(self, text: str) -> None:
        self._wake()
        self._app.controls.text(text.replace("\r", "\n"))

    def on_text_motion(self, motion: int) -> None:
        if motion == self._pyglet.window.key.MOTION_BACKSPACE:
            self.on_text("\b")

    on_text_motion_select = on_text_motion

    def on_file_drop(self, x: float, y: float, paths: list[str]) -> None:
        self._wake()
        self._app.controls.drop(paths)
