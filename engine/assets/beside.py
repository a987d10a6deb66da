"""Finding the picture that an atlas or a font names."""

from __future__ import annotations

from pathlib import Path, PureWindowsPath

from engine.assets.folders import Folders
from engine.assets.names import IMAGE_SUFFIXES, composed, split_scale, split_suffix, with_scale
from engine.errors import AssetError


def picture_beside(owner: Path, named: str, folders: Folders | None = None) -> Path:
    """The picture called `named` in the file `owner`; with no name, the one that shares the owner's.

    Tools write the path on the artist's machine, so its last part is tried too. So are other extensions,
    for a picture that was converted, and for `owner@2x` the picture's own @2x.
    """
    folders = Folders(owner.parent) if folders is None else folders
    written = PureWindowsPath(composed(named))
    stem, suffix = split_suffix(written.name) if written.name else (composed(owner.stem), ".png")
    stems = dict.fromkeys([with_scale(split_scale(stem)[0], split_scale(owner.stem)[1]), stem])
    if split_scale(stem)[1] == 2:
        stems = {stem: None}
    here = folders.listing(owner.parent)
    below = [] if written.anchor else [here]
    for step in written.parts[:-1]:
        below = [child for listing in below for child in folders.inside(listing, step)]

    for any_case in (False, True):
        for name in (each + ending for each in stems for ending in (suffix, "")):
            for listing in (*below, here):
                path = listing.file(name, (*IMAGE_SUFFIXES, ""), any_case)
                if path and path != owner and any_case:
                    raise AssetError(
                        f"{owner} needs the picture {name}, but the file is {path.name}; "
                        "names are case-sensitive on the phone. Rename the file."
                    )
                if path and path != owner:
                    return path
    raise AssetError(f"{owner} needs the picture {stem + suffix}, which is not in {owner.parent}. Put it there.")
