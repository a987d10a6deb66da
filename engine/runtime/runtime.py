"""`Runtime`: one launch of a game, and all that a host may ask of the engine."""

from __future__ import annotations

import itertools
import warnings
from collections.abc import Callable, Coroutine, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import Token
from pathlib import Path
from random import Random
from typing import Any

from engine.assets.library import AssetLibrary
from engine.assets.names import IMAGE_SUFFIXES, has_suffix
from engine.device.device import GameDevice
from engine.errors import PocketsimWarning, UsageError
from engine.events import DT, RENDER, UPDATE
from engine.frame.display_list import DisplayList
from engine.frame.scene import PlacedControl
from engine.graphics.canvas import Canvas
from engine.graphics.painter import Painter
from engine.graphics.sprites.sprite import images_named
from engine.host import context
from engine.host.protocols import Host
from engine.input.focus import TextFocus
from engine.layers.delivery import DeliveryLog, Observer
from engine.layers.handlers import HANDLERS
from engine.layers.interpolation import TweenTrack
from engine.layers.layer import Layer
from engine.layers.router import TouchRouter
from engine.layers.screen import advance_transitions, mark_covered
from engine.layers.scripts import Script
from engine.layers.stack_changes import apply_changes
from engine.layers.state import LayerState, LayerTable, Stack
from engine.layers.timers import Task, run_tasks
from engine.runtime.game import Game


