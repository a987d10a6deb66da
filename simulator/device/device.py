"""`Device`: the engine's host. `step` runs one frame, and all input passes through it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from engine.frame.display_list import DisplayList
from engine.geometry.orientation import ORIENTATIONS
from engine.host.storage import Storage
from engine.input.text import Text
from engine.layers.delivery import Observer
from engine.layers.layer import Layer
from engine.runtime.game import Game
from engine.runtime.runtime import Runtime
from simulator.device.default_services import Services
from simulator.device.effects import Effect
from simulator.device.events import HardwareEvent
from simulator.device.launch_options import LaunchOptions
from simulator.device.randomness import GlobalRandom
from simulator.device.services.sensors import GRAVITY, JOLT_FRAMES
from simulator.device.services.speaker import Command
from simulator.device.services.touch_screen import TouchScreen

_BODY_EVENTS = {"rotate", "tilt", "sense", "shake", "resize"}
_WITHOUT_A_GAME = {"rotate", "tilt", "sense", "resize", "relaunch"}  # the events that count once it has ended


class App(Protocol):
    """An installed game."""

    @property
    def folder(self) -> Path: ...

    def load(self, runtime: Runtime, randomness: GlobalRandom) -> tuple[Game, Sequence[Callable[[], Layer] | Layer]]:
        """Run its module afresh. Returns the game and the layers to start with."""


class Device:
    """A simulated phone with one game installed."""

    def __init__(self, app: App, options: LaunchOptions, services: Services) -> None:
        self.app = app
        self.profile = options.profile
        self.seed = options.seed
        self.saved = services.saved
        self.speaker = services.speaker
        self.keyboard = services.keyboard
        self.sensors = services.sensors
        self.textures = services.textures
        self.name = self.profile.name
        self.frame = 0
        self.state = "ended"  # or "active", "lock", "call", or "home" for the background
        self.active = False
        self.runtime: Runtime | None = None
        self.game: Game | None = None
        self.held = options.orientation  # how the body is held, which the interface may not follow
        self.randomness = GlobalRandom(self.seed)
        self.touch_screen = TouchScreen(self)
        self.pending: list[HardwareEvent] = []
        self.display_list: DisplayList | None = None  # None until something is drawn
        self.effects: Sequence[Effect] = ()
        """What the game did in the latest frame, other than drawing."""
        self.observers: list[Observer] = []
        """Told what became of each event in the layers."""
        self.event_listeners: list[Callable[[HardwareEvent | None], None]] = []
        """Told each hardware event before it is delivered, and None after a frame's last."""
        self._new_effects: list[Effect] = []
        self._keyboard_was_visible = False
        self.saved.listeners.append(self._new_effects.append)
        self.speaker.listeners.append(self._note_sound)
        self.sensors.reset(GRAVITY[self.held or "portrait"])
        self._orient(self.held if self.held in ORIENTATIONS else "portrait")

    @property
    def storage(self) -> Storage:
        """The running launch's storage."""
        return self.saved.storage

    @property
    def running(self) -> bool:
        """Whether the game has been launched and has not ended."""
        return self.state != "ended"

    @property
    def layers(self) -> list[Layer]:
        """The layers on the stack, bottom first."""
        return [state.layer for state in self.runtime.states] if self.runtime else []

    @property
    def layer_names(self) -> list[str]:
        """The names of the layers' classes, bottom first."""
        return self.runtime.table.names[:] if self.runtime else []

    def send(self, event: HardwareEvent) -> None:
        """Queue an event for the next step."""
        if self.running or self.pending or event.kind in _WITHOUT_A_GAME:
            self.pending.append(event)

    def launch(self) -> None:
        """Load the game, and push its first layers."""
        self.saved.reopen()
        self.randomness.reseed()
        runtime = self.runtime = Runtime(self, self.app.folder, self.seed, self.observers)
        with runtime.dispatching():
            game, layers = self.app.load(runtime, self.randomness)
            self.game = game
            allowed = self._allowed_orientations()
            if self.held is None:
                self.held = allowed[0]
                self.sensors.reset(GRAVITY[self.held])
            self._orient(self.held if self.held in allowed else allowed[0])
            # A game's id and size are known only once its module has run, and by then that may have needed them.
            if any([self.saved.open(game), runtime.choose_art(game)]):
                self.randomness.reseed()
                self.game, layers = self.app.load(runtime, self.randomness)
            self._become("active")
            runtime.start(layers)
        self._finish_frame()

    def step(self) -> None:
        """Run one frame: deliver the queued events, update and draw."""
        self.frame = self.speaker.frame = self.frame + 1
        self.randomness.next_frame()
        if self.pending:
            self._deliver_pending()
        runtime = self.runtime
        keyboard = self.keyboard
        if runtime and self.state != "home":  # as on the phone, a game runs on behind a call or the lock screen
            token = runtime.enter()
            try:
                if self.textures.ran_out:
                    self.textures.ran_out = False
                    self._memory_warning(runtime)
                self.sensors.step(self.frame, runtime if self.active else None)
                runtime.update()
                if keyboard.visible or keyboard.slid:
                    keyboard.step()
                self.display_list = runtime.render(keyboard.draw if keyboard.slid else None)
            finally:
                runtime.leave(token)
        self._finish_frame()
        if keyboard.visible != self._keyboard_was_visible:
            self._keyboard_was_visible = keyboard.visible
            self._new_effects.append(Effect("keyboard", value=keyboard.visible))
        self.effects = tuple(self._new_effects)
        self._new_effects.clear()

    def redraw(self) -> None:
        """Draw the game without updating it."""
        if runtime := self.runtime:
            with runtime.dispatching():
                self.display_list = runtime.render()

    def blank_frame(self) -> DisplayList:
        """A frame with nothing drawn."""
        mapping = self.mapping
        return DisplayList.blank(mapping.viewport[2:], mapping.scale, mapping.origin, mapping.pixel_size)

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
        if self.runtime and not self.runtime.states:
            self._end()
        self.saved.step(self.frame)

    def _end(self) -> None:
        self._become("ended")
        if self.runtime:
            self.runtime.close()
        self.runtime = None
        self.touch_screen.cancel_all()
        self.keyboard.reset()
        self.speaker.reset()
        self.textures.release_all()
        self.display_list = self.blank_frame()
        self.saved.save()

    def _deliver_pending(self) -> None:
        events = self.pending
        self.pending = []
        for event in events:
            for listener in self.event_listeners:
                listener(event)
            if event.kind == "relaunch":
                self.terminate()
                self.launch()
            elif runtime := self.runtime:
                token = runtime.enter()
                try:
                    self._handle(event, runtime)
                    runtime.apply_pending()
                finally:
                    runtime.leave(token)
            elif event.kind in _WITHOUT_A_GAME:
                self._move_body(event, None)
        for listener in self.event_listeners:
            listener(None)

    def _handle(self, event: HardwareEvent, runtime: Runtime) -> None:
        kind, data = event
        if kind in ("down", "move", "up", "cancel"):
            getattr(self.touch_screen, kind)(**data)
        elif kind in _BODY_EVENTS:
            self._move_body(event, runtime if self.active else None)
            if kind in ("rotate", "resize"):
                self._follow_body(runtime)
        elif kind in ("home", "answer", "lock", "call", "resume"):
            self._interrupt(kind, runtime)
        elif kind == "memory_warning" and self.state != "home":
            self._memory_warning(runtime)
        elif kind == "text" and self.active and self.keyboard.visible:
            for character in data["text"]:
                runtime.send("on_text", Text(character))
        elif kind == "photo" and self.active and self.sensors.has("camera"):
            from simulator.device.services.camera import decode_photo

            runtime.send("on_photo", decode_photo(data["image"]))

    def _move_body(self, event: HardwareEvent, receiver: Runtime | None) -> None:
        kind, data = event
        if kind == "resize":
            self.profile = self.profile.resized(**{key: data[key] for key in data if key != "orientation"})
        if "orientation" in data:
            self.held = data["orientation"]
            self.sensors.gravity = GRAVITY[data["orientation"]]
        elif kind == "tilt":
            self.sensors.gravity = data["x"], data["y"], data["z"]
        elif kind == "shake":
            self.sensors.jolt_frames = JOLT_FRAMES
        elif kind == "sense":
            if data.get("near") and self.sensors.has("proximity"):
                self.touch_screen.cancel_all()
            self.sensors.set(data["sensor"], {key: data[key] for key in data if key != "sensor"}, receiver)

    def _follow_body(self, runtime: Runtime) -> None:
        """Bring the interface into line with how the device is held, and with the size of its panel."""
        if self.state == "home":
            return
        before = self.mapping
        orientation = self.held if self.held and self.held in self._allowed_orientations() else self.orientation
        if orientation != before.orientation or (self.profile.width, self.profile.height) != before.panel:
            self.touch_screen.cancel_all()
        self._orient(orientation)
        runtime.rescale_art()
        if orientation != before.orientation:
            runtime.send("on_rotate", orientation)
        elif (self.viewport, self.mapping.safe_area) != (before.viewport, before.safe_area):
            runtime.send("on_resize", self.viewport)

    def _allowed_orientations(self) -> tuple[str, ...]:
        assert self.game
        allowed = self.game.orientations
        upright = tuple(name for name in allowed if name != "portrait_upside_down")
        return upright if upright and not self.profile.upside_down else allowed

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

    def _note_sound(self, command: Command) -> None:
        if command.action == "play":
            self._new_effects.append(Effect("sound", command.name, (command.volume, command.loop)))
        elif command.action == "vibrate":
            self._new_effects.append(Effect("vibrate"))

    def _become(self, state: str) -> None:
        self.state = state
        self.active = state == "active"

    def _orient(self, orientation: str) -> None:
        size, fit = (self.game.size, self.game.fit) if self.game else (None, "expand")
        self.mapping = self.keyboard.mapping = self.profile.mapping(orientation, size, fit)
        self.orientation = self.sensors.orientation = orientation
        self.viewport, self.scale = self.mapping.viewport, self.profile.scale
