"""A game's `locale` module, in which the user's preference is the device's language and not the computer's."""

from __future__ import annotations

import locale as standard
from contextlib import suppress
from typing import Any

from engine.host import context

_ENCODING = "UTF-8"


def replacements() -> dict[str, Any]:
    """The names that differ from the standard module's."""
    return {"getlocale": _getlocale, "getdefaultlocale": _getdefaultlocale, "setlocale": _setlocale}


def _getlocale(category: int = standard.LC_CTYPE) -> tuple[str, str]:
    return _device_locale(), _ENCODING


def _getdefaultlocale(envvars: object = ()) -> tuple[str, str]:
    return _device_locale(), _ENCODING


def _setlocale(category: int, locale: Any = None) -> str:
    """An empty name asks for the user's preference. A computer that lacks that locale gets the neutral one."""
    if locale != "":
        return standard.setlocale(category, locale)
    for name in (_device_locale(), "C"):
        with suppress(standard.Error):
            return standard.setlocale(category, f"{name}.{_ENCODING}")
    return standard.setlocale(category, "C")


def _device_locale() -> str:
    """The device's language as POSIX writes it, such as pt_BR. One with no region gets its usual one."""
    language, *rest = context.runtime_for("locale").host.language.tag.split("-")
    for part in rest:
        if len(part) == 2 and part.isupper():
            return f"{language}_{part}"
    return standard.normalize(language).partition(".")[0]
