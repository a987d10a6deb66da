"""The hinge of a phone that folds."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import TYPE_CHECKING, Any

from engine.errors import InvalidValueError, MissingHardwareError
from simulator.device.profile import device_names, load_profile
from simulator.device.service import Data, EventType, MonkeyMove, Service, refuse_unknown
from simulator.device.steps import Step, call

if TYPE_CHECKING:
    from simulator.device.device import Device
    from simulator.device.launch_options import LaunchOptions

_HANDLERS = ("on_resize", "on_rotate")


class _UnfoldEvent(EventType):
    """It may have `half`."""

    def check(self, data: Data) -> dict[str, Any]:
        refuse_unknown(self.kind, data, known=["half"])
        half = data.get("half", False)
        if half not in (True, False):
            raise InvalidValueError(f"In the event 'unfold', half is {half!r:.40}. It takes True or False.")
        return {"half": True} if half else {}

    def detail(self, data: Data) -> str:
        return "half open" if data else ""

    def as_call(self, data: Data) -> Step:
        return call("unfold", **data)


def _fold(device: Device, random: Random) -> Iterator[Step]:
    poses = {"closed": call("fold"), "open": call("unfold"), "half open": call("unfold", half=True)}
    del poses[device.hinge.pose]
    yield random.choice(list(poses.values()))


def _folds(device: Device) -> bool:
    return device.profile.folds


class Hinge(Service):
    """Swaps the device's profile between its outer and its inner screen. It does nothing on a rigid phone."""

    name = "hinge"
    events = (
        EventType("fold", handlers=_HANDLERS, needs_game=False, has_method=True, changes_screen=True, may_turn=True),
        _UnfoldEvent(
            "unfold", handlers=_HANDLERS, needs_game=False, has_method=True, changes_screen=True, may_turn=True
        ),
    )
    moves = (
        MonkeyMove(
            "fold",
            _fold,
            usual_weight=2,
            wanted_weight=3,
            wanted_by=("on_resize",),
            interrupts=True,
            is_possible=_folds,
        ),
    )

    def __init__(self, device: Device, options: LaunchOptions) -> None:
        super().__init__(device, options)
        self._closed = options.profile
        self.pose = "closed"  # or "open" or "half open"

    def require(self) -> None:
        """Raise MissingHardwareError unless the device folds."""
        if not self._closed.folds:
            others = [name for name in device_names() if load_profile(name).folds]
            raise MissingHardwareError(
                f"The {self._closed.name} does not fold. Use a device that does ({', '.join(others)})."
            )

    def fold(self) -> None:
        """The phone is closed, and the game moves to the outer screen."""
        self._take("closed")

    def unfold(self, half: bool = False) -> None:
        """The phone is opened, and the game moves to the inner screen."""
        self._take("half open" if half else "open")

    def _take(self, pose: str) -> None:
        if self._closed.folds and pose != self.pose:
            self.pose = pose
            self.device.profile = self._closed if pose == "closed" else self._closed.unfolded()
            self.device.body.follow()
