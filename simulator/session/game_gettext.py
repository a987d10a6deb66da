"""A game's `gettext` module.

The standard one takes its language from the computer, keeps catalogues until the process ends, and installs `_` for the
whole process. This one takes the device's, reads them at each launch, and installs `_` for that launch alone.
"""

from __future__ import annotations

import errno
import gettext
from collections.abc import Collection, Iterable
from functools import partial
from typing import Any

from engine.files import PathLike
from engine.host import context

_INSTALLABLE = ("gettext", "ngettext", "pgettext", "npgettext")


def replacements() -> dict[str, Any]:
    """The names that differ from the standard module's."""
    return {"find": _find, "translation": _translation, "install": _install}


def _find(
    domain: str, localedir: PathLike | None = None, languages: Iterable[str] | None = None, all: bool = False
) -> Any:
    if languages is None:
        languages = [context.runtime_for("gettext").host.language.tag]
    names = [name for tag in languages for name in _folder_names(tag)]
    return gettext.find(domain, localedir, names, all)


def _folder_names(tag: str) -> list[str]:
    """Catalogues lie in folders such as pt_BR, zh_Hant and zh_TW. gettext itself goes on to pt and zh."""
    language, *rest = tag.split("-")
    return [tag, "_".join([language, *rest]), *(f"{language}_{part}" for part in rest)]


def _translation(
    domain: str,
    localedir: PathLike | None = None,
    languages: Iterable[str] | None = None,
    class_: Any = None,
    fallback: bool = False,
) -> Any:
    catalogues = []
    for path in dict.fromkeys(_find(domain, localedir, languages, all=True)):
        with open(path, "rb") as file:
            catalogues.append((class_ or gettext.GNUTranslations)(file))
    if not catalogues and not fallback:
        raise FileNotFoundError(errno.ENOENT, "No translation file found for domain", domain)
    first: Any = catalogues[0] if catalogues else gettext.NullTranslations()
    for catalogue in catalogues[1:]:
        first.add_fallback(catalogue)
    first.install = partial(_install_catalogue, first)
    return first


def _install(domain: str, localedir: PathLike | None = None, *, names: Collection[str] | None = None) -> None:
    _translation(domain, localedir, fallback=True).install(names)


def _install_catalogue(catalogue: gettext.NullTranslations, names: Collection[str] | None = None) -> None:
    builtins = next(context.caller_frames()).f_builtins  # a launch's modules share their own copy
    builtins["_"] = catalogue.gettext
    for name in _INSTALLABLE:
        if name in (names or ()):
            builtins[name] = getattr(catalogue, name)
