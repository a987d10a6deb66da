"""`Animation`: a sprite that steps through frames on its layer's clock."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from engine import context
from engine.errors import AssetError, BadValueError
from engine.events import FRAME_RATE
from engine.graphics.sprite import Picture, Sprite, find_frame

if TYPE_CHECKING:
    from engine.graphics.painter import Painter


class Animation(Sprite):
    """`frames` is a pattern, such as "hero/walk*", or a list of names. It starts when it is first drawn."""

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
        self.play(frames, fps=fps, loop=loop)
        super().__init__(self._frames[0], x, y, **options)

    def play(self, frames: str | Sequence[Picture], *, fps: float | None = None, loop: bool = True) -> None:
        """Change to other frames. Asking for the loop that is playing does not restart it."""
        if fps is not None:
            if not 0 <= fps < math.inf:
                raise BadValueError(f"fps is {fps!r}. It takes frames a second, from 0 up.")
            self.fps = fps
        wanted = frames if isinstance(frames, str) else tuple(frames)
        if loop and (wanted, loop) == self._playing:
            return
        names = context.library().names(wanted) if isinstance(wanted, str) else wanted
        if not names:
            raise AssetError(f'No image matches {frames!r}. Give a pattern such as "walk*", or a list of names.')
        self._frames = [find_frame(name, self._premultiplied) for name in names]
        self._frame, self._playing, self._loop = self._frames[0], (wanted, loop), loop
        self._progress = 0.0  # in frames of the animation
        self._clock: tuple[object, int] = (None, 0)
        self._packed_for: object = None
        self._token = None

    @property
    def index(self) -> int:
        """Which frame it shows."""
        index = int(self._progress + 1e-6)
        return index % len(self._frames) if self._loop else min(index, len(self._frames) - 1)

    @property
    def done(self) -> bool:
        """Whether one that does not loop has shown its last frame for its full time."""
        return not self._loop and self._progress + 1e-6 >= len(self._frames)

    def _prepare(self, painter: Painter) -> bool:
        if entry := painter.entry:
            if self._clock[0] is entry:
                self._progress += (entry.frames - self._clock[1]) * self.fps / FRAME_RATE
            self._clock = entry, entry.frames
        frame = self._frames[self.index]
        if self._token is self and self._packed_for is painter.token and frame is self._frame:
            return True
        self._frame = frame
        if not super()._prepare(painter):
            return False
        # Never the painter's token, so that every draw comes back here; a change of look still clears it.
        self._packed_for, self._token = painter.token, self
        return True
