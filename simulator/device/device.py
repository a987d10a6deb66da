"""`Device`: the engine's host. `step` runs one frame, and all input passes through it."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

from engine.errors import choose
from engine.frame.display_list import DisplayList
from engine.frame.scene import Scene
from engine.geometry.screen_mapping import ScreenMapping
from engine.geometry.vectors import Rect
from engine.host.storage import Storage
from engine.layers.delivery import Observer
from engine.layers.layer import Layer
from engine.runtime.game import Game
from engine.runtime.runtime import Runtime
from simulator.device.events import HardwareEvent, make_event
from simulator.device.launch_options import LaunchOptions
from simulator.device.randomness import GlobalRandom
from simulator.device.service import Effect, RealEnd, Service
from simulator.device.services.body import Body
from simulator.device.services.clock import DeviceClock
from simulator.device.services.hinge import Hinge
from simulator.device.services.keyboard import Keyboard
from simulator.device.services.keys import Keys
from simulator.device.services.language import Language
from simulator.device.services.network import Network
from simulator.device.services.saved_data import SavedData
from simulator.device.services.sensors import Sensors
from simulator.device.services.sharing import Sharing
from simulator.device.services.speaker import Speaker
from simulator.device.services.table import SERVICES
from simulator.device.services.textures import TextureMemory
from simulator.device.services.touch_screen import TouchScreen

Ends = Mapping[str, RealEnd]  # by the name of the service
S = TypeVar("S", bound=Service)


class Installed(Protocol):
    """An installed game."""

    @property
    def folder(self) -> Path: ...

    def load(self, runtime: Runtime, randomness: GlobalRandom) -> tuple[Game, Sequence[Callable[[], Layer] | Layer]]:
        """Run its module afresh. Returns the game and the layers to start with."""

    def enter(self) -> None:
        """The game's code is about to run."""

    def leave(self) -> None:
        """Control goes back to the program around the game."""


