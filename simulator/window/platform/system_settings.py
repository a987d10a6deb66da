"""The computer's own time, zone and language, from which live play starts."""

from __future__ import annotations

import ctypes
import locale
import os
import plistlib
import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import tzlocal

from simulator.device.launch_options import given_settings
from simulator.device.services.language import first_language


def live_settings(*, now: datetime | str | None = None, language: str | None = None) -> dict[str, Any]:
    """The settings for a player at this computer: its own time, zone and language, unless others are given."""
    return given_settings(
        now=_system_time() if now is None else now,
        language=first_language(_system_languages()) if language is None else language,
    )


def _system_time() -> datetime:
    now = datetime.now().astimezone()
    with suppress(LookupError, ValueError, OSError):  # a zone that has no name keeps its present offset
        named = now.astimezone(tzlocal.get_localzone())
        if named.utcoffset() == now.utcoffset() and tzlocal.get_localzone_name():
            return named
    return now


def _system_languages() -> list[str]:
    """Most wanted first. The variables are those that gettext reads."""
    variables = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    names = next(filter(None, variables), "").split(":")
    if sys.platform == "win32":
        names.append(locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), ""))
    elif sys.platform == "darwin":
        with suppress(OSError, ValueError):
            preferences = Path.home() / "Library/Preferences/.GlobalPreferences.plist"
            names += plistlib.loads(preferences.read_bytes()).get("AppleLanguages", [])
    return names
