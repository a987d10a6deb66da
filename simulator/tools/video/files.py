"""Writes GIF and MP4 files a picture at a time, so that a video's length costs no memory."""

from __future__ import annotations

import shutil
import struct
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
import PIL.GifImagePlugin
import PIL.Image
import PIL.ImageChops

from engine.errors import PocketsimError
from engine.events import FRAME_RATE
from engine.files import atomic_open

Add = Callable[[PIL.Image.Image, int], None]  # takes a picture, and how many frames it lasts

CLEAR = 255  # the GIF colour that lets the picture before show through
MAX_HOLD = 600 * FRAME_RATE  # a GIF counts hundredths of a second in 16 bits
_LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"


@contextmanager
def gif_file(path: Path, size: tuple[int, int]) -> Iterator[Add]:
    """Pillow's own writer keeps every picture until the end, so it is used here only to encode each."""
    with atomic_open(path) as file:
        file.write(b"GIF89a" + struct.pack("<2H3B", *size, 0x70, 0, 0) + _LOOP_FOR_EVER)
        gif = _Gif(file)
        yield gif.add
        gif.flush()
        file.write(b";")


class _Gif:
    """Stores only the pixels that change, each picture in its own 255 colours."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._written: PIL.Image.Image | None = None
        self._held: PIL.Image.Image | None = None  # waits until it is known how long it lasts
        self._held_since = self._frame = 0

    def add(self, picture: PIL.Image.Image, frames: int) -> None:
        if picture != self._held or self._frame - self._held_since >= MAX_HOLD:
            self.flush()
            self._held_since = self._frame
            self._held = picture
        self._frame += frames

    def flush(self) -> None:
        picture = self._held
        before = self._written
        if picture is None:
            return
        difference = PIL.ImageChops.difference(picture, before) if before else PIL.Image.new("RGB", picture.size, 1)
        box = difference.getbbox() or (0, 0, 1, 1)
        steps = np.asarray(difference.crop(box))
        patch = _in_palette(picture.crop(box), (steps[..., 0] | steps[..., 1] | steps[..., 2]) != 0)
        hundredths = round(self._frame * 100 / FRAME_RATE) - round(self._held_since * 100 / FRAME_RATE)
        options = {"duration": 10 * hundredths, "disposal": 1, "include_color_table": True}
        pieces = PIL.GifImagePlugin.getdata(patch, box[:2], **options, **({"transparency": CLEAR} if before else {}))
        self._file.writelines(pieces)
        self._written = picture
        self._held = None


def _in_palette(picture: PIL.Image.Image, changed: np.ndarray) -> PIL.Image.Image:
    """The palette is chosen from the changed pixels alone."""
    places = np.flatnonzero(changed)
    indices = np.full(changed.shape, CLEAR, np.uint8)
    palette: list[int] = []
    if len(places):
        pixels = PIL.Image.fromarray(np.asarray(picture).reshape(1, -1, 3).take(places, axis=1))
        is_plain = pixels.getcolors(CLEAR) is not None  # then the slower method is both quick and exact
        pixels = pixels.quantize(CLEAR, PIL.Image.Quantize.MEDIANCUT if is_plain else PIL.Image.Quantize.FASTOCTREE)
        indices.ravel()[places] = np.asarray(pixels)[0]
        palette = (pixels.getpalette() or [])[: 3 * CLEAR]
    patch = PIL.Image.fromarray(indices)
    patch.putpalette(bytes(palette).ljust(3 * 256, b"\0"))
    return patch


@contextmanager
def mp4_file(path: Path, size: tuple[int, int]) -> Iterator[Add]:
    """H.264, through imageio-ffmpeg."""
    import imageio_ffmpeg  # only an MP4 needs it, so other formats start without it

    # ffmpeg seeks back to finish an MP4's index, so it needs a file of its own rather than a pipe.
    with atomic_open(path) as file, tempfile.TemporaryDirectory() as folder:
        draft = Path(folder) / "video.mp4"
        options = [
            "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-preset", "veryfast", "-crf", "18", "-colorspace", "smpte170m",
            "-movflags", "+faststart",
        ]  # fmt: skip
        writer = imageio_ffmpeg.write_frames(
            str(draft), size, fps=FRAME_RATE, codec="libx264", quality=None, macro_block_size=1,
            ffmpeg_log_level="error", output_params=options,
        )  # fmt: skip
        with closing(writer):
            writer.send(None)

            def add(picture: PIL.Image.Image, frames: int) -> None:
                with _ffmpeg_errors(path):
                    writer.send(picture.tobytes() * frames)

            yield add
        with _ffmpeg_errors(path):
            imageio_ffmpeg.count_frames_and_secs(draft)  # the writer ignores ffmpeg's exit status
        with draft.open("rb") as video:
            shutil.copyfileobj(video, file)


@contextmanager
def _ffmpeg_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError):
        raise PocketsimError(f"Cannot write {path}: ffmpeg failed. Check the free space, or write a .gif.") from None