class Device:
    """A simulated phone with one game installed. `ends` are what the host puts behind its services."""

    # The body keeps these up to date. They are plain attributes, since games read them many times in a frame.
    mapping: ScreenMapping
    orientation: str
    viewport: Rect
    scale: float

    def __init__(self, app: Installed, options: LaunchOptions, ends: Ends | None = None) -> None:
        self.app = app
        self.profile = options.profile
        self.seed = options.seed
        self.name = self.profile.name
        self.frame = 0
        self.state = "ended"  # or "active", "lock", "call", or "home" for the background
        self.active = False
        self.is_live = False  # a player is playing now
        self.is_replaying = False  # the events come from an earlier run, and so hold the replies to its requests
        self.runtime: Runtime | None = None
        self.game: Game | None = None
        self.held = options.orientation  # how the body is held, which the interface may not follow
        self.randomness = GlobalRandom(self.seed)
        self.pending: list[HardwareEvent] = []
        self.display_list: DisplayList | None = None  # None until something is drawn
        self.effects: Sequence[Effect] = ()
        """What the game did in the latest frame, other than drawing."""
        self.observers: list[Observer] = []
        """Told what became of each event in the layers."""
        self.event_listeners: list[Callable[[HardwareEvent | None], None]] = []
        """Told each hardware event before it is delivered, and None after a frame's last."""
        self.effect_listeners: list[Callable[[Effect], None]] = []
        """Told each effect as it happens."""
        self._new_effects: list[Effect] = []
        self._received: deque[HardwareEvent] = deque()

        self.services: dict[str, Service] = {}
        for service in SERVICES:
            self.services[service.name] = service(self, options)
        self.body = self.service(Body)
        self.hinge = self.service(Hinge)
        self.clock = self.service(DeviceClock)
        self.keyboard = self.service(Keyboard)
        self.keys = self.service(Keys)
        self.language = self.service(Language)
        self.network = self.service(Network)
        self.saved = self.service(SavedData)
        self.sensors = self.service(Sensors)
        self.sharing = self.service(Sharing)
        self.speaker = self.service(Speaker)
        self.textures = self.service(TextureMemory)
        self.touch_screen = self.service(TouchScreen)
        self._receivers = {event.kind: service for service in self.services.values() for event in service.events}
        self.plan_frames()
        self.body.settle()
        self.connect(ends or {})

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

    @property
    def layer_filters(self) -> tuple[tuple[str, int], ...]:
        """Each layer's name and the `Event` flags that it blocks, bottom first. It is cheaper than a whole scene."""
        states = self.runtime.states if self.runtime else ()
        return tuple((type(state.layer).__name__, int(state.blocks)) for state in states)

    @property
    def scene(self) -> Scene:
        """What is on the screen now. The game is never asked to draw, so before its first frame there are no items."""
        states = self.runtime.states if self.runtime else ()
        return Scene(
            self.display_list or self.blank_frame(),
            [state.for_scene() for state in states],
            active=self.active,
            keyboard=self.keyboard.rect if self.keyboard.slid else None,
        )

    def service(self, service: type[S]) -> S:
        """This device's service of that class."""
        return cast(S, self.services[service.name])

    # For hosts

    def connect(self, ends: Ends) -> None:
        """Put real ends behind some services, as a host does when a replay turns into live play."""
        for name, end in ends.items():
            service = self.services[choose("service", name, self.services)]
            if service.end is not end:
                service.connect(end)

    def send(self, event: HardwareEvent) -> None:
        """Queue an event for the next step."""
        if self.running or self.pending or not event.type.needs_game:
            self.pending.append(event)

    def launch(self) -> None:
        """Load the game, and push its first layers."""
        self.saved.reopen()
        self.randomness.reseed()
        runtime = Runtime(self, self.app.folder, self.seed, self.observers)
        self.runtime = runtime
        with runtime.dispatching():
            game, layers = self.app.load(runtime, self.randomness)
            self.game = game
            self.body.settle()
            # A game's id and size are known only once its module has run, and by then that may have needed them.
            saw_other_values = self.saved.open(game)
            saw_other_art = runtime.choose_art(game)
            if saw_other_values or saw_other_art:
                self.randomness.reseed()
                self.game, layers = self.app.load(runtime, self.randomness)
            self.become("active")
            runtime.start(layers)
        if not runtime.states:
            self._end()
        self.saved.after_frame()

    def step(self) -> None:
        """Run one frame: deliver the queued events, update and draw."""
        self.frame += 1
        self.randomness.next_frame()
        if self.pending:
            self._deliver_pending()
        runtime = self.runtime
        if runtime and self.state != "home":  # as on the phone, a game runs on behind a call or the lock screen
            token = runtime.enter()
            try:
                for before_update in self._before_update:
                    before_update(runtime)
                runtime.update()
                for after_update in self._after_update:
                    after_update()
                keyboard = self.keyboard
                self.display_list = runtime.render(keyboard.draw if keyboard.slid else None)
            finally:
                runtime.leave(token)
        if runtime and not runtime.states:
            self._end()
        for after_frame in self._after_frame:
            after_frame()
        if self._new_effects or self.effects:
            self.effects = tuple(self._new_effects)
            self._new_effects.clear()
        while self._received:  # only between frames, so that the recorder sees every event that is delivered
            self.send(self._received.popleft())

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

    # For services and their real ends

    def receive(self, kind: str, /, **data: Any) -> None:
        """Take an event from a real end, on any thread. It is queued when the current or the next step ends."""
        self._received.append(make_event(kind, data))

    def add_effect(self, effect: Effect) -> None:
        """Note an effect of this frame."""
        self._new_effects.append(effect)
        for listener in self.effect_listeners:
            listener(effect)

    def become(self, state: str) -> None:
        """Change `state`."""
        self.state = state
        self.active = state == "active"

    def plan_frames(self) -> None:
        """List the calls that each frame makes, since a service has become busy or idle."""
        self._before_update = self._calls_to("before_update")
        self._after_update = self._calls_to("after_update")
        self._after_frame = self._calls_to("after_frame")

    def _calls_to(self, method: str) -> list[Callable[..., None]]:
        calls = []
        for service in self.services.values():
            if service.is_busy and getattr(type(service), method) is not getattr(Service, method):
                calls.append(getattr(service, method))
        return calls

    def _end(self) -> None:
        self.become("ended")
        if self.runtime:
            self.runtime.close()
        self.runtime = None
        self.display_list = self.blank_frame()
        for service in self.services.values():
            service.game_ended()

    def _deliver_pending(self) -> None:
        events = self.pending
        self.pending = []
        for event in events:
            for listener in self.event_listeners:
                listener(event)
            self._deliver(event)
        for listener in self.event_listeners:
            listener(None)

    def _deliver(self, event: HardwareEvent) -> None:
        declared = event.type
        method = getattr(self._receivers[event.kind], event.kind)
        runtime = self.runtime
        if runtime and not declared.runs_game:
            token = runtime.enter()
            try:
                method(**event.data)
                runtime.apply_pending()
            finally:
                runtime.leave(token)
        elif not declared.needs_game:
            method(**event.data)
