"""Reads and checks a recording of any version, as editors save it and as a killed process leaves it."""

from __future__ import annotations

import json
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from engine.assets.json_nesting import load_json
from engine.errors import InvalidValueError, PocketsimError, PocketsimWarning, choose
from engine.events import FRAME_RATE
from engine.files import PathLike, decode_text
from engine.geometry.orientation import one_orientation
from engine.host.storage import Storage
from simulator.device.events import make_event
from simulator.device.profile import Profile, bundled_profile, load_profile, profile_from_values
from simulator.device.services.camera import decode_photo
from simulator.device.services.table import checked_settings
from simulator.device.services.textures import LIMITS
from simulator.recording import detail
from simulator.recording.checksums import DIGITS
from simulator.recording.fingerprints import DISTANCES, Fingerprint
from simulator.recording.format import (
    CRASHED,
    FORMAT,
    MAX_FRAME,
    VERSION,
    ChecksLine,
    EventLine,
    Header,
    Line,
    RecordingError,
)
from simulator.recording.frame_times import FrameTimes
from simulator.recording.recording import Recording
from simulator.recording.spool import Spool
from simulator.recording.targets import TouchTarget

MAX_BYTES = 1 << 30
MAX_LINE = 16_000_000  # characters; room for a photo
_BLANKS = " \t\r\n\f\xa0\ufeff\x1a\0"  # a power cut can leave zeros at the end of a file
_MERGE_MARKERS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")
_RULE = "Each line must be one JSON object, in braces."
_HEADER_KINDS: dict[str, tuple[tuple[type, ...], str]] = {
    "game": ((str,), "text"),
    "bundled": ((bool,), "true or false"),
    "orientation": ((str,), "text"),
    "seed": ((int,), "a whole number"),
    "limits": ((str,), "text"),
    "start": ((str,), "text"),
    "settings": ((dict,), "an object"),
    "storage": ((dict,), "an object"),
    "device": ((dict, str), "a device's name, or a profile's values"),
    "files": ((dict,), "an object"),
    "system": ((dict,), "an object"),
    "frame_times": ((dict,), "an object"),
}
_HEADER_KEYS = ("format", "version", "checksum", *_HEADER_KINDS)
_CHECKS_KEYS = {"checks", "layers", "detail", "fingerprints", "targets"}


def read_recording(path: PathLike) -> Recording:
    """Read a file and check every line, so that a fault is reported before any of it plays."""
    path = Path(path)
    spool = Spool[Line]()
    checker = None
    incomplete: tuple[int, PocketsimError] | None = None
    for number, text in enumerate(split_lines(read_text(path)), 1):
        try:
            values = parse_line(text)
            if values is None:
                continue
            if checker:
                spool.append(checker.line(values))
            elif not incomplete:
                checker = LineChecker(_header(values, path.resolve().parent))
        except PocketsimError as error:
            if isinstance(error, IncompleteLineError) and not incomplete:
                incomplete = number, error
                continue
            raise _error_at(path, *(incomplete or (number, error))) from None
        if incomplete:  # it was not the last line
            raise _error_at(path, *incomplete)
    if checker is None:
        raise RecordingError(f"{path} holds no recording: it has no whole header line.")
    if incomplete:
        message = f"{path}, line {incomplete[0]}: the last line is cut off. Replaying what is whole."
        warnings.warn(message, PocketsimWarning, stacklevel=2)
    return Recording(checker.header, spool=spool, path=path, is_cut_off=bool(incomplete))


def parse_header(text: str, folder: Path | None = None) -> Header:
    """The header in a line of text. Its paths are relative to `folder`; without one it must list its device."""
    try:
        return _header(parse_line(text) or {}, folder)
    except PocketsimError as error:
        raise RecordingError(str(error)) from None


