"""The values of a saved game that a run is to start from. The file is only ever read."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from engine.assets.limits import MAX_TEXT_BYTES, errors_for, read_file
from engine.assets.markup import parse_document
from engine.errors import InvalidValueError
from engine.files import PathLike, decode_text, expand_home
from engine.host.storage.plain import plain_copy
from simulator.device.services.shared_save import FORMAT, VERSION, NewerVersionError, parse_save

_EXAMPLE = 'It takes a saved game, or JSON such as {"level": 7}.'


def read_stored_values(file: PathLike) -> dict[str, Any]:
    """The values in a save file, or in a JSON object of keys and values."""
    if str(file).lstrip().startswith("{"):
        raise InvalidValueError("--storage takes the name of a file. Put the JSON in one, such as late.json.")
    path = expand_home(file)
    data = read_file(path, MAX_TEXT_BYTES)
    text = decode_text(data).strip()
    if not text.startswith(("{", "//", "/*", "#", "```")):  # of the last four, `parse_document` names the fault
        raise InvalidValueError(f"{path} {'holds no JSON object' if text else 'is empty'}. {_EXAMPLE}")
    with errors_for(path):
        values = parse_document(data)
    assert isinstance(values, dict)
    if _is_save(values):
        values = _values_of_save(path, text)
    try:
        return dict(plain_copy(values))
    except InvalidValueError as error:
        raise InvalidValueError(f"In {path}, {error}") from None


def _is_save(document: dict[str, Any]) -> bool:
    lowered = {key.lower(): value for key, value in document.items()}
    return str(lowered.get("format")).strip().lower() == FORMAT or lowered.keys() == {"version", "values"}


def _values_of_save(path: Path, text: str) -> Any:
    try:
        return parse_save(text)["values"]
    except NewerVersionError as error:
        raise InvalidValueError(
            f"{path} is from a newer pocketsim (version {error}; this one reads {VERSION}). Upgrade pocketsim."
        ) from None
    except ValueError as error:
        raise InvalidValueError(f"{path} is a damaged saved game: {error}. {_EXAMPLE}") from None
