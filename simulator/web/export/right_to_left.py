"""python-bidi, which orders right-to-left text. It is under the LGPL, so only a game that may need it gets it."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection

from simulator.web.export.archives import Files
from simulator.web.export.fonts import characters_in, characters_of_fonts
from simulator.web.export.libraries import installed_license, installed_sources
from simulator.web.host.system import PACKAGES_FOLDER

# With one of these names, a game can draw characters that none of its files holds.
_OTHER_TEXT_NAMES = {"TextField", "keyboard", "on_text", "fetch", "chr", "decode", "unicodedata", "bidi", "js"}
_REORDERING = {"R", "AL", "AN", "RLE", "RLO", "RLI"}
# The package imports its Rust extension, which has no build for a browser. The engine uses only the rest.
_EMPTIED = {"bidi/__init__.py": b"", "bidi/wrapper.py": b""}


def may_need_bidi(files: Files, strings: Collection[str], names: Collection[str]) -> bool:
    """Whether a game with these files, and these strings and names in its code, may draw right-to-left text."""
    if not _OTHER_TEXT_NAMES.isdisjoint(names):
        return True
    characters = characters_in(files, strings) | characters_of_fonts(files)
    return not _REORDERING.isdisjoint(map(unicodedata.bidirectional, characters))


def bidi_files() -> Files:
    """What to add to the game's archive. It is source, so that a player can replace it, as its licence asks."""
    sources = installed_sources("bidi") | _EMPTIED
    return {f"{PACKAGES_FOLDER}/{name}": source for name, source in sources.items()}


def bidi_license() -> Files:
    """What to add to the site's licences."""
    return installed_license("python-bidi")
