"""A hardware keyboard and a game controller."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from engine.errors import InvalidValueError
from engine.events import KEYBOARD
from engine.geometry.vectors import Vec
from engine.input.keys import ARROWS, PAD_BUTTONS, WASD, HeldKeys, KeyQueries, key_name
from engine.layers.key_router import KeyRouter
from engine.layers.state import LayerState
from engine.runtime.runtime import Runtime
from simulator.device.service import Data, EventType, Service

if TYPE_CHECKING:
    from simulator.device.device import Device
    from simulator.device.launch_options import LaunchOptions

KEY_HANDLERS = ("on_key_down", "on_key_up")


class _KeyEvent(EventType):
    def check(self, data: Data) -> dict[str, Any]:
        return {"key": key_name(super().check(data)["key"])}

    def why_undelivered(self, data: Data, device: Device) -> str:
        reason = super().why_undelivered(data, device)
        if not reason and device.keys.is_typed(data["key"]):
            return "No layer gets it: the keyboard is up, so keys type."
        return reason


class _StickEvent(EventType):
    def check(self, data: Data) -> dict[str, Any]:
        values = super().check(data)
        for axis, value in values.items():
            if abs(value) > 1:
                raise InvalidValueError(f"The stick's {axis} is {value!r}. It takes a number from -1 to 1.")
        return values


class Keys(Service):
    """The keys and the controller's buttons that are held, and where the controller's stick is."""

    name = "keys"
    events = (
        _KeyEvent("key_down", {"key": str}, handlers=("on_key_down",), has_method=True),
        _KeyEvent("key_up", {"key": str}, handlers=("on_key_up",), has_method=True),
        _StickEvent("stick", {"x": float, "y": float}, has_method=True, is_stream=True),
        EventType("release_keys", handlers=("on_key_up",)),
    )

    def __init__(self, device: Device, options: LaunchOptions) -> None:
        super().__init__(device, options)
        self._router: KeyRouter | None = None  # made at a launch's first key
        self._pressed_at: dict[str, int] = {}
        self._rising: list[str] = []  # keys that went up in the frame in which they went down
        self._queries: WeakKeyDictionary[LayerState, KeyQueries] = WeakKeyDictionary()

    @property
    def held(self) -> list[str]:
        """The keys that are down, the earliest first."""
        return list(self._router.held) if self._router else []

    @property
    def is_pushed(self) -> bool:
        """Whether a key is down or the stick is off centre."""
        return bool(self._router and (self._router.held or self._router.stick))

    def read(self) -> HeldKeys:
        """The held keys, as the layer whose code is running may know them."""
        runtime = self.device.runtime
        state = runtime.current if runtime else None
        if state is None:
            return HeldKeys(self.held)
        queries = self._queries.get(state)
        if queries is None:
            queries = self._queries[state] = KeyQueries()
        return HeldKeys(self.held if state.event_mask & KEYBOARD else (), queries)

    # Which keys the game uses now

    def is_typed(self, key: str) -> bool:
        """Whether the key belongs to the on-screen keyboard for now."""
        return self.device.keyboard.visible and key not in PAD_BUTTONS

    def uses(self, key: str) -> bool:
        """Whether the game would notice this key."""
        if not self.device.active or self.is_typed(key):
            return False
        return self.takes_any_key() or key in self.polled_keys() or key in self.control_keys()

    def takes_any_key(self) -> bool:
        """Whether a layer that keys reach has a handler for them, or looks through all that are held."""
        for state in self._receivers():
            if not state.handlers.keys().isdisjoint(KEY_HANDLERS):
                return True
            if state in self._queries and self._queries[state].wants_any:
                return True
        return False

    def polled_keys(self) -> set[str]:
        """The keys that those layers have looked for in `device.keys`."""
        return {key for state in self._receivers() if state in self._queries for key in self._queries[state].names}

    def control_keys(self) -> set[str]:
        """The keys of the buttons and joysticks that those layers drew."""
        keys: set[str] = set()
        for state in self._receivers():
            for placed in state.shown_controls:
                keys.update(ARROWS | WASD if placed.steer else placed.keys)
        return keys

    def is_wanted(self) -> bool:
        """Whether the game would notice any key at all."""
        return bool(self.takes_any_key() or self.polled_keys() or self.control_keys())

    def has_joystick(self) -> bool:
        """Whether one of those layers drew a joystick."""
        return any(placed.steer for state in self._receivers() for placed in state.shown_controls)

    # Events

    def key_down(self, key: str) -> None:
        """A key goes down."""
        if not self.device.active or self.is_typed(key):
            return
        router = self._started()
        if key in self._rising:
            self._rising.remove(key)
            router.up(key)
        self._pressed_at.setdefault(key, self.device.frame)
        router.down(key)

    def key_up(self, key: str) -> None:
        """A key comes up. It is held for at least one update, so that a game that polls cannot miss it."""
        pressed_at = self._pressed_at.pop(key, None)
        if pressed_at == self.device.frame:
            self._rising.append(key)
        elif pressed_at is not None:
            self._started().up(key)

    def stick(self, x: float, y: float) -> None:
        """The controller's stick moves. `y` is positive downwards."""
        if self.device.active:
            self._started().stick = Vec(x, y)

    def release_keys(self) -> None:
        """Let go of everything, and call no button's action, as when the game loses the focus."""
        if self._router:
            self._cancel(self.held)
            self._router.stick = Vec()
            self._router.update()

    def before_update(self, runtime: Runtime) -> None:
        """Keep the buttons and joysticks in step with the keys."""
        router = self._started()
        self._cancel([key for key in router.held if self.is_typed(key)])
        router.update()
        self.is_busy = not router.is_idle

    def after_update(self) -> None:
        """Release the keys that have had their one update."""
        while self._rising:
            self._started().up(self._rising.pop(0))

    def game_ended(self) -> None:
        self._router = None
        self._pressed_at = {}
        self._rising = []
        self.is_busy = False

    def _cancel(self, keys: list[str]) -> None:
        for key in keys:
            self._pressed_at.pop(key, None)
            self._started().up(key, cancelled=True)

    def _receivers(self) -> list[LayerState]:
        runtime = self.device.runtime
        return runtime.table.receivers[KEYBOARD] if runtime else []

    def _started(self) -> KeyRouter:
        if self._router is None:
            runtime = self.device.runtime
            assert runtime
            self._router = KeyRouter(runtime, runtime.deliveries)
        self.is_busy = True
        return self._router