class LineChecker:
    """Checks the lines of a recording's body, one after another."""

    def __init__(self, header: Header) -> None:
        self.header = header
        self._digits = next((digits for version, digits in DIGITS.items() if version == header.checksum), 0)
        self._latest = 0
        self._checked = 0

    def check(self, text: str) -> list[Line]:
        """The next lines, from text that holds whole ones."""
        try:
            return [self.line(values) for values in map(parse_line, split_lines(text)) if values is not None]
        except PocketsimError as error:
            raise RecordingError(str(error)) from None

    def line(self, values: dict[str, Any]) -> Line:
        """The next line, from its object."""
        if "format" in values:
            raise InvalidValueError("This is a second header. A file holds one recording: split it here.")
        frame = _whole(values.pop("frame", None))
        if type(frame) is not int or frame < 0:
            raise InvalidValueError(f'Each line needs a "frame", a whole number from 0 up, not {frame!r:.40}.')
        line: Line
        if "event" in values:
            line = _event_line(frame, values)
        elif "checks" in values and (values.keys() <= _CHECKS_KEYS or not self._digits):
            line = self._checks_line(frame, values) if self._digits else ChecksLine(frame)
        else:
            raise InvalidValueError('Beside its "frame", each line has either an "event" and its fields, or "checks".')
        if line.end > MAX_FRAME:
            raise InvalidValueError(f"Frame {frame:,} is past the limit of {MAX_FRAME:,} frames, a day of play.")
        if frame < self._latest:
            raise InvalidValueError(f"Frames are out of order: {frame} comes after {self._latest}.")
        self._latest = frame
        return line

    def _checks_line(self, frame: int, values: dict[str, Any]) -> ChecksLine:
        text = values["checks"]
        layers = values.get("layers", {})
        encoded = values.get("detail", "")
        fingerprints = values.get("fingerprints", [])
        one = f"[0-9a-f]{{{self._digits}}}|{CRASHED * self._digits}"
        checks = re.findall(one, text.lower()) if isinstance(text, str) else None
        if checks is None or len(checks) * self._digits != len(text) or len(checks) > min(frame, FRAME_RATE):
            raise _damaged(f"The checks are damaged: they are {self._digits} hex digits a frame.")
        if not isinstance(layers, dict) or not all(map(_is_stack, layers, layers.values())):
            raise _damaged('The "layers" are damaged: they are a list of names for each frame.')
        if not detail.is_intact(encoded):
            raise _damaged('The "detail" is damaged.')
        if not isinstance(fingerprints, list) or not all(map(_is_fingerprint, fingerprints)):
            raise _damaged('The "fingerprints" are damaged: each is a kind, a name, a digest and a summary.')
        if checks:
            if frame - len(checks) < self._checked:
                raise InvalidValueError(
                    f"Frame {self._checked} has two checksums. Delete this line, or the one before."
                )
            self._checked = frame
        return ChecksLine(
            frame=frame,
            checks=checks,
            layers={int(key): names for key, names in layers.items()},
            detail=encoded,
            fingerprints=[Fingerprint(*fields) for fields in fingerprints],
            targets=_targets(values.get("targets", [])),
        )


def _damaged(problem: str) -> InvalidValueError:
    return InvalidValueError(f"{problem} Delete the line to skip its frames.")


def _targets(values: Any) -> list[TouchTarget]:
    try:
        targets = [{key: _whole(value) for key, value in target.items()} for target in values]
        return [TouchTarget.from_values(target) for target in targets]
    except (AttributeError, TypeError, ValueError):
        raise InvalidValueError('The "targets" are damaged. Delete that key, and `--update` notes them anew.') from None


def _is_stack(frame: str, names: object) -> bool:
    is_frame = re.fullmatch("[0-9]{1,9}", frame) is not None
    return is_frame and isinstance(names, list) and all(isinstance(name, str) for name in names)


def _is_fingerprint(fields: object) -> bool:
    if not isinstance(fields, list) or len(fields) != len(Fingerprint._fields):
        return False
    return all(isinstance(field, str) for field in fields) and fields[0] in DISTANCES and detail.is_intact(fields[3])


def _event_line(frame: int, values: dict[str, Any]) -> EventLine:
    kind = values.pop("event")
    event = make_event(kind.lower() if isinstance(kind, str) else kind, values)
    if "image" in values:
        decode_photo(values["image"])
    return EventLine(frame, event)


