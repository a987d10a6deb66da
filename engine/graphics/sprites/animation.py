"""`Animation`: a sprite that steps through frames on its layer's clock."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any

from engine.errors import AssetError, InvalidValueError, UsageError
from engine.graphics.images import ImageSource, find_frame
from engine.graphics.sprites.playback import DEFAULT_FPS, Playback
from engine.graphics.sprites.sprite import Sprite
from engine.host import context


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
    def __playback(self) -> Playback:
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
        state.playback = Playback(frames, fps, loop, request)
        state.frame = frames[0]
        state.changed()


def _request(frames: object) -> str | tuple[ImageSource, ...]:
    if not isinstance(frames, Iterable):
        raise UsageError(f'An animation takes a pattern such as "walk*", or a list of names, not {frames!r}.')
    return frames if isinstance(frames, str) else tuple(frames)


def _checked(fps: object) -> float | None:
    if fps is None:
        return None
    if not (isinstance(fps, (int, float, Real)) and 0 <= float(fps) < math.inf):
        raise InvalidValueError(f"fps is {fps!r}. It takes frames a second, from 0 up, or None for the atlas's own.")
    return float(fps)
