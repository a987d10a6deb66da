"""Records a visit between frames, since checksums that were worked out within a frame would make it late."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from engine.frame.scene import Scene
from simulator.device.events import HardwareEvent
from simulator.recording.checksums.visible import PlainEffect
from simulator.recording.recorder import Recorder
from simulator.recording.targets import TouchTarget

# Much of a batch's cost is fixed, so smaller ones take more time in all, and larger ones delay the next frame.
BATCH_FRAMES = 5
MAX_WAITING_FRAMES = 60  # as when a test takes many steps in one call


class DeferredRecorder:
    """Takes a recorder's place in the run loop, and keeps what it is given until `catch_up`."""

    def __init__(self, recorder: Recorder) -> None:
        self.frame = 0
        self._recorder = recorder
        self._layers: Sequence[str] | None = None
        self._has_loaded = False  # a new layer, whose pictures take long to identify
        self._waiting: deque[Callable[[], None]] = deque()

    @property
    def is_due(self) -> bool:
        """Whether the page should call `catch_up` once this frame is shown."""
        return self._has_loaded or self.frame - self._recorder.frame >= BATCH_FRAMES

    def catch_up(self) -> Recorder:
        """The recorder, with all so far recorded."""
        while self._waiting:
            self._waiting.popleft()()
        self._recorder.flush()
        self._has_loaded = False
        return self._recorder

    def add_events(self, events: Iterable[HardwareEvent]) -> None:
        """As `Recorder.add_events`."""
        self._waiting.append(partial(self._recorder.add_events, list(events)))

    def add_target(self, find: Callable[[], TouchTarget | None]) -> None:
        """As `Recorder.add_target`. Only now is the screen as the finger met it."""
        target = find()
        self._waiting.append(partial(self._recorder.add_target, lambda: target))

    def add_frame(
        self, scene: Scene | None, effects: Sequence[PlainEffect] = (), layers: Sequence[str] | None = None
    ) -> None:
        """As `Recorder.add_frame`."""
        self.frame += 1
        self._has_loaded |= layers != self._layers
        self._layers = layers
        self._waiting.append(partial(self._recorder.add_frame, scene, effects, layers))
        if self.frame - self._recorder.frame >= MAX_WAITING_FRAMES:
            self.catch_up()

    def note_crash(self) -> None:
        """As `Recorder.note_crash`."""
        self._waiting.append(self._recorder.note_crash)
