"""`Animation`: a sprite that steps through frames on its layer's clock."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from numbers import Real
from typing import Any

from engine.assets.images.image import Frame
from engine.errors import AssetError, InvalidValueError, UsageError
from engine.events import FRAME_RATE
from engine.graphics.images import ImageSource, find_frame
from engine.graphics.painter import Cached, Painter
from engine.graphics.sprites.sprite import Sprite
from engine.host import context, overshoot
from engine.host.context import LayerInfo

DEFAULT_FPS = 12
_SLACK = 1e-6  # sixtieths do not sum exactly


class AnimationProgress:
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


class Animation(Sprite):
    """A sprite that shows `frames` in turn: a pattern such as "hero/walk*", or a list of images.

    It starts when it is first drawn. With `fps=None`, each frame lasts for the duration that its atlas gives.
    """

    def __init__(
        self,
        frames: str | Sequence[ImageSource],
        x: float = 0,
        y: float = 0,
        *,
        fps: float | None = DEFAULT_FPS,
        loop: bool = True,
        **options: Any,
    ) -> None:
        self.__premultiplied = options.get("premultiplied", False)
        self.__start(_request(frames), _checked(fps), loop)
        super().__init__(self.__playback.frames[0], x, y, **options)

    def play(self, frames: str | Sequence[ImageSource], *, fps: float | None = None, loop: bool = True) -> None:
        """Change to other frames. Asking for the loop that is playing does not restart it."""
        if fps is not None:
            self.fps = fps
        request = _request(frames)
        playback = self.__playback
        if not (loop and playback.loop and request == playback.request):
            self.__start(request, playback.fps, loop)

    @property
    def fps(self) -> float | None:
        """Frames a second. At 0 it holds its frame, and with None it follows the atlas's durations."""
        return self.__playback.fps

    @fps.setter
    def fps(self, fps: float | None) -> None:
        if _checked(fps) != self.__playback.fps:
            self.__playback.set_fps(_checked(fps))
            self._pocketsim.key = None

    @property
    def index(self) -> int:
        """Which frame it shows."""
        return self.__playback.index()

    @property
    def done(self) -> bool:
        """Whether one that does not loop has shown its last frame for its full time."""
        return self.__playback.done()

    @property
    def __playback(self) -> AnimationProgress:
        self._pocketsim.require_image()
        assert self._pocketsim.playback
        return self._pocketsim.playback

    def __start(self, request: str | tuple[ImageSource, ...], fps: float | None, loop: bool) -> None:
        names = context.asset(lambda library: library.names(request)) if isinstance(request, str) else request
        if not names:
            shown = request if isinstance(request, str) else list(request)
            raise AssetError(f'No image matches {shown!r}. Give a pattern such as "walk*", or a list of names.')
        state = self._pocketsim
        frames = [find_frame(name, self.__premultiplied) for name in names]
        state.playback = AnimationProgress(frames, fps, loop, request)
        state.frame = frames[0]
        state.changed()


def _request(frames: object) -> str | tuple[ImageSource, ...]:
    if not isinstance(frames, Iterable):
        raise UsageError(f'An animation takes a pattern such as "walk*", or a list of names, not {frames!r}.')
    return frames if isinstance(frames, str) else tuple(frames)


def _checked(fps: object) -> float | None:
    if fps is None:
        return None
    fps = overshoot.limited(fps)
    if not (isinstance(fps, (int, float, Real)) and 0 <= float(fps) < math.inf):
        raise InvalidValueError(f"fps is {fps!r}. It takes frames a second, from 0 up, or None for the atlas's own.")
    return float(fps)
