"""Chooses the starter pictures and sounds that a game names, so that a site carries no others."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from engine.assets.folders import STARTER, STARTER_FOLDER
from engine.assets.library import AssetLibrary
from engine.assets.names import split_mark

# The second group is empty where the name may go on, as in f"starter/coin_{n}" or "starter/coin*".
_NAME = re.compile(rf"""\b{STARTER}\\?/(\w*)(["'\].@]?)""".encode())


def starter_files(folder: Path, texts: Iterable[bytes]) -> list[Path]:
    """The files that `texts`, the code and data of the game whose assets are in `folder`, may ask for."""
    mentions = {mention for text in texts for mention in _NAME.findall(text)}
    if not mentions or not AssetLibrary(folder).has_starter_art():
        return []
    stems = {path: split_mark(path.stem)[0] for path in sorted(STARTER_FOLDER.iterdir())}
    chosen = set()
    for start, ending in mentions:
        name = start.decode()
        if ending and name in stems.values():
            chosen.add(name)
        else:
            chosen.update(stem for stem in stems.values() if stem.startswith(name))
    return [path for path, stem in stems.items() if stem in chosen]
