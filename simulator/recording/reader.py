"""Reads and checks a recording. It is never held whole, so its length costs no memory."""

from __future__ import annotations

import re
import warnings
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

from engine.errors import InvalidValueError, PocketsimError, PocketsimWarning, choose
from engine.events import FRAME_RATE
from engine.files import PathLike
from engine.orientation import one_orientation
from engine.storage import Storage
from simulator.device.events import make_event
from simulator.device.profile import Profile, load_profile, profile_from_values
from simulator.device.textures import LIMITS
from simulator.recording import checksum
from simulator.recording.format import DIGITS, FORMAT, MAX_FRAME, VERSION, ChecksLine, EventLine, Header, RecordingError
from simulator.recording.lines import error_at, numbered_objects

_CHECKS = re.compile(rf"(?:[0-9a-f]{{4}}|----){{0,{FRAME_RATE}}}")
_HEADER_KINDS: dict[str, tuple[tuple[type, ...], str]] = {
    "game": ((str,), "text"),
    "bundled": ((bool,), "true or false"),
    "orientation": ((str,), "text"),
    "seed": ((int,), "a whole number"),
    "limits": ((str,), "text"),
    "start": ((str,), "text"),
    "storage": ((dict,), "an object"),
    "device": ((dict, str), "a device's name, or a profile's values"),
    "files": ((dict,), "an object"),
}
_HEADER_KEYS = ("format", "version", "checksum", *_HEADER_KINDS)


class Recording:
    """Opening one checks every line, so that a fault is reported before any of it plays."""

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        self._opened = False
        number, first = next(numbered_objects(self.path, lambda number: None), (0, None))
        if first is None:
            raise RecordingError(f"{self.path} holds no recording: it has no whole header line.")
        try:
            self.header = self._header(_folded(first))
        except PocketsimError as error:
            raise error_at(self.path, number, error) from None
        self.verifiable = self.header.checksum == checksum.VERSION
        self.length = max((line.end for line in self.lines()), default=0)
        """In frames."""
        self._opened = True

    def lines(self) -> Generator[EventLine | ChecksLine, None, None]:
        latest = checked = 0
        for number, values in self._body():
            try:
                line = self._line(values)
                if line.frame < latest:
                    raise InvalidValueError(f"Frames are out of order: {line.frame} comes after {latest}.")
                if isinstance(line, ChecksLine) and line.checks:
                    if line.start < checked:
                        raise InvalidValueError(
                            f"Frame {checked} has two checksums. Delete this line, or the one before."
                        )
                    checked = line.frame
            except PocketsimError as error:
                raise error_at(self.path, number, error) from None
            latest = line.frame
            yield line

    def _body(self) -> Iterator[tuple[int, dict[str, Any]]]:
        objects = numbered_objects(self.path, self._warn_of_cut)
        next(objects, None)
        return objects

    def _warn_of_cut(self, number: int) -> None:
        if not self._opened:
            message = f"{self.path}, line {number}: the last line is cut off. Replaying what is whole."
            warnings.warn(message, PocketsimWarning, stacklevel=2)

    def _header(self, values: dict[str, Any]) -> Header:
        if values.get("format") != FORMAT:
            raise InvalidValueError(f'This is not a recording: its first line must have "format": "{FORMAT}".')
        if (version := values.get("version")) != VERSION:
            is_newer = isinstance(version, (int, float)) and version > VERSION
            fix = "Upgrade pocketsim." if is_newer else f'Write "version": {VERSION}.'
            raise InvalidValueError(
                f"The recording's version is {version!r:.40}, and this pocketsim reads {VERSION}. {fix}"
            )
        for key in values:
            choose("header key", key, _HEADER_KEYS)
        values = {key: _whole(value) for key, value in values.items() if value is not None}
        for key, (kinds, takes) in _HEADER_KINDS.items():
            if key in values and type(values[key]) not in kinds:
                raise InvalidValueError(f"The header's {key} is {values[key]!r:.40}. It takes {takes}.")
        game, orientation = values.get("game"), values.get("orientation")
        if game is not None and not values.get("bundled"):
            game = self.path.resolve().parent / game.replace("\\", "/")
        return Header(
            game,
            self._profile(values.get("device", "iphone")),
            None if orientation is None else one_orientation(orientation, flat=True),
            values.get("seed", 0),
            choose("limits setting", values.get("limits", "strict"), LIMITS),
            values.get("start"),
            dict(Storage(values.get("storage"))),
            values.get("files", {}),
            values.get("checksum", checksum.VERSION),
        )

    def _profile(self, device: str | dict[str, Any]) -> Profile:
        if isinstance(device, dict):
            return profile_from_values(device, "device")
        try:
            return load_profile(self.path.parent / device if device.endswith((".yaml", ".yml")) else device)
        except OSError as error:
            raise InvalidValueError(f"The device {device!r:.40} cannot be read: {error.strerror}.") from None

    def _line(self, values: dict[str, Any]) -> EventLine | ChecksLine:
        if not "".join(values).islower():
            values = _folded(values)
        if "format" in values:
            raise InvalidValueError("This is a second header. A file holds one recording: split it here.")
        frame = _whole(values.pop("frame", None))
        if type(frame) is not int or frame < 0:
            raise InvalidValueError(f'Each line needs a "frame", a whole number from 0 up, not {frame!r:.40}.')
        if "event" in values:
            kind = values.pop("event")
            line: EventLine | ChecksLine = EventLine(
                frame, make_event(kind.lower() if isinstance(kind, str) else kind, values)
            )
            if "image" in values and not self._opened:
                from simulator.device.camera import decode_photo

                decode_photo(values["image"])
        elif list(values) == ["checks"]:
            line = ChecksLine(frame, _checks(values["checks"], frame) if self.verifiable else "")
        else:
            raise InvalidValueError('Beside its "frame", each line has either an "event" and its fields, or "checks".')
        if line.end > MAX_FRAME:
            raise InvalidValueError(f"Frame {frame:,} is past the limit of {MAX_FRAME:,} frames, a day of play.")
        return line


def _checks(checks: object, frame: int) -> str:
    if not isinstance(checks, str) or not _CHECKS.fullmatch(checks.lower()) or len(checks) > DIGITS * frame:
        raise InvalidValueError(
            "The checks are damaged: they are four hex digits a frame. Delete the line to skip them."
        )
    return checks.lower()


def _folded(values: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in values.items()}


def _whole(value: Any) -> Any:
    """Some JSON tools write 3 as 3.0."""
    return int(value) if type(value) is float and value.is_integer() else value
