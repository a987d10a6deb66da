"""The screen, kept as display lists for the page to draw: far smaller than pixels, and it needs no rasteriser.

Every frame is kept while the bytes last. A game that changes too much for that has its pictures thinned out evenly.
"""

from __future__ import annotations

import math
import zlib
from dataclasses import dataclass

from engine.events import FRAME_RATE
from engine.graphics.display_list import DisplayList, look_alike
from simulator.testing.trace.packing import to_json
from simulator.testing.trace.quads import pack_quads
from simulator.testing.trace.textures import Textures

BUDGET = 8_000_000  # bytes, before base64
HEAD_START = 0.25  # the share that may be spent at once
FINALE = 0.1  # the share kept for the last seconds, where a failure usually is
FINALE_FRAMES = 3 * FRAME_RATE
CATCH_UP_FRAMES = 30 * FRAME_RATE  # over which a surplus is spent, or a debt paid off

# A reel is unpacked whole by the page, and its cost is known only once it is packed.
REEL_FRAMES = 10 * FRAME_RATE
REEL_BYTES = 1_500_000
NEW_TEXTURE_BYTES = 100_000
STATE_BYTES = 100


@dataclass
class _Picture:
    first: int
    last: int  # of the frames that are known to look like this
    display_list: DisplayList


class Pictures:
    def __init__(self, length: int) -> None:
        self._length = length
        self._textures = Textures()
        self._reels: list[bytes] = []
        self._starts: list[int] = []
        self._waiting: list[_Picture] = []
        self._waiting_bytes = 0
        self._catalog: object = None
        self._spent = 0
        self._picture_cost = 0.0
        self._latest = -1

    def add(self, frame: int, display_list: DisplayList, *, important: bool) -> None:
        waiting = self._waiting
        if waiting and waiting[-1].last == frame - 1 and look_alike(waiting[-1].display_list, display_list):
            waiting[-1].last = frame
            return
        if waiting and (self._waiting_bytes > REEL_BYTES or frame - waiting[0].first >= REEL_FRAMES):
            self._finish_reel()
        if important or frame - self._latest >= self._stride(frame):
            self._latest = frame
            self._waiting.append(_Picture(frame, frame, display_list))
            self._waiting_bytes += len(display_list.data) + STATE_BYTES * len(display_list.states)
            if (catalog := (id(display_list.textures), len(display_list.textures))) != self._catalog:
                self._catalog = catalog
                self._waiting_bytes += NEW_TEXTURE_BYTES

    def parts(self) -> dict[str, list[bytes]]:
        self._finish_reel()
        files, file_numbers = self._textures.finish()
        index = zlib.compress(to_json({"starts": self._starts, "files": file_numbers}).encode())
        return {"pictures": [index], "reel": self._reels, "texture": files}

    def _stride(self, frame: int) -> int:
        """How many frames each picture must stand for."""
        if frame > self._length - FINALE_FRAMES:
            allowance = (BUDGET - self._spent) / max(self._length - frame, 1)
        else:
            steady = BUDGET * (1 - HEAD_START - FINALE) / self._length
            surplus = BUDGET * HEAD_START + steady * frame - self._spent
            allowance = steady + surplus / min(CATCH_UP_FRAMES, self._length - frame)
        return math.ceil(self._picture_cost / max(allowance, 1))

    def _finish_reel(self) -> None:
        if not self._waiting:
            return
        overdraft = self._textures.overdraft
        spans = [(picture.first, picture.last) for picture in self._waiting]
        reel = pack_quads([picture.display_list for picture in self._waiting], spans, self._textures.number)
        self._textures.keep_only(self._waiting[-1].display_list.textures)
        cost = len(reel) + self._textures.overdraft - overdraft
        self._spent += cost
        self._picture_cost = cost / sum(last - first + 1 for first, last in spans)
        self._reels.append(reel)
        self._starts.append(spans[0][0])
        self._waiting, self._waiting_bytes = [], 0
