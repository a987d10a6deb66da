"""A replay as a GIF or an MP4, with the fingers on it."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import PIL.Image
import PIL.ImageOps

from engine.errors import InvalidValueError, PocketsimError
from engine.files import PathLike
from engine.frame.display_list import DisplayList, look_alike
from simulator.device.device import Device
from simulator.recording.format import EventLine
from simulator.render.software.rasteriser import rasterise
from simulator.replay.playback import Playback
from simulator.session.observers import FrameProgress, Progress, RunObserver, no_progress
from simulator.tools.touch_marks import RADIUS, TouchMark, TouchMarks
from simulator.tools.video.files import gif_file, mp4_file

ACTIVITY = "Writing the video"

# Each kind of file, and how many frames go to one picture. Viewers slow a GIF that is over 50 a second.
_KINDS = {".gif": (gif_file, 2), ".mp4": (mp4_file, 1)}
_DIMMED = ("lock", "call", "home")


def check_video_path(path: PathLike) -> None:
    """Raise unless a video can be written under this name."""
    suffix = Path(path).suffix.lower()
    if suffix not in _KINDS:
        raise InvalidValueError(f"Cannot save a video as {path}. End its name with .gif or .mp4.")
    if suffix == ".mp4" and not find_spec("imageio_ffmpeg"):
        raise PocketsimError(f"Writing {path} needs the video extra: pip install imageio-ffmpeg. A .gif does not.")


def write_video(playback: Playback, path: PathLike, *, progress: Progress = no_progress) -> None:
    """Play to the end, writing over whatever is at `path`.

    If the replay diverges or the game raises, the video ends there and the error is then raised.
    """
    check_video_path(path)
    open_file, stride = _KINDS[Path(path).suffix.lower()]
    session = playback.session
    failure = None
    marks = TouchMarks(session.device)
    session.device.event_listeners.append(marks.on_event)
    playback.advance(0)
    composer = _FrameComposer(playback)
    with open_file(Path(path), composer.size) as add:
        writer = _VideoWriter(add, composer, marks, stride)
        observers = [writer, FrameProgress(progress, playback.length, ACTIVITY)]
        try:
            playback.advance(playback.length, observers=observers)
            if not playback.length:
                session.current_frame()
        except Exception as error:
            if writer.is_writing:
                raise
            failure = error
        if writer.latest_frame != playback.frame:
            writer.on_frame(session.device)
        progress(playback.frame, playback.length, ACTIVITY)
    if failure:
        raise failure


class _VideoWriter(RunObserver):
    """Adds a picture for every `stride` frames."""

    def __init__(
        self, add: Callable[[PIL.Image.Image, int], None], composer: _FrameComposer, marks: TouchMarks, stride: int
    ) -> None:
        self.every = stride
        self.latest_frame: int | None = None
        self.is_writing = False  # it stays true if the file fails, which is no fault of the game
        self._add = add
        self._composer = composer
        self._marks = marks

    def on_frame(self, device: Device) -> None:
        self.is_writing = True
        self._add(self._composer.compose(self._marks.current()), self.every)
        self.is_writing = False
        self.latest_frame = device.frame


class _FrameComposer:
    """Makes each video frame. A video has one size, so for a game that rotates it is a square around the screen."""

    def __init__(self, playback: Playback) -> None:
        device = self._device = playback.session.device
        sizes = [device.profile.unfolded().mapping(orientation).pixel_size for orientation in _orientations(playback)]
        width, height = map(max, zip(*sizes, strict=True))
        self.size = width, height
        self._drawn: DisplayList | None = None
        self._screen = PIL.Image.new("RGB", self.size)

    def compose(self, marks: list[TouchMark]) -> PIL.Image.Image:
        frame = self._device.display_list
        drawn = self._drawn
        if frame and not (drawn and look_alike(frame, drawn)):
            self._screen = PIL.Image.fromarray(rasterise(frame))
            self._drawn = frame
        screen = self._screen
        mapping = self._device.mapping
        screen = screen.point(lambda level: level // 3) if self._device.state in _DIMMED else screen.copy()
        for x, y, faded in marks:
            disc = _disc(mapping.density, faded)
            center = mapping.to_pixels(x, y)
            screen.paste(disc, (round(center.x) - disc.width // 2, round(center.y) - disc.height // 2), disc)
        return screen if screen.size == self.size else PIL.ImageOps.pad(screen, self.size, color=(24, 26, 32))


def _orientations(playback: Playback) -> set[str]:
    """Those that the interface may take."""
    device = playback.session.device
    assert device.game
    found = {device.orientation}
    for line in playback.recording.lines():
        if isinstance(line, EventLine) and line.event.data.get("orientation") in device.game.orientations:
            found.add(line.event.data["orientation"])
        elif isinstance(line, EventLine) and line.event.kind == "relaunch":
            found.add(device.game.orientations[0])
    return found


@lru_cache(maxsize=64)
def _disc(scale: float, faded: float) -> PIL.Image.Image:
    """A white ring with a dark rim, which shows on any background. It is filled while the finger is down."""
    radius = RADIUS * (1 + faded / 2) * scale
    reach = int(radius + 2 * scale) + 1
    offsets = np.arange(-reach, reach) + 0.5
    distance = np.hypot(offsets, offsets[:, None])
    rim, ring, inside = (np.clip(radius + edge * scale - distance + 0.5, 0, 1) for edge in (1.5, 0, -2))
    white = ring - inside * (1 if faded else 0.6)
    alpha = white + 0.6 * (rim - ring)
    level = white / np.maximum(alpha, 1e-6)
    return PIL.Image.fromarray((np.dstack([level, level, level, alpha * (1 - faded)]) * 255 + 0.5).astype(np.uint8))
