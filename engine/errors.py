"""Our errors and warnings. Each message names the thing, the rule and the fix."""

from __future__ import annotations

from collections.abc import Iterable


class PocketsimError(Exception):
    """The base of every error that pocketsim raises."""

    exit_code = 2  # of the command: 2 for bad input, 1 for a failed check, replay or game


class AssetError(PocketsimError):
    """A file of the game's is missing, damaged or of a kind that is not supported."""


class InvalidValueError(PocketsimError, ValueError):
    """An argument has an impossible value."""


class UsageError(PocketsimError, TypeError):
    """The API was used in a way that cannot work: a wrong type, name or moment."""


class MissingHardwareError(PocketsimError):
    """The device has no such sensor."""


class PocketsimWarning(UserWarning):
    """The game goes on, but not as it was probably meant to."""


def plural(count: int, noun: str, many: str | None = None) -> str:
    """A count with its noun: "1 frame", "1,200 frames". `many` is the plural, where adding an s is wrong."""
    return f"{count:,} {noun if count == 1 else many or noun + 's'}"


def nearest(name: object, choices: Iterable[str], cutoff: float = 0.5) -> str | None:
    """The choice most like `name`, whatever its letter case."""
    import difflib  # only a mistake needs it, so a game starts without it

    by_folded = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(str(name).casefold(), by_folded, n=1, cutoff=cutoff)
    return by_folded[close[0]] if close else None


def did_you_mean(name: object, choices: Iterable[str]) -> str:
    """A sentence that suggests the nearest choice, with a leading space; empty if none is near."""
    best = nearest(name, choices)
    return f" Did you mean {best!r}?" if best else ""


def choose(what: str, name: object, choices: Iterable[str]) -> str:
    """Return `name` if it is one of `choices`; otherwise raise an error that lists them."""
    choices = list(choices)
    if isinstance(name, str) and name in choices:
        return name
    raise InvalidValueError(f"Unknown {what} {name!r}.{did_you_mean(name, choices)} Choose from: {', '.join(choices)}.")