def _header(values: dict[str, Any], folder: Path | None) -> Header:
    if values.get("format") != FORMAT:
        raise InvalidValueError(f'This is not a recording: its first line must have "format": "{FORMAT}".')
    version = values.get("version")
    if version not in list(range(1, VERSION + 1)):
        is_newer = isinstance(version, (int, float)) and version > VERSION
        fix = "Upgrade pocketsim." if is_newer else f'Write "version": {VERSION}.'
        raise InvalidValueError(
            f"The recording's version is {version!r:.40}, and this pocketsim reads 1 to {VERSION}. {fix}"
        )
    for key in values:
        choose("header key", key, _HEADER_KEYS)
    values = {key: _whole(value) for key, value in values.items() if value is not None}
    for key, (kinds, takes) in _HEADER_KINDS.items():
        if key in values and type(values[key]) not in kinds:
            raise InvalidValueError(f"The header's {key} is {values[key]!r:.40}. It takes {takes}.")
    game = values.get("game")
    orientation = values.get("orientation")
    if game is not None and not values.get("bundled"):
        game = (folder or Path()) / game.replace("\\", "/")
    return Header(
        game=game,
        profile=_profile(values.get("device", "iphone"), folder),
        orientation=None if orientation is None else one_orientation(orientation, flat=True),
        seed=values.get("seed", 0),
        limits=choose("limits setting", values.get("limits", "strict"), LIMITS),
        start=values.get("start"),
        storage=dict(Storage(values.get("storage"))),
        files=values.get("files", {}),
        checksum=values.get("checksum", values["version"]),
        system=values.get("system", {}),
        frame_times=FrameTimes.read(values["frame_times"]) if "frame_times" in values else None,
        settings=checked_settings(values.get("settings", {})),
    )


def _profile(device: str | dict[str, Any], folder: Path | None) -> Profile:
    if isinstance(device, dict):
        return profile_from_values(device, "device")
    if folder is None:
        raise InvalidValueError(f"The header's device is {device!r:.40}. Here it takes all of a profile's values.")
    is_file = device.lower().endswith((".yaml", ".yml"))
    try:
        return load_profile(folder / device) if is_file else bundled_profile(device)
    except OSError as error:
        raise InvalidValueError(f"The device {device!r:.40} cannot be read: {error.strerror}.") from None


def _error_at(path: Path, number: int, problem: object) -> RecordingError:
    return RecordingError(f"{path}, line {number}: {problem}")


def _whole(value: Any) -> Any:
    """Some JSON tools write 3 as 3.0."""
    return int(value) if type(value) is float and value.is_integer() else value


class IncompleteLineError(InvalidValueError):
    """A line stops in the middle of its object, as the last line of a killed process may."""


def read_text(path: Path) -> str:
    """A recording's text. The file is closed again at once, since Windows cannot replace an open file."""
    try:
        if path.exists() and not path.is_file():
            raise RecordingError(f"{path} is not a plain file. Give a recording, whose name ends in .jsonl.")
        if path.stat().st_size > MAX_BYTES:
            raise RecordingError(f"{path} is larger than a recording may be, {MAX_BYTES:,} bytes.")
        return decode_text(path.read_bytes())
    except (OSError, ValueError) as error:
        raise RecordingError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None


def split_lines(text: str) -> Iterator[str]:
    """Each line, with its ending. `str.splitlines` would also split inside JSON strings."""
    return (match[0] for match in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))


def parse_line(text: str) -> dict[str, Any] | None:
    """A line's object, with its keys in lower case. None for a blank line or a comment."""
    text = text.strip(_BLANKS)
    if not text or text.startswith(("#", "//")):
        return None
    if len(text) >= MAX_LINE:
        raise InvalidValueError(f"The line is over {MAX_LINE:,} characters long.")
    if text.startswith("```"):
        raise InvalidValueError("This is a Markdown code fence, not valid JSON. Remove the lines that begin with ```.")
    if text.startswith(_MERGE_MARKERS):
        raise InvalidValueError(
            "This is a git conflict marker, not valid JSON. Keep one side of the merge, and then update the checksums "
            "with `pocketsim replay FILE --update`."
        )
    try:
        values = load_json(text)
    except json.JSONDecodeError as error:
        kind = IncompleteLineError if _is_incomplete(text, error) else InvalidValueError
        raise kind(f"This is not valid JSON ({error.msg}: column {error.colno}). {_RULE}") from None
    except (ValueError, RecursionError):
        raise InvalidValueError(f"This is not valid JSON (too large). {_RULE}") from None
    if not isinstance(values, dict):
        raise InvalidValueError(_RULE)
    return {key.lower(): value for key, value in values.items()}


def _is_incomplete(text: str, error: json.JSONDecodeError) -> bool:
    """A line may be cut just after a brace within it, but a line that is only damaged is closed."""
    if not text.startswith("{") or error.msg == "Extra data":
        return False
    return not text.endswith("}") or error.pos == len(text) or error.msg.startswith("Unterminated")
