"""A game's `gettext` module.

The standard one takes its language from the computer, keeps catalogues until the process ends, and installs `_` for the
whole process. This one takes the device's, reads them at each launch, and keeps `_` and domains for that launch alone.
"""

from __future__ import annotations

import errno
import gettext
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from engine.files import PathLike
from engine.host import context

_INSTALLABLE = ("gettext", "ngettext", "pgettext", "npgettext")


@dataclass
class _Domains:
    """What one launch has told `textdomain` and `bindtextdomain`, and the catalogues that were read for it."""

    current: str = "messages"
    folders: dict[str, PathLike] = field(default_factory=dict)
    catalogues: dict[str, gettext.NullTranslations] = field(default_factory=dict)


_domains: WeakKeyDictionary[context.Launch, _Domains] = WeakKeyDictionary()


def replacements() -> dict[str, Any]:
    """The names that differ from the standard module's."""
    names: dict[str, Any] = {
        "find": _find,
        "translation": _translation,
        "Catalog": _translation,
        "install": _install,
        "textdomain": _textdomain,
        "bindtextdomain": _bindtextdomain,
    }
    for name in _INSTALLABLE:
        names[name] = partial(_translate, name, None)
        names[f"d{name}"] = partial(_translate, name)
    return names


def _own_domains() -> _Domains:
    launch = context.runtime_for("gettext")
    if launch not in _domains:
        _domains[launch] = _Domains()
    return _domains[launch]


def _textdomain(domain: str | None = None) -> str:
    domains = _own_domains()
    if domain is not None:
        domains.current = domain
    return domains.current


def _bindtextdomain(domain: str, localedir: PathLike | None = None) -> PathLike | None:
    domains = _own_domains()
    if localedir is not None:
        domains.folders[domain] = localedir
        domains.catalogues.pop(domain, None)
    return domains.folders.get(domain)


def _translate(method: str, domain: str | None, *arguments: Any, **keywords: Any) -> Any:
    """Call a method of a domain's catalogue. One that is bound to no folder has none, whatever the computer has."""
    domains = _own_domains()
    domain = domains.current if domain is None else domain
    if domain not in domains.catalogues:
        folder = domains.folders.get(domain)
        found = gettext.NullTranslations() if folder is None else _translation(domain, folder, fallback=True)
        domains.catalogues[domain] = found
    return getattr(domains.catalogues[domain], method)(*arguments, **keywords)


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
