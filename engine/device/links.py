"""Checks the addresses that a game may fetch, open or share."""

from __future__ import annotations

from collections.abc import Sequence
from urllib.parse import urlsplit

from engine.errors import InvalidValueError, UsageError

MAX_URL_LENGTH = 8000
LINK_SCHEMES = ("http", "https", "mailto")


def checked_url(url: object, schemes: Sequence[str], user: str) -> str:
    """`url`, if it is a whole address with one of these schemes. `user` is what the error says takes it."""
    if not isinstance(url, str):
        raise UsageError(f'{user} takes an address as text, such as "https://example.com", not {url!r:.60}.')
    if len(url) > MAX_URL_LENGTH:
        raise InvalidValueError(f"The address has {len(url):,} characters. {user} takes up to {MAX_URL_LENGTH:,}.")
    if not url.isprintable():
        raise InvalidValueError(f"The address {url!r:.80} has a control character. Encode it with urllib.parse.quote.")
    scheme = url.partition(":")[0].lower()
    starts = [f"{name}:" if name == "mailto" else f"{name}://" for name in schemes]
    if not url.lower().startswith(tuple(starts)):
        raise InvalidValueError(f"{user} cannot take {url!r:.80}. The address must begin with {' or '.join(starts)}.")
    if scheme == "mailto":
        return str(url)
    try:
        parts = urlsplit(url)
        has_host = bool(parts.hostname) and parts.port != 0 and not set(parts.netloc) & {" ", "\\"}
    except ValueError:
        has_host = False
    if not has_host:
        raise InvalidValueError(f"The address {url!r:.80} has no valid host and port. Write it as https://host/path.")
    if "@" in parts.netloc:
        raise InvalidValueError(
            f"The address for {parts.hostname} holds a user's name or password, which would be recorded. "
            "Leave that out. A request can carry it in headers=."
        )
    return str(url)
