"""Finding the picture that an atlas or a font names."""

from __future__ import annotations

from pathlib import Path, PureWindowsPath

from engine.assets.folders import Folders
from engine.assets.names import IMAGE_SUFFIXES, nfc, own_stem, split_mark, split_suffix
from engine.errors import AssetError


def find_page(owner: Path, named: str, folders: Folders | None = None, index: int = 0, count: int = 1) -> Path:
    """The picture that the file `owner` calls `named`, its page number `index` of `count`.

    Tools write the path on the artist's machine, so its last part is tried too. So are other extensions, for a
    picture that was converted; for `owner@2x`, the picture's own @2x; and last the owner's own name, for files that
    were renamed after export.
    """
    folders = Folders(owner.parent) if folders is None else folders
    written = PureWindowsPath(nfc(named))
    own = nfc(own_stem(owner))
    stem, suffix = split_suffix(written.name) if written.name else (own, ".png")
    stems = [stem] if split_mark(stem)[1] else [stem + split_mark(own)[1], stem]
    here = folders.listing(owner.parent)
    below = [] if written.anchor else [here]
    for step in written.parts[:-1]:
        below = [child for listing in below for child in folders.inside(listing, step)]

    def find(stems: list[str], any_case: bool = False) -> Path | None:
        names = (each + ending for each in stems for ending in (suffix, ""))
        paths = (at.file(name, (*IMAGE_SUFFIXES, ""), any_case) for name in names for at in (*below, here))
        return next((path for path in paths if path and path != owner), None)

    numbered = [f"{own}_{index}", f"{own}-{index}"]
    if path := find(stems) or find([own, *numbered] if count == 1 else numbered):
        return path
    if path := find(stems, any_case=True):
        raise AssetError(
            f"{owner} needs the picture {stem + suffix}, but the file is {path.name}; "
            "names are case-sensitive on the phone. Rename the file."
        )
    raise AssetError(f"{owner} needs the picture {stem + suffix}, which is not in {owner.parent}. Put it there.")
