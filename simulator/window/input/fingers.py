"""One mouse and a keyboard as many fingers. Points are on the portrait panel."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, Protocol

from engine.geometry.vectors import Rect, Vec

PIN_REACH = 20  # how near a click must be to a pinned finger
CLICK_SLOP = 3
WHEEL_RADIUS = 40
WHEEL_MIN_RADIUS = 8
# for one notch; each is just over the gesture's threshold
WHEEL_SCALE = 1.12
WHEEL_DEGREES = 12
WHEEL_TIMEOUT = 0.35  # seconds after the last notch until the fingers lift


class EventSink(Protocol):
    """Where the fingers' events go."""

    def new_finger(self) -> int: ...

    def send(self, kind: str, /, **data: Any) -> None: ...


class Drag:
    """What a mouse button does between its press and its release. This one does nothing."""

    def move(self, point: Vec, shift: bool) -> None:
        """`point` is in the coordinates that the press was in."""

    def release(self) -> None:
        """The button came up."""


class Fingers:
    """The fingers that the mouse, the wheel and the keys hold on the panel."""

    def __init__(self, sink: EventSink, panel: Rect) -> None:
        self._sink = sink
        self.panel = panel
        self.down: dict[int, Vec] = {}
        self.pinned: set[int] = set()
        self.pivot = panel.center  # that the second finger is mirrored about
        self._keys: dict[str, int] = {}
        self._wheel: list[int] = []
        self._wheel_center = Vec()
        self._wheel_offset = Vec()
        self._wheel_at = 0.0

    def press(self, point: Vec, *, pair: bool = False, pin: bool = False) -> Drag:
        """Put down a finger, a mirrored pair or a pinned finger, or grab a pinned one."""
        for finger in self.pinned:
            if self.down[finger].distance_to(point) <= PIN_REACH:
                return _Pin(self, finger, point, lifts=True)
        if pin:
            finger = self.put(point)
            self.pinned.add(finger)
            return _Pin(self, finger, point, lifts=False)
        return _Pair(self, point) if pair else _One(self, self.put(point))

    def mirror(self, point: Vec) -> Vec:
        """Where the second finger of a pair goes."""
        return self.panel.clamp(self.pivot * 2 - point)

    def move_pivot(self, by: Vec) -> None:
        """Shift the pivot, within the panel."""
        self.pivot = self.panel.clamp(self.pivot + by)

    def press_key(self, key: str, point: Vec) -> None:
        """Put down a key's finger."""
        self.release_key(key)
        self._keys[key] = self.put(point)

    def release_key(self, key: str) -> None:
        """Lift a key's finger, if it is down."""
        if key in self._keys:
            self.lift(self._keys.pop(key))

    def wheel(self, point: Vec, notches: float, twist: bool, now: float) -> None:
        """Two fingers about the pointer spread or turn. At the screen's edge they lift and come down again."""
        notches = min(max(notches, -4), 4)
        offset = self._turned_or_spread(notches, twist)
        ends = (self._wheel_center - offset, self._wheel_center + offset)
        has_room = offset.length >= WHEEL_MIN_RADIUS and all(map(self.panel.contains, ends))
        are_down = bool(self._wheel) and all(finger in self.down for finger in self._wheel)
        if not (has_room and are_down):
            self._grip(point)
            offset = self._turned_or_spread(notches, twist)
        self._wheel_offset = offset
        self._wheel_at = now
        first, second = self._wheel
        self.move(first, self._wheel_center - offset)
        self.move(second, self._wheel_center + offset)

    def update(self, now: float, panel: Rect) -> None:
        """Lift the wheel's fingers once it has stopped, and follow a change of device."""
        if panel != self.panel:
            self.panel = panel
            self.pivot = panel.center
        if self._wheel and now - self._wheel_at >= WHEEL_TIMEOUT:
            self._lift_wheel()

    def cancel_all(self) -> None:
        """Cancel every finger."""
        for finger in list(self.down):
            self.lift(finger, "cancel")

    def keep_only(self, alive: Collection[int]) -> None:
        """Forget those that the device has cancelled, as it does on a rotation or a sixth finger."""
        self.down = {finger: point for finger, point in self.down.items() if finger in alive}
        self.pinned &= self.down.keys()

    def put(self, point: Vec) -> int:
        """Put down a new finger, and return its id."""
        finger = self._sink.new_finger()
        self._place("down", finger, point)
        return finger

    def move(self, finger: int, point: Vec) -> None:
        """Move a finger, unless it has been cancelled."""
        if finger in self.down:
            self._place("move", finger, point)

    def lift(self, finger: int, kind: str = "up") -> None:
        """End a finger with "up" or "cancel"."""
        self.pinned.discard(finger)
        if self.down.pop(finger, None) is not None:
            self._sink.send(kind, finger=finger)

    def _place(self, kind: str, finger: int, point: Vec) -> None:
        point = Vec(*(round(part, 2) for part in self.panel.clamp(point)))
        if point != self.down.get(finger):
            self.down[finger] = point
            self._sink.send(kind, finger=finger, x=point.x, y=point.y)

    def _turned_or_spread(self, notches: float, twist: bool) -> Vec:
        if twist:
            return self._wheel_offset.rotated(WHEEL_DEGREES * notches)
        return self._wheel_offset * WHEEL_SCALE**notches

    def _grip(self, point: Vec) -> None:
        self._lift_wheel()
        radius = min(WHEEL_RADIUS, min(self.panel.size) / 4)
        center = self.panel.inset(radius * 1.6).clamp(point)
        across = min(center.x, self.panel.width - center.x)
        down = min(center.y, self.panel.height - center.y)
        offset = Vec(radius, 0) if across > down else Vec(0, radius)
        self._wheel_center = center
        self._wheel_offset = offset
        self._wheel = [self.put(center - offset), self.put(center + offset)]

    def _lift_wheel(self) -> None:
        while self._wheel:
            self.lift(self._wheel.pop())


class _One(Drag):
    def __init__(self, fingers: Fingers, finger: int) -> None:
        self._fingers = fingers
        self._finger = finger

    def move(self, point: Vec, shift: bool) -> None:
        self._fingers.move(self._finger, point)

    def release(self) -> None:
        self._fingers.lift(self._finger)


class _Pin(_One):
    """A drag moves a pinned finger, and a click lifts it."""

    def __init__(self, fingers: Fingers, finger: int, point: Vec, lifts: bool) -> None:
        super().__init__(fingers, finger)
        self._start = point
        self._offset = fingers.down[finger] - point
        self._lifts = lifts

    def move(self, point: Vec, shift: bool) -> None:
        self._lifts = self._lifts and point.distance_to(self._start) <= CLICK_SLOP
        if not self._lifts:
            super().move(point + self._offset, shift)

    def release(self) -> None:
        if self._lifts:
            super().release()


class _Pair(Drag):
    """Mirrored about the pivot. With Shift the pivot comes along, so both move the same way."""

    def __init__(self, fingers: Fingers, point: Vec) -> None:
        self._fingers = fingers
        self._point = point
        self._pair = fingers.put(point), fingers.put(fingers.mirror(point))

    def move(self, point: Vec, shift: bool) -> None:
        fingers = self._fingers
        point = self._fingers.panel.clamp(point)
        if shift:
            fingers.move_pivot(point - self._point)
        self._point = point
        fingers.move(self._pair[0], point)
        fingers.move(self._pair[1], fingers.mirror(point))

    def release(self) -> None:
        for finger in self._pair:
            self._fingers.lift(finger)
