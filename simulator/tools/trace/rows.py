"""Rows of JSON, compressed as they come, so that a long trace takes little memory."""

from __future__ import annotations

import json
import zlib

to_json = json.JSONEncoder(separators=(",", ":")).encode


class Rows:
    """Each row begins with its frame, which is stored as the gap since the row before."""

    def __init__(self) -> None:
        self._packer = zlib.compressobj()
        self._packed = bytearray(self._packer.compress(b"["))
        self._frame = 0
        self._comma = ""

    def add(self, frame: int, *values: object) -> None:
        """Append a row. Frames never go backwards."""
        self._packed += self._packer.compress(f"{self._comma}{to_json((frame - self._frame, *values))}".encode())
        self._frame = frame
        self._comma = ","

    def packed(self) -> bytes:
        """All of them as one array. No row may be added afterwards."""
        return bytes(self._packed + self._packer.compress(b"]") + self._packer.flush())
