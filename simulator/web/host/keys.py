"""The page's keyboard and controllers, and what stands in for a motion sensor where the browser has none."""

from __future__ import annotations

from collections.abc import Callable

from engine.geometry.vectors import Vec
from engine.input.keys import ARROWS
from engine.runtime.runtime import Runtime
from simulator.device.device import Device
from simulator.device.key_sender import KeySender
from simulator.device.tilt import FULL_TILT_DRAG, Tilt, gravity

SHAKE_KEYS = "zxcvbnm"  # the first that the game does not use
SHAKE_FINGERS = 3


class PageKeys:
    """What page/keys.js calls. `send(kind, **fields)` queues an event."""

    def __init__(self, device: Device, send: Callable[..., None], *, handheld: bool) -> None:
        self._device = device
        self._sender = KeySender(send)
        self._motion = SimulatedMotion(device, send, handheld=handheld) if device.profile.simulated_motion else None
        self._pad_buttons: list[str] = []
        self._stick = Vec()

    @property
    def hint(self) -> str:
        """How to tilt and shake, once the game has wanted either and there is no sensor."""
        return " ".join(self._motion.hints.values()) if self._motion else ""

    def down(self, key: str) -> bool:
        """A key went down. Returns whether it was taken, and so must not scroll the page."""
        is_used = self._sender.key_down(key, self._device.keys)
        moves = self._motion is not None and self._motion.key_down(key)
        return is_used or moves

    def up(self, key: str) -> None:
        """A key came up."""
        self._sender.key_up(key)
        if self._motion:
            self._motion.tilt.arrows.discard(key)

    def set_pad(self, buttons: str, x: float, y: float) -> None:
        """The controllers have changed. `buttons` are the names of those held, between spaces."""
        self._pad_buttons = buttons.split()
        self._stick = Vec(x, y)
        self._sender.set_pad(self._pad_buttons, self._stick, self._device.keys)

    def release(self) -> None:
        """The page has lost the focus."""
        self._sender.release_all()
        self._pad_buttons = []
        self._stick = Vec()
        if self._motion:
            self._motion.tilt.release()

    def before_steps(self, steps: int) -> None:
        """Send what follows from the keys, sticks and fingers that are held."""
        if self._stick:
            self._sender.set_pad(self._pad_buttons, self._stick, self._device.keys)
        if self._motion:
            self._motion.before_steps(steps, self._sender.stick)


class SimulatedMotion:
    """A device that lies face up. The arrows, a drag or a controller's stick tilts it, and a key shakes it."""

    def __init__(self, device: Device, send: Callable[..., None], *, handheld: bool) -> None:
        self._device = device
        self._send = send
        self._handheld = handheld
        self.tilt = Tilt()
        self.hints: dict[str, str] = {}  # for what the game has wanted so far
        self._fingers = 0

    def key_down(self, key: str) -> bool:
        """Returns whether the key tilts or shakes."""
        device = self._device
        if not device.active or device.keys.is_typed(key):
            return False
        if key in ARROWS and self._reads_tilt():
            self.tilt.arrows.add(key)
            return True
        if self._handles("on_shake") and key == self._shake_key():
            self._send("shake")
            return True
        return False

    def before_steps(self, steps: int, stick: Vec) -> None:
        """Note the hints that are due, and follow the tilt."""
        device = self._device
        if device.runtime is None:
            return
        if self._handles("on_shake"):
            self._watch_for_shake(device.runtime)
        if not self._reads_tilt():
            return
        self.hints["tilt"] = "Drag to tilt." if self._handheld else "Tilt with the arrow keys, or by dragging."
        self.tilt.dragged = _drag(device.runtime) / FULL_TILT_DRAG + stick
        for _ in range(steps):
            self.tilt.step()
        x, y, z = gravity("face_up", device.orientation, self.tilt.now)
        if (x, y, z) != device.sensors.gravity:
            self._send("tilt", x=x, y=y, z=z)

    def _watch_for_shake(self, runtime: Runtime) -> None:
        if "shake" not in self.hints:
            how = "Tap with three fingers" if self._handheld else f"Press {self._shake_key().upper()}"
            self.hints["shake"] = f"{how} to shake."
        fingers = len(runtime.touches.fingers)
        if self._fingers < SHAKE_FINGERS <= fingers:
            self._send("shake")
        self._fingers = fingers

    def _shake_key(self) -> str:
        keys = self._device.keys
        taken = keys.polled_keys() | keys.control_keys()
        return next((key for key in SHAKE_KEYS if key not in taken), SHAKE_KEYS[0])

    def _reads_tilt(self) -> bool:
        return "accelerometer" in self._device.sensors.polled or self._handles("on_accelerate")

    def _handles(self, handler: str) -> bool:
        runtime = self._device.runtime
        return runtime is not None and handler in runtime.table.handled


def _drag(runtime: Runtime) -> Vec:
    """How far a lone finger that is on no control has moved, in points."""
    free = [finger for finger in runtime.touches.fingers.values() if finger.control is None]
    if len(free) != 1:
        return Vec()
    return (free[0].point - free[0].start) * free[0].points_per_unit
