"""The system around the game: interruptions, the background, memory warnings and launching again."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import TYPE_CHECKING

from simulator.device.service import EventType, MonkeyMove, Service
from simulator.device.steps import Step, call

if TYPE_CHECKING:
    from simulator.device.device import Device


def _interrupt(device: Device, random: Random) -> Iterator[Step]:
    yield call(random.choice(("lock", "call", "memory_warning")))


def _leave(device: Device, random: Random) -> Iterator[Step]:
    for method in random.choice((["home"], ["call", "answer"], ["relaunch"])):
        yield call(method)


def _recover(device: Device, random: Random) -> Iterator[Step]:
    yield call("resume" if device.running else "relaunch")


def _need_to_recover(device: Device) -> float:
    """At times the monkey plays on behind a call or the lock screen."""
    if device.active:
        return 0
    return 0.8 if device.running else 1


class Lifecycle(Service):
    """Moves the device between its states, and tells the game."""

    name = "lifecycle"
    events = (
        EventType("home", handlers=("on_suspend", "on_terminate"), has_method=True),
        EventType("lock", handlers=("on_suspend",), has_method=True),
        EventType("call", handlers=("on_suspend",), has_method=True),
        EventType("answer", handlers=("on_terminate",), has_method=True),
        EventType("resume", handlers=("on_resume",), has_method=True, may_turn=True),
        EventType("memory_warning", handlers=("on_memory_warning",), has_method=True),
        EventType(
            "relaunch",
            handlers=("on_terminate",),
            needs_game=False,
            runs_game=True,
            has_method=True,
            may_turn=True,
        ),
        EventType("redraw"),
    )
    moves = (
        MonkeyMove(
            "interrupt",
            _interrupt,
            usual_weight=1,
            wanted_weight=2,
            wanted_by=("on_suspend", "on_resume", "on_memory_warning"),
            interrupts=True,
        ),
        MonkeyMove("leave", _leave, usual_weight=0.15, wanted_weight=0.3, wanted_by=("on_terminate",), interrupts=True),
        MonkeyMove("recover", _recover, interrupts=True, urgency=_need_to_recover),
    )

    def home(self) -> None:
        """The home button is pressed."""
        if self.device.profile.multitasking:
            self._suspend("home")
        else:
            self.device.terminate()

    def lock(self) -> None:
        """The screen is locked."""
        self._suspend("lock")

    def call(self) -> None:
        """The phone rings."""
        self._suspend("call")

    def answer(self) -> None:
        """The call is answered, which leaves the game as the home button does."""
        if self.device.state == "call":
            self.home()

    def resume(self) -> None:
        """The screen is unlocked, the call is declined, or the game comes back from the background."""
        device = self.device
        if not device.active:
            device.become("active")
            self.tell("on_resume")
            device.body.follow()

    def memory_warning(self) -> None:
        """The system is short of memory. A game that is locked or ringing is told too."""
        device = self.device
        if device.runtime and device.state != "home":
            device.touch_screen.cancel_all()
            device.runtime.send("on_memory_warning")

    def relaunch(self) -> None:
        """The game is ended, and started afresh."""
        self.device.terminate()
        self.device.launch()

    def redraw(self) -> None:
        """The screen was read before the first frame. That takes no frame, so a session does it at once."""
        self.device.redraw()

    def _suspend(self, reason: str) -> None:
        device = self.device
        if device.state == "home":
            return
        if device.active:  # as on the phone, the game is told just before, and so still knows which layer has focus
            device.touch_screen.cancel_all()
            device.keys.release_keys()
            self.tell("on_suspend", reason)
        device.become(reason)
        device.saved.save()
