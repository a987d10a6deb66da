"""What watches a run loop, and the one way in which long work reports its progress."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from engine.events import FRAME_RATE
from simulator.device.device import Device
from simulator.device.events import HardwareEvent

Progress = Callable[[float, float, str], None]
"""Is told how much is done, of how much, and what is being done."""


def no_progress(done: float, total: float, activity: str) -> None:
    """The `Progress` that shows nothing."""


class RunObserver:
    """Watches a run. The loop calls only the methods that a subclass overrides, so the others cost nothing."""

    every = 1
    """`on_frame` is called for the frames whose number this divides. It is read when the observer is added."""

    def on_events(self, events: Sequence[HardwareEvent]) -> None:
        """These events are about to be delivered."""

    def on_frame(self, device: Device) -> None:
        """A frame has ended. To end the run here, call the loop's `stop`."""

    def on_crash(self, device: Device, error: BaseException) -> None:
        """The game raised, in a frame, a launch or a redraw. The loop then raises the error."""


class FrameProgress(RunObserver):
    """Reports the frame reached, once in each simulated second."""

    every = FRAME_RATE

    def __init__(self, progress: Progress, length: int, activity: str) -> None:
        self._progress = progress
        self._length = length
        self._activity = activity

    def on_frame(self, device: Device) -> None:
        self._progress(device.frame, self._length, self._activity)
