"""The pictures that maps and particle files name, or hold inside them."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from engine.assets.images.image import Frame
from engine.assets.library import AssetLibrary
from engine.assets.limits import read_head
from engine.errors import AssetError
from engine.graphics.particles.files import emitter_texture, read_emitter
from engine.maps.tiled.map import TiledMap
from engine.maps.tiled.reader import MapFile
from engine.maps.tiled.sources import looks_like_map


class References(NamedTuple):
    """What one map or particle file draws with."""

    kind: str  # "map" or "emitter"
    embedded: list[bytes]  # as they are passed to `decode_image`
    keyed: list[Path]  # pictures with a transparent colour, which compression or scaling would lose


def references_of(path: Path, library: AssetLibrary) -> References | None:
    """None for any other kind of file. No picture is decoded."""
    if looks_like_map(path):
        sources = MapFile(path, library).sources
        keyed = []
        for picture in sources.pictures:
            if picture.color_key and picture.written:
                with suppress(AssetError):
                    keyed.append(sources.picture_path(picture))
        return References("map", [picture.embedded for picture in sources.pictures if not picture.written], keyed)
    if looks_like_emitter(path) and (emitter := read_emitter(path)):
        return References("emitter", [emitter.texture_data] if emitter.texture_data else [], [])
    return None


def frames_of(path: Path, references: References, library: AssetLibrary) -> list[Frame]:
    """Load the file as a game would, and give all its pictures."""
    if references.kind == "emitter":
        emitter = read_emitter(path)
        return [emitter_texture(library, path, emitter)] if emitter else []
    file = MapFile(path, library)
    TiledMap(file)
    return [file.sources.frame(picture) for picture in file.sources.pictures]


def files_of(path: Path, library: AssetLibrary) -> list[Path]:
    """The tilesets, templates, atlases and pictures that a map or a particle file is loaded from, wherever they lie."""
    fresh = AssetLibrary(library.folder, sized=True)  # a library notes a file only when it first reads it
    fresh.folders = library.folders
    if references := references_of(path, fresh):
        frames_of(path, references, fresh)
    return sorted(fresh.used - {path})


def looks_like_emitter(path: Path) -> bool:
    """Whether a file is meant as a particle file, without parsing it."""
    head = read_head(path).replace(b"\0", b"").lower()
    is_plist = path.suffix.lower() == ".plist" and (
        b"particle" in head or b"blendfunc" in head or head[:6] == b"bplist"
    )
    return is_plist or path.suffix.lower() == ".pex"