class Runtime:
    """One launch of a game.

    A host loads the game, and calls `choose_art` and `start`. In each frame it delivers its events through `send` and
    `touches`, and calls `update` and `render`. All this happens within `dispatching()`, or between `enter` and `leave`.
    """

    def __init__(self, host: Host, folder: Path, seed: int, observers: list[Observer] | None = None) -> None:
        self.host = host
        self.folder = folder
        self.package: str | None = None
        self.library = AssetLibrary(folder, host.scale)
        self.seed = seed
        self.random = Random(seed)
        self.serials: Iterator[int] = itertools.count()
        self.table = LayerTable()
        self.states = self.table.states
        """The state of each layer on the stack, bottom first."""
        self.deliveries = DeliveryLog(self.table, [] if observers is None else observers)
        self.device = GameDevice(host)
        self.text_focus = TextFocus(self.device.keyboard, self._shown_controls)
        self.stack = Stack(self)
        self.touches = TouchRouter(self, self.deliveries)
        self.painter = Painter(self)
        self.canvas = Canvas(self.painter)
        self.tweens: dict[tuple[int, str], TweenTrack] = {}  # what moves each value of each target
        self.drawn_last: list[tuple[LayerState, Callable[[Any], None]]] = []  # above every layer, in this frame
        self.overshooting: dict[tuple[int, str], context.LayerInfo | None] = {}
        self.overshot_at = float("-inf")
        self.updated_at = host.frame  # the latest frame in which the layers' clocks ran
        self.busy = False  # while true, changes to the stack wait
        self.current: LayerState | None = None  # the layer whose code is running
        self._warned: set[str] = set()

    # For hosts

    @contextmanager
    def dispatching(self) -> Iterator[None]:
        """Run the game's code as one event, after which the stack may change."""
        if self.busy:
            yield
            return
        token = self.enter()
        try:
            yield
            self.apply_pending()
        finally:
            self.leave(token)

    def enter(self) -> Token[context.Launch | None]:
        """Make this the running launch. With `leave`, it is the cheaper form of `dispatching`, for each frame."""
        self.busy = True
        context.note_running(self)
        return context.running.set(self)

    def leave(self, token: Token[context.Launch | None]) -> None:
        """Undo the `enter` that returned `token`."""
        self.busy = False
        self.current = None
        context.running.reset(token)

    def choose_art(self, game: Game) -> bool:
        """Set the game's art folder, scale and font, once the host's mapping is the game's.

        Returns whether its module has made sprites of art for another scale, and so must be run again.
        """
        earlier = self.library
        mapping = self.host.mapping
        if game.assets or mapping.has_design_size:
            self.library = AssetLibrary(game.assets or self.folder, mapping.scale, sized=mapping.has_design_size)
            self.library.used |= earlier.used
        self.library.default_font = game.font
        return mapping.has_design_size and any(has_suffix(path, IMAGE_SUFFIXES) for path in earlier.used)

    def rescale_art(self) -> None:
        """Choose art again, since the screen's scale may have changed. The textures that it replaces are released."""
        replaced = self.library.rescale(self.host.mapping.scale)
        for state in self.states if replaced else ():
            for image in replaced:
                self.host.textures.release(state, image)
            self.painter.forget_holds(state)

    def start(self, layers: Iterable[Callable[[], Layer] | Layer]) -> None:
        """Push the first layers."""
        for layer in layers:
            self.stack.push(layer if isinstance(layer, Layer) else layer())
            self.apply_pending()

    def send(self, handler: str, value: object = None) -> None:
        """Dispatch one event, top to bottom, to the layers that it reaches."""
        flag = HANDLERS[handler].flag
        with self.deliveries.dispatch(handler, value):
            for state in self.table.receivers[flag] if flag else self.states[::-1]:
                if handler == "on_text" and self._type_into_control(state, value):
                    break
                if handler in state.handlers and state.call(handler, value) and flag:
                    break
        self.apply_pending()

    def wants(self, handlers: set[str]) -> bool:
        """Whether a layer or an observer would notice these events, so that a host can skip making them."""
        return not handlers.isdisjoint(self.table.handled) or bool(self.deliveries.observers)

    def update(self) -> None:
        """Run all of a frame that comes after the host's events and before drawing."""
        table = self.table
        if table.filters != [state.layer.event_filter for state in self.states]:
            table.dirty = True  # a filter may be a property, or have been changed on its class
        self.apply_pending()
        self.touches.update()
        self.updated_at = self.host.frame
        for state in table.receivers[UPDATE]:
            self.current = state
            state.frames += 1
            if state.tasks:
                run_tasks(state)
            if handler := state.handlers.get("on_update"):
                handler(DT)
        self.apply_pending()
        if table.screens:
            mark_covered(table.screens)
            advance_transitions(table.screens)
            self.apply_pending()

    def render(self, overlay: Callable[[Canvas], None] | None = None) -> DisplayList:
        """Draw the layers, and over them the system's `overlay`."""
        painter = self.painter
        canvas = self.canvas
        mapping = self.host.mapping
        painter.begin(mapping.viewport, mapping.scale, mapping.origin, mapping.pixel_size)
        try:
            for state in reversed(self.table.receivers[RENDER]):
                if state.controls:
                    state.controls = []
                if state.transition == 0:
                    continue
                if handler := state.handlers.get("on_render" if state.transition == 1 else "on_transition"):
                    self.current = state
                    painter.switch_to(state)
                    handler(canvas)
            for state, draw in self.drawn_last:
                self.current = state
                painter.switch_to(state)
                draw(canvas)
            if overlay:
                painter.switch_to(None)
                with painter.builtin():
                    overlay(canvas)
        finally:
            self.drawn_last.clear()
            display_list = painter.finish()
        if self.text_focus.control:
            self.text_focus.refresh()
        self.apply_pending()
        return display_list

    def close(self) -> None:
        """Note that the launch is over, so that a test's own calls go to one that is still open."""
        if not self.busy:
            self._end_scripts()
        context.note_closed(self)

    # For the rest of the engine

    def apply_pending(self) -> None:
        """Carry out the changes to the stack that waited for the event to be done."""
        if self.table.dirty:
            apply_changes(self, self.touches)

    def stack_changed(self) -> None:
        """Note a change to the stack or a filter. Between steps it is carried out at once."""
        self.table.dirty = True
        if not self.busy:
            with self.dispatching():
                pass

    def owner(self) -> LayerState:
        """The layer that a new timer belongs to: the one whose code is running, or for a test the top one."""
        if self.current:
            return self.current
        if self.busy or not self.states:
            raise UsageError("Timers and tweens belong to a layer. Start them in on_add, or in another handler.")
        caller = context.calling_layer()
        return next((state for state in self.states if state is caller), self.states[-1])

    def start_script(self, coroutine: Coroutine[Any, Any, Any]) -> object:
        """Run a handler's or an action's coroutine as a script. Returns its result, if it ends without waiting."""
        return Script(coroutine).result

    def unload(self, state: LayerState, name: Any = None) -> None:
        """Release a layer's share of one name's textures, or of all."""
        for image in [None] if name is None else images_named(self.library, name):
            self.host.textures.release(state, image)
        self.painter.forget_holds(state)

    def warn_once(self, message: str) -> None:
        """Give a warning, unless this launch has given it already."""
        if message not in self._warned:
            self._warned.add(message)
            warnings.warn(message, PocketsimWarning, stacklevel=context.game_stack_level())

    def _end_scripts(self) -> None:
        """Run their `finally` blocks now. The garbage collector would run them in the middle of some other launch."""
        token = self.enter()
        for state in self.states:
            for task in state.tasks[:]:
                if isinstance(task, Task):
                    with suppress(Exception):  # the game is over
                        task.cancel()
        self.leave(token)

    def _shown_controls(self) -> list[PlacedControl]:
        return [placed for state in self.states for placed in state.shown_controls]

    def _type_into_control(self, state: LayerState, text: Any) -> bool:
        control = self.text_focus.control
        if control is None:
            return False
        self.current = state
        is_taken = self.text_focus.deliver(state.shown_controls, text)
        if is_taken:
            self.deliveries.note_control(state, control)
        return is_taken
