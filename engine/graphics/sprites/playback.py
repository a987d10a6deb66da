"""`Playback`: which frame an animation shows, by its layer's clock."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from engine.assets.images.image import Frame
from engine.events import FRAME_RATE
from engine.graphics.painter import Cached, Painter
from engine.host.context import LayerInfo

DEFAULT_FPS = 12
_SLACK = 1e-6  # sixtieths do not sum exactly


class Playback:
    """A run through some frames. Progress counts frames of the animation, or with `fps=None` seconds."""

    def __init__(self, frames: Sequence[Frame], fps: float | None, loop: bool, request: object) -> None:
        self.frames = frames
        self.loop = loop
        self.request = request
        self._start = 0.0  # the progress when the clock was set
        self._clock: tuple[LayerInfo, int] | None = None  # the layer that draws it, and its count of updates then
        self._set_rate(fps)

    def set_fps(self, fps: float | None) -> None:
        """Change the rate from now on."""
        switches_unit = (fps is None) != (self.fps is None)
        index = self.index()
        self._restart_clock(self._clock and self._clock[0])
        self._set_rate(fps)
        if switches_unit:
            self._start = self._ends[index - 1] if index else 0

    def index(self) -> int:
        """Which frame is showing."""
        return self._locate()[0]

    def done(self) -> bool:
        """Whether a run that does not loop is over."""
        return not self.loop and self._progress() + _SLACK >= self._ends[-1]

    def show(self, cached: Cached, painter: Painter) -> Frame:
        """The frame to draw. The painter is told when `cached` will need another."""
        owner = painter.owner
        launch = painter.launch
        # A screenshot before the first step must not start it early.
        if owner and launch and launch.host.frame and (self._clock is None or self._clock[0] is not owner):
            self._restart_clock(owner)
        index, left = self._locate()
        if owner and self._clock is None:
            painter.expire(cached, owner.frames)
        elif owner and self._rate and left < math.inf:
            painter.expire(cached, owner.frames + max(math.ceil(min(left / self._rate * FRAME_RATE, 1e9) - _SLACK), 1))
        return self.frames[index]

    def _set_rate(self, fps: float | None) -> None:
        self.fps = fps
        self._rate = 1 if fps is None else fps
        lengths = [(frame.duration or 1 / DEFAULT_FPS) if fps is None else 1 for frame in self.frames]
        self._ends = list(accumulate(lengths))

    def _restart_clock(self, layer: LayerInfo | None) -> None:
        self._start = self._progress()
        self._clock = (layer, layer.frames) if layer else None

    def _progress(self) -> float:
        """It runs on while out of sight, but not while its layer is paused."""
        if self._clock is None:
            return self._start
        layer, since = self._clock
        return self._start + (layer.frames - since) * self._rate / FRAME_RATE

    def _locate(self) -> tuple[int, float]:
        """The index of the frame that is showing, and the progress left until the next."""
        progress = self._progress() + _SLACK
        ends = self._ends
        if self.loop:
            progress %= ends[-1]
        index = bisect_right(ends, progress)
        if index >= len(ends) - 1 and not self.loop:
            return len(ends) - 1, math.inf
        return index, ends[index] - progress
