"""One launch of a game: the host feeds it events and asks it for frames."""

from __future__ import annotations

import itertools
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any

from engine import context
from engine.assets.library import Library
from engine.device import Device
from engine.errors import PocketsimWarning, UsageError
from engine.events import DT, HANDLERS, RENDER, UPDATE
from engine.graphics.canvas import Canvas
from engine.graphics.display_list import DisplayList
from engine.graphics.painter import Painter
from engine.graphics.sprite import images_named
from engine.host import Host
from engine.input.gestures import tracker_for
from engine.input.polling import poll
from engine.input.router import TouchRouter
from engine.input.sensors import HANDLER_HARDWARE
from engine.layer import Layer
from engine.layer_state import LayerState
from engine.screen import advance_transitions, mark_covered
from engine.stack import Stack
from engine.timing import run_tasks

Observer = Callable[[Layer, str, Any, bool], None]


class Runtime:
    def __init__(self, host: Host, folder: Path, seed: int) -> None:
        self.host = host
        self.folder = folder
        self.library = Library(folder, host.scale)
        self.random = Random(seed)
        self.serials = itertools.count()
        self.device = Device(host)
        self.stack = Stack(self)
        self.touches = TouchRouter(self)
        self.painter = Painter(self)
        self.canvas = Canvas(self.painter)
        self.busy = False  # while true, changes to the stack wait
        self.current: LayerState | None = None  # the layer whose code is running
        self.observer: Observer | None = None  # told (layer, handler, event, kept) after each handler but on_update's
        self._warned: set[str] = set()

    @contextmanager
    def dispatching(self) -> Iterator[None]:
        """Run a game's code from outside a step, as one event."""
        if self.busy:
            yield
            return
        token = self.enter()
        try:
            yield
            self.apply_pending()
        finally:
            self.leave(token)

    def enter(self) -> Any:
        self.busy = True
        context.note_latest(self)
        return context.running.set(self)

    def leave(self, token: Any) -> None:
        self.busy = False
        self.current = None
        context.running.reset(token)

    def apply_pending(self) -> None:
        """The event is done: let the stack change."""
        if self.stack._unsettled:
            self.stack._settle()

    def start(self, layers: Iterable[Callable[[], Layer] | Layer]) -> None:
        for layer in layers:
            self.stack.push(layer if isinstance(layer, Layer) else layer())
            self.apply_pending()

    def send(self, handler: str, value: object = None) -> None:
        """Dispatch one event, top to bottom, to the layers that it reaches."""
        flag = HANDLERS[handler][0]
        for entry in self.stack._receivers[flag] if flag else self.stack._entries[::-1]:
            if handler in entry.handlers and entry.call(handler, value) and flag:
                break
        self.apply_pending()

    def update(self) -> None:
        """All of a frame that comes after the host's events and before drawing."""
        stack = self.stack
        stack._watch_filters()
        self.apply_pending()
        if self.touches.fingers:
            self.touches.recognise()
        poll(self)
        for entry in stack._receivers[UPDATE]:
            self.current = entry
            entry.frames += 1
            if entry.tasks:
                run_tasks(entry)
            if handler := entry.handlers.get("on_update"):
                handler(DT)
        self.apply_pending()
        if stack._screens:
            mark_covered(stack._screens)
            advance_transitions(stack._screens)
            self.apply_pending()

    def render(self, overlay: Callable[[Canvas], None] | None = None) -> DisplayList:
        """Draw the layers, and over them the system's `overlay`."""
        painter, canvas = self.painter, self.canvas
        painter.begin(self.host.viewport)
        try:
            for entry in reversed(self.stack._receivers[RENDER]):
                if entry.controls:
                    entry.controls = []
                if entry.transition == 0:
                    continue
                if handler := entry.handlers.get("on_render" if entry.transition == 1 else "on_transition"):
                    self.current = entry
                    painter.switch_to(entry)
                    handler(canvas)
            if overlay:
                painter.switch_to(None)
                with painter.untagged():
                    overlay(canvas)
        finally:
            display_list = painter.finish()
        self.apply_pending()
        return display_list

    def owner(self) -> LayerState:
        """The layer that a new timer belongs to."""
        if self.current:
            return self.current
        if self.busy or not self.stack._entries:
            raise UsageError("Timers and tweens belong to a layer. Start them in on_add, or in another handler.")
        return self.stack._entries[-1]

    def prepare_input(self, entry: LayerState) -> None:
        entry.gestures = tracker_for(entry, self.library)
        for handler, hardware in HANDLER_HARDWARE.items():
            if handler in entry.handlers and not self.host.sensors.has(hardware):
                self.warn_once(
                    f"{type(entry.layer).__name__}.{handler} will never be called: the {self.host.name} has no "
                    f"{hardware}. `pocketsim devices` lists those that do."
                )

    def unload(self, entry: LayerState, name: Any = None) -> None:
        """Release a layer's hold on one name's textures, or on all."""
        for image in [None] if name is None else images_named(self.library, name):
            self.host.textures.release(entry, image)
        self.painter.forget_holds(entry)

    def warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            warnings.warn(message, PocketsimWarning, stacklevel=2)
