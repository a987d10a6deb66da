"""The device's body: how it is held, the size of its panel, and the interface that follows both."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import TYPE_CHECKING, Any

from engine.errors import InvalidValueError
from engine.geometry.orientation import FLAT, ORIENTATIONS, one_orientation
from simulator.device.profile import ProfileError, checked_value
from simulator.device.service import Data, EventType, MonkeyMove, Service, refuse_unknown
from simulator.device.services.sensors import GRAVITY
from simulator.device.steps import Step, call

if TYPE_CHECKING:
    from simulator.device.device import Device

RESIZE_OPTIONS = ("scale", "safe_area_portrait", "safe_area_landscape", "orientation")


class _RotateEvent(EventType):
    def check(self, data: Data) -> dict[str, Any]:
        return {"orientation": one_orientation(super().check(data)["orientation"], flat=True)}

    def why_undelivered(self, data: Data, device: Device) -> str:
        return super().why_undelivered(data, device) or f"The interface stays {device.orientation}."


class _ResizeEvent(EventType):
    """It may also have any of RESIZE_OPTIONS."""

    def check(self, data: Data) -> dict[str, Any]:
        required = self.required(data)
        refuse_unknown(self.kind, data, known=[*required, *RESIZE_OPTIONS])
        options = {name: value for name, value in data.items() if name not in required}
        return {name: _resize_value(name, value) for name, value in (required | options).items()}

    def detail(self, data: Data) -> str:
        return f"{data['width']:g}×{data['height']:g}"


def _resize_value(name: str, value: Any) -> Any:
    if name == "orientation":
        return one_orientation(value, flat=True)
    try:
        return checked_value(name, value, "In the event 'resize'")
    except ProfileError as error:
        raise InvalidValueError(str(error)) from None


def _rotate(device: Device, random: Random) -> Iterator[Step]:
    others = [name for name in ORIENTATIONS if name != device.held]
    yield call("rotate", random.choice([*others, *others, *FLAT]))


class Body(Service):
    """Keeps the device's `held`, `orientation` and `mapping`."""

    name = "body"
    events = (
        _RotateEvent(
            "rotate",
            {"orientation": str},
            handlers=("on_rotate",),
            needs_game=False,
            has_method=True,
            changes_screen=True,
            may_turn=True,
        ),
        _ResizeEvent(
            "resize",
            {"width": int, "height": int},
            handlers=("on_resize", "on_rotate"),
            needs_game=False,
            changes_screen=True,
            may_turn=True,
        ),
    )
    moves = (MonkeyMove("rotate", _rotate, usual_weight=2, wanted_weight=3, wanted_by=("on_rotate",), interrupts=True),)

    def rotate(self, orientation: str) -> None:
        """The device is turned."""
        self._hold(orientation)
        self.follow()

    def resize(self, orientation: str | None = None, **panel: Any) -> None:
        """The panel changes, as a browser's window does."""
        self.device.profile = self.device.profile.resized(**panel)
        if orientation:
            self._hold(orientation)
        self.follow()

    def settle(self) -> None:
        """Choose the orientation that a launch begins in. By default the device is held to suit the game."""
        device = self.device
        allowed = self._allowed_orientations()
        if device.held is None and device.game:
            device.held = allowed[0]
            device.sensors.reset(GRAVITY[device.held])
        self._orient(device.held if device.held in allowed else allowed[0])

    def follow(self) -> None:
        """Bring the interface into line with how the device is held, and with the size of its panel."""
        device = self.device
        runtime = device.runtime
        if runtime is None or device.state == "home":
            return
        before = device.mapping
        allowed = self._allowed_orientations()
        orientation = next(name for name in (device.held, device.orientation, allowed[0]) if name in allowed)
        assert orientation
        if orientation != before.orientation or (device.profile.width, device.profile.height) != before.panel:
            device.touch_screen.cancel_all()
        self._orient(orientation)
        runtime.rescale_art()
        after = device.mapping
        has_turned = orientation != before.orientation
        has_resized = (after.viewport, after.safe_area, after.fold) != (before.viewport, before.safe_area, before.fold)
        if has_turned:
            runtime.send("on_rotate", orientation)
        # An inner screen also turns a game that is locked, and so has no `on_rotate`.
        if has_resized and (not has_turned or device.profile.folds):
            runtime.send("on_resize", device.viewport)

    def _hold(self, orientation: str) -> None:
        self.device.held = orientation
        self.device.sensors.gravity = GRAVITY[orientation]

    def _allowed_orientations(self) -> tuple[str, ...]:
        device = self.device
        if device.game is None:
            return ORIENTATIONS
        return device.profile.orientations_for(device.game.orientations)

    def _orient(self, orientation: str) -> None:
        device = self.device
        game = device.game
        if game:
            device.mapping = device.profile.mapping(
                orientation, game.size, game.fit, allowed=game.orientations, half_open=device.hinge.pose == "half open"
            )
        else:
            device.mapping = device.profile.mapping(orientation)
        device.orientation = orientation
        device.viewport = device.mapping.viewport
        device.scale = device.profile.scale
        device.keyboard.mapping = device.mapping
