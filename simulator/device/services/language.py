"""The language that the player has chosen for the device."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from engine.errors import InvalidValueError
from simulator.device.service import LaunchSetting, Service

if TYPE_CHECKING:
    from simulator.device.device import Device
    from simulator.device.launch_options import LaunchOptions

DEFAULT_LANGUAGE = "en-US"

# A tag of BCP 47, or a POSIX locale such as de_DE.UTF-8@euro.
_TAG = re.compile(r"([a-z]{2,3}(?:[-_][a-z0-9]{1,8}){0,8})(?:\.[\w-]+)?(?:@\w+)?", re.ASCII | re.IGNORECASE)


def language_tag(value: object) -> str:
    """A language's tag in its usual spelling, such as "pt-BR" or "zh-Hant-TW"."""
    match = _TAG.fullmatch(value.strip()) if isinstance(value, str) else None
    if match is None:
        raise InvalidValueError(f"The language is {value!r:.40}. It takes a tag such as en-US, ja or zh-Hant-TW.")
    language, *rest = re.split("[-_]", match[1].lower())
    parts = [language]
    for part in rest:
        is_extension = any(len(earlier) == 1 for earlier in parts)
        if len(part) == 2 and not is_extension:  # a region
            parts.append(part.upper())
        elif len(part) == 4 and part.isalpha() and not is_extension:  # a script
            parts.append(part.title())
        else:
            parts.append(part)
    return "-".join(parts)


def first_language(candidates: list[str]) -> str:
    """The first of a system's names that is a language, which "C" and "POSIX" are not."""
    return next((language_tag(name) for name in candidates if _TAG.fullmatch(name)), DEFAULT_LANGUAGE)


class Language(Service):
    """The device's language. As on the phone, it stays the same while a game runs."""

    name = "language"
    settings = (LaunchSetting("language", DEFAULT_LANGUAGE, language_tag),)

    def __init__(self, device: Device, options: LaunchOptions) -> None:
        super().__init__(device, options)
        self.is_used = False
        self._tag: str = options.settings["language"]

    @property
    def tag(self) -> str:
        """Such as "ja-JP"."""
        self.is_used = True
        return self._tag
