"""Reads a recording a line at a time, so that its length costs no memory."""

from __future__ import annotations

import codecs
import json
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from engine.errors import BadValueError, PocketsimError, PocketsimWarning, choose
from engine.events import FRAME_RATE
from engine.files import PathLike
from engine.orientation import one_orientation
from engine.storage import Storage
from simulator.device.events import make_event
from simulator.device.profile import load_profile, profile_from_values
from simulator.device.textures import LIMITS
from simulator.recording import checksum
from simulator.recording.format import FORMAT, MAX_FRAME, VERSION, ChecksLine, EventLine, Header, RecordingError

MAX_LINE = 16_000_000  # characters; room for a photo
_CHECKS = re.compile(rf"([0-9a-f]{{4}}|----){{0,{FRAME_RATE}}}")
_HEADER_KEYS = (
    "format", "version", "game", "bundled", "orientation", "seed", "limits", "start", "checksum", "storage", "device",
    "files",
)  # fmt: skip


class Recording:
    """Opening one checks every line, so that a fault is reported before any of it plays."""

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        self._opened = False
        number, first = next(self._objects(), (0, None))
        if first is None:
            raise RecordingError(f"{self.path} holds no recording: it has no whole header line.")
        try:
            self.header = self._header(first)
        except PocketsimError as error:
            raise self._at(number, error) from None
        self.length = 0
        """In frames."""
        for line in self.lines():
            self.length = max(self.length, line.frame + isinstance(line, EventLine))
        self._opened = True

    @property
    def verifiable(self) -> bool:
        return self.header.checksum == checksum.VERSION

    def lines(self) -> Iterator[EventLine | ChecksLine]:
        objects, latest = self._objects(), 0
        next(objects, None)
        for number, values in objects:
            try:
                line = self._line(values)
                if line.frame < latest:
                    raise BadValueError(f"Frames are out of order: {line.frame} comes after {latest}.")
            except PocketsimError as error:
                raise self._at(number, error) from None
            latest = line.frame
            yield line

    def _objects(self) -> Iterator[tuple[int, dict[str, Any]]]:
        try:
            with self.path.open("rb") as probe:
                is_wide = probe.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
            with self.path.open(encoding="utf-16" if is_wide else "utf-8-sig", errors="surrogateescape") as file:
                for number, text in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
                    if len(text) >= MAX_LINE:
                        raise self._at(number, f"The line is over {MAX_LINE:,} characters long.")
                    if (values := self._object(number, text)) is not None:
                        yield number, values
        except (OSError, UnicodeError) as error:
            raise RecordingError(f"Cannot read {self.path}: {getattr(error, 'strerror', None) or error}.") from None

    def _object(self, number: int, text: str) -> dict[str, Any] | None:
        if not text.isascii():  # an editor may have saved it as Windows-1252
            text = re.sub(
                "[\udc80-\udcff]", lambda byte: bytes([ord(byte[0]) & 0xFF]).decode("cp1252", "replace"), text
            )
        stripped = text.strip().strip("\x1a\ufeff")
        if not stripped or stripped.startswith(("#", "//")):
            return None
        try:
            values = json.loads(stripped)
        except (ValueError, RecursionError) as error:
            if text.endswith("\n") or not stripped.startswith("{"):
                raise self._at(number, f"This is not valid JSON ({getattr(error, 'msg', 'too deep')}).") from None
            if number > 1 and not self._opened:
                message = f"{self.path}, line {number}: the last line is cut off. Replaying what is whole."
                warnings.warn(message, PocketsimWarning, stacklevel=2)
            return None
        if not isinstance(values, dict):
            raise self._at(number, "Each line must be one JSON object, in braces.")
        return {key.strip().lower(): value for key, value in values.items()}

    def _header(self, values: dict[str, Any]) -> Header:
        if values.get("format") != FORMAT:
            raise BadValueError(f'This is not a recording: its first line must have "format": "{FORMAT}".')
        if (version := values.get("version")) != VERSION:
            mend = "Upgrade pocketsim." if isinstance(version, int) and version > VERSION else "Mend the header."
            raise BadValueError(f"The recording's version is {version!r}, and this pocketsim reads {VERSION}. {mend}")
        for key in values:
            choose("header key", key, _HEADER_KEYS)
        for key, kind in {"game": str, "start": str, "seed": int, "storage": dict, "files": dict}.items():
            if values.get(key) is not None and type(values[key]) is not kind:
                raise BadValueError(f"The header's {key} is {values[key]!r:.40}; it must be a JSON {kind.__name__}.")
        game, device, orientation = values.get("game"), values.get("device", "iphone"), values.get("orientation")
        if game is not None and not values.get("bundled"):
            game = self.path.resolve().parent / game.replace("\\", "/")
        return Header(
            game,
            load_profile(device) if isinstance(device, str) else profile_from_values(device, "device"),
            None if orientation is None else one_orientation(orientation, flat=True),
            values.get("seed") or 0,
            choose("limits setting", values.get("limits", "strict"), LIMITS),
            values.get("start"),
            dict(Storage(values.get("storage"))),
            values.get("files") or {},
            values.get("checksum", checksum.VERSION),
        )

    def _line(self, values: dict[str, Any]) -> EventLine | ChecksLine:
        frame = values.pop("frame", None)
        frame = int(frame) if isinstance(frame, float) and frame.is_integer() else frame
        if type(frame) is not int or frame < 0:
            raise BadValueError(f'Each line needs a "frame", a whole number from 0 up, not {frame!r:.40}.')
        if frame > MAX_FRAME:
            raise BadValueError(f"Frame {frame:,} is past the limit of {MAX_FRAME:,}, a day of play.")
        if "checks" not in values:
            kind = values.pop("event", None)
            event = make_event(kind.lower() if isinstance(kind, str) else kind, values)
            if event.kind == "photo" and not self._opened:
                from simulator.device.camera import decode_photo

                decode_photo(event.data["image"])
            return EventLine(frame, event)
        if not self.verifiable:
            return ChecksLine(frame, "")
        checks = str(values["checks"]).lower()
        if not _CHECKS.fullmatch(checks) or len(checks) > 4 * frame:
            raise BadValueError(
                "The checks are damaged: they are four hex digits a frame. Delete the line to skip them."
            )
        return ChecksLine(frame, checks)

    def _at(self, number: int, problem: object) -> RecordingError:
        return RecordingError(f"{self.path}, line {number}: {problem}")
