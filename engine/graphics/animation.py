"""`Animation`: a sprite that steps through frames on its layer's clock."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any

from engine import context
from engine.errors import AssetError, InvalidValueError, UsageError
from engine.events import FRAME_RATE
from engine.graphics.sprite import Picture, Sprite, find_frame

if TYPE_CHECKING:
    from engine.graphics.painter import Painter
    from engine.layer_state import LayerState


class Animation(Sprite):
    """`frames` is a pattern, such as "hero/walk*", or a list of names. It starts when it is first drawn."""

    _fps: float

    def __init__(
        self,
        frames: str | Sequence[Picture],
        x: float = 0,
        y: float = 0,
        *,
        fps: float = 12,
        loop: bool = True,
        **options: Any,
    ) -> None:
        self._premultiplied = options.get("premultiplied", False)
        self._playing: object = None
        self._clock: tuple[LayerState, int] | None = None  # the layer that drew it last, and its count of updates then
        self.play(frames, fps=fps, loop=loop)
        super().__init__(self._frames[0], x, y, **options)

    def play(self, frames: str | Sequence[Picture], *, fps: float | None = None, loop: bool = True) -> None:
        """Change to other frames. Asking for the loop that is playing does not restart it."""
        if fps is not None:
            self.fps = fps
        if not isinstance(frames, Iterable):
            raise UsageError(f'An animation takes a pattern such as "walk*", or a list of names, not {frames!r}.')
        wanted = frames if isinstance(frames, str) else tuple(frames)
        if loop and (wanted, loop) == self._playing:
            return
        names = context.asset(lambda library: library.names(wanted)) if isinstance(wanted, str) else wanted
        if not names:
            raise AssetError(f'No image matches {frames!r}. Give a pattern such as "walk*", or a list of names.')
        self._frames = [find_frame(name, self._premultiplied) for name in names]
        self._frame, self._playing, self._loop = self._frames[0], (wanted, loop), loop
        self._progress, self._clock = 0.0, None  # in frames of the animation
        self._packed_for: object = None
        self._token = None

    @property
    def fps(self) -> float:
        """Frames a second. At 0 it holds its frame."""
        return self._fps

    @fps.setter
    def fps(self, fps: float) -> None:
        if not (isinstance(fps, Real) and 0 <= fps < math.inf):
            raise InvalidValueError(f"fps is {fps!r}. It takes frames a second, from 0 up.")
        if self._clock:
            self._run_on(self._clock[0])
        self._fps = float(fps)

    @property
    def index(self) -> int:
        """Which frame it shows."""
        index = int(self._played() + 1e-6)
        return index % len(self._frames) if self._loop else min(index, len(self._frames) - 1)

    @property
    def done(self) -> bool:
        """Whether one that does not loop has shown its last frame for its full time."""
        return not self._loop and self._played() + 1e-6 >= len(self._frames)

    def _played(self) -> float:
        """It runs on while it is out of sight, but not while its layer is paused."""
        if self._clock is None:
            return self._progress
        entry, since = self._clock
        return self._progress + (entry.frames - since) * self._fps / FRAME_RATE

    def _run_on(self, entry: LayerState) -> None:
        self._progress, self._clock = self._played(), (entry, entry.frames)

    def _prepare(self, painter: Painter) -> bool:
        # A screenshot before the first step must not start it early.
        if painter.entry and painter.runtime and painter.runtime.host.frame:
            self._run_on(painter.entry)
        frame = self._frames[self.index]
        if self._token is self and self._packed_for is painter.token and frame is self._frame:
            return True
        self._frame = frame
        if not super()._prepare(painter):
            return False
        # Never the painter's token, so that every draw comes back here; a change of look still clears it.
        self._packed_for, self._token = painter.token, self
        return True
