"""`Device`: the engine's host. `step` is one frame, and the one road that all input takes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from engine.assets.library import Library
from engine.game import Game
from engine.graphics.display_list import DisplayList
from engine.input.text import Text
from engine.layer import Layer
from engine.orientation import FLAT, ORIENTATIONS, one_orientation
from engine.runtime import Observer, Runtime
from engine.storage import Storage
from simulator.device.events import HardwareEvent
from simulator.device.keyboard import Keyboard
from simulator.device.panel import GRAVITY, Panel
from simulator.device.profile import Profile
from simulator.device.randomness import GlobalRandom
from simulator.device.saved_data import SavedData
from simulator.device.sensors import JOLT_FRAMES, Sensors
from simulator.device.speaker import Speaker
from simulator.device.textures import TextureMemory
from simulator.device.touch_screen import TouchScreen

_WITHOUT_A_GAME = {"rotate", "tilt", "sense", "relaunch"}  # the events that still mean something once it has ended


class App(Protocol):
    """An installed game."""

    @property
    def folder(self) -> Path: ...

    def load(self, randomness: GlobalRandom) -> tuple[Game, Sequence[Callable[[], Layer] | Layer]]:
        """Run its module afresh. Returns the game and the layers to start with."""


class Device:
    def __init__(
        self, profile: Profile, app: App, *, orientation: str | None, seed: int, limits: str, saved: SavedData
    ) -> None:
        self.profile, self.app, self.seed, self.saved = profile, app, seed, saved
        self.name, self.scale = profile.name, profile.scale
        self.frame = 0
        self.state = "ended"  # or "active", "lock", "call", or "home" for the background
        self.active = False
        self.runtime: Runtime | None = None
        self.game: Game | None = None
        self.observer: Observer | None = None
        self.listener: Callable[[HardwareEvent | None], None] | None = None  # told each event, and None after the last
        self.held = None if orientation is None else one_orientation(orientation, flat=True)  # how the body is held
        self.panel = Panel(profile.width, profile.height)
        self.randomness = GlobalRandom(seed)
        self.textures = TextureMemory(profile, limits)
        self.sensors = Sensors(profile, GRAVITY[self.held or "portrait"])
        self.speaker = Speaker("vibration" in profile.hardware, lambda: self.frame)
        self.keyboard = Keyboard(profile, lambda: self.viewport)
        self.touch_screen = TouchScreen(self)
        self.pending: list[HardwareEvent] = []
        self.display_list: DisplayList | None = None  # None until something is drawn
        self._orient(self.held if self.held in ORIENTATIONS else "portrait")

    @property
    def storage(self) -> Storage:
        return self.saved.storage

    @property
    def running(self) -> bool:
        return self.state != "ended"

    @property
    def layers(self) -> list[Layer]:
        return list(self.runtime.stack) if self.runtime else []

    @property
    def layer_names(self) -> list[str]:
        return [type(layer).__name__ for layer in self.layers]

    def send(self, event: HardwareEvent) -> None:
        """Queue an event for the next step."""
        if self.running or self.pending or event.kind in _WITHOUT_A_GAME:
            self.pending.append(event)

    def launch(self) -> None:
        self.saved.reopen()
        self.randomness.reseed()
        runtime = self.runtime = Runtime(self, self.app.folder, self.seed)
        runtime.observer = self.observer
        with runtime.dispatching():
            self.game, layers = self.app.load(self.randomness)
            if self.game._assets:
                runtime.library = Library(self.game._assets, self.scale)
            allowed = self.game.orientations
            if self.held is None:
                self.held = allowed[0]
                self.sensors.reset(GRAVITY[self.held])
            self._orient(self.held if self.held in allowed else allowed[0])
            self._become("active")
            runtime.start(layers)
        self._finish_frame()

    def step(self) -> None:
        self.frame += 1
        self.randomness.next_frame()
        if self.pending:
            events, self.pending = self.pending, []
            for event in events:
                if self.listener:
                    self.listener(event)
                self._deliver(event)
            if self.listener:
                self.listener(None)
        runtime = self.runtime
        if runtime and self.state != "home":  # as on the phone, a game runs on behind a call or the lock screen
            token = runtime.enter()
            try:
                if self.textures.ran_out:
                    self.textures.ran_out = False
                    self._memory_warning(runtime)
                self.sensors.step(self.frame, runtime.send if self.active else _unheard)
                runtime.update()
                if self.keyboard.visible or self.keyboard.slid:
                    self.keyboard.step()
                self.display_list = runtime.render(self.keyboard.draw if self.keyboard.slid else None)
            finally:
                runtime.leave(token)
        self._finish_frame()

    def redraw(self) -> None:
        if runtime := self.runtime:
            with runtime.dispatching():
                self.display_list = runtime.render()

    def terminate(self) -> None:
        """End the game as the system does. One in the background is purged without notice."""
        runtime = self.runtime
        try:
            if runtime and self.running and self.state != "home":
                with runtime.dispatching():
                    self.touch_screen.cancel_all()
                    runtime.send("on_terminate")
        finally:
            self._end()

    def _finish_frame(self) -> None:
        if self.runtime and not self.runtime.stack._entries:
            self._end()
        self.saved.step(self.frame)

    def _end(self) -> None:
        self._become("ended")
        self.runtime = None
        self.touch_screen.cancel_all()
        self.keyboard.reset()
        self.speaker.stop_all()
        self.textures.release_all()
        self.display_list = DisplayList(b"", (), (int(self.viewport.width), int(self.viewport.height)), self.scale)
        self.saved.save()

    def _deliver(self, event: HardwareEvent) -> None:
        if event.kind == "relaunch":
            self.terminate()
            self.launch()
        elif self.runtime:
            with self.runtime.dispatching():
                self._handle(event, self.runtime)
        elif event.kind in _WITHOUT_A_GAME:
            self._move_body(event, _unheard)

    def _handle(self, event: HardwareEvent, runtime: Runtime) -> None:
        kind, data = event
        if kind in ("down", "move", "up", "cancel"):
            getattr(self.touch_screen, kind)(**data)
        elif kind in ("rotate", "tilt", "sense", "shake"):
            self._move_body(event, runtime.send if self.active else _unheard)
            self._follow_body(runtime)
        elif kind in ("home", "answer", "lock", "call", "resume"):
            self._interrupt(kind, runtime)
        elif kind == "memory_warning" and self.state != "home":
            self._memory_warning(runtime)
        elif kind == "text" and self.active and self.keyboard.visible:
            for character in data["text"]:
                runtime.send("on_text", Text(character))
        elif kind == "photo" and self.active and self.sensors.has("camera"):
            from simulator.device.camera import decode_photo

            runtime.send("on_photo", decode_photo(data["image"]))

    def _move_body(self, event: HardwareEvent, send: Callable[[str, object], None]) -> None:
        kind, data = event
        if kind == "rotate":
            self.held = data["orientation"]
            self.sensors.gravity = GRAVITY[data["orientation"]]
        elif kind == "tilt":
            self.sensors.gravity = data["x"], data["y"], data["z"]
        elif kind == "shake":
            self.sensors.jolt_frames = JOLT_FRAMES
        else:
            if data.get("near") and self.sensors.has("proximity"):
                self.touch_screen.cancel_all()
            self.sensors.set(data["sensor"], {key: data[key] for key in data if key != "sensor"}, send)

    def _follow_body(self, runtime: Runtime) -> None:
        assert self.game and self.held
        turned = self.held != self.orientation and self.held not in FLAT
        if turned and self.held in self.game.orientations and self.state != "home":
            self.touch_screen.cancel_all()
            self._orient(self.held)
            runtime.send("on_rotate", self.orientation)

    def _interrupt(self, kind: str, runtime: Runtime) -> None:
        if kind == "resume":
            if not self.active:
                self._become("active")
                runtime.send("on_resume")
                self._follow_body(runtime)
        elif self.state == "home" or (kind == "answer" and self.state != "call"):
            return
        elif kind in ("home", "answer") and not self.profile.multitasking:
            self.terminate()
        else:
            if self.active:  # as on the phone, the game is told just before, and so still knows which layer has focus
                self.touch_screen.cancel_all()
                runtime.send("on_suspend", kind)
            self._become("home" if kind == "answer" else kind)
            self.saved.save()

    def _memory_warning(self, runtime: Runtime) -> None:
        self.touch_screen.cancel_all()
        runtime.send("on_memory_warning")

    def _become(self, state: str) -> None:
        self.state, self.active = state, state == "active"

    def _orient(self, orientation: str) -> None:
        self.orientation = self.sensors.orientation = orientation
        self.viewport = self.panel.viewport(orientation)


def _unheard(handler: str, value: object) -> None:
    """Sensors go on working while the game cannot hear them."""
