"""The screen, kept as passes for the page to draw, which are far smaller than pixels.

Every frame is kept while the bytes last. A game that changes too much for that has its pictures thinned out evenly.
"""

from __future__ import annotations

import math
import zlib
from dataclasses import dataclass

from engine.events import FRAME_RATE
from engine.frame.display_list import DisplayList, look_alike
from simulator.tools.trace.chunks import pack_chunk
from simulator.tools.trace.rows import to_json
from simulator.tools.trace.textures import TextureStore

BUDGET = 8_000_000  # bytes, before base64
INITIAL_SHARE = 0.25  # the share that may be spent at once
TAIL_RESERVE = 0.1  # the share kept for the last seconds, where a failure usually is
TAIL_FRAMES = 3 * FRAME_RATE
CATCH_UP_FRAMES = 30 * FRAME_RATE  # over which a surplus is spent, or a deficit made up

# A chunk is unpacked whole by the page, and its cost is known only once it is packed.
CHUNK_FRAMES = 10 * FRAME_RATE
CHUNK_BYTES = 1_500_000
NEW_TEXTURE_BYTES = 100_000
BATCH_BYTES = 100


@dataclass
class _Picture:
    first: int
    last: int  # of the frames that are known to look like this
    display_list: DisplayList


class FrameStore:
    """Keeps the frames of a recording of so many, within the budget."""

    def __init__(self, length: int) -> None:
        self._length = length
        self._textures = TextureStore()
        self._chunks: list[bytes] = []
        self._starts: list[int] = []
        self._waiting: list[_Picture] = []
        self._waiting_bytes = 0
        self._texture_list: object = None
        self._spent = 0
        self._picture_cost = 0.0
        self._latest = -1

    def add(self, frame: int, display_list: DisplayList, *, important: bool) -> None:
        """Offer the next frame. An important one is always kept."""
        waiting = self._waiting
        if waiting and waiting[-1].last == frame - 1 and look_alike(waiting[-1].display_list, display_list):
            waiting[-1].last = frame
            return
        is_full = waiting and (self._waiting_bytes > CHUNK_BYTES or frame - waiting[0].first >= CHUNK_FRAMES)
        if is_full or (waiting and waiting[0].display_list.scale != display_list.scale):
            self._finish_chunk()
        if important or frame - self._latest >= self._stride(frame):
            self._latest = frame
            self._waiting.append(_Picture(frame, frame, display_list))
            for render_pass in display_list.passes:
                self._waiting_bytes += sum(batch.primitives.nbytes + BATCH_BYTES for batch in render_pass.batches)
            textures = display_list.passes[-1].textures
            texture_list = id(textures), len(textures)
            if texture_list != self._texture_list:
                self._texture_list = texture_list
                self._waiting_bytes += NEW_TEXTURE_BYTES

    def parts(self) -> dict[str, list[bytes]]:
        """The page's blocks of data, by name."""
        self._finish_chunk()
        files, file_numbers = self._textures.finish()
        index = zlib.compress(to_json({"starts": self._starts, "files": file_numbers}).encode())
        return {"pictures": [index], "chunk": self._chunks, "texture": files}

    def _stride(self, frame: int) -> int:
        """How many frames each picture must stand for."""
        if frame > self._length - TAIL_FRAMES:
            allowance = (BUDGET - self._spent) / max(self._length - frame, 1)
        else:
            steady = BUDGET * (1 - INITIAL_SHARE - TAIL_RESERVE) / self._length
            surplus = BUDGET * INITIAL_SHARE + steady * frame - self._spent
            allowance = steady + surplus / min(CATCH_UP_FRAMES, self._length - frame)
        return math.ceil(self._picture_cost / max(allowance, 1))

    def _finish_chunk(self) -> None:
        if not self._waiting:
            return
        excess_bytes = self._textures.excess_bytes
        spans = [(picture.first, picture.last) for picture in self._waiting]
        chunk = pack_chunk([picture.display_list for picture in self._waiting], spans, self._textures.key)
        self._textures.keep_only(self._waiting[-1].display_list.passes)
        cost = len(chunk) + self._textures.excess_bytes - excess_bytes
        self._spent += cost
        self._picture_cost = cost / sum(last - first + 1 for first, last in spans)
        self._chunks.append(chunk)
        self._starts.append(spans[0][0])
        self._waiting = []
        self._waiting_bytes = 0
