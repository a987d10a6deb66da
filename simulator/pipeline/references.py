"""The pictures that maps and particle files name or hold, and decoding pictures beforehand for the browser."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from engine.assets.images.image import Frame
from engine.assets.images.loading import decode_as_stored
from engine.assets.images.predecoded import pack_image
from engine.assets.library import AssetLibrary
from engine.assets.limits import MAX_IMAGE_BYTES, DecodeError, content_digest, read_file, read_head
from engine.assets.names import SOUND_SUFFIXES
from engine.errors import AssetError
from engine.graphics.particles.files import emitter_texture, read_emitter
from engine.maps.tiled.map import TiledMap
from engine.maps.tiled.reader import MapFile
from engine.maps.tiled.sources import looks_like_map
from simulator.device.audio.files import audio_duration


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


def predecode(paths: Iterable[Path]) -> tuple[dict[str, bytes], dict[str, float]]:
    """The table for `engine.assets.images.predecoded.images`, and each sound's seconds, both by `content_digest`.

    Files that cannot be read are left out: `check` reports those.
    """
    images: dict[str, bytes] = {}
    durations: dict[str, float] = {}
    for path in paths:
        with suppress(AssetError):
            content = read_file(path, MAX_IMAGE_BYTES)
            if path.suffix.lower() in SOUND_SUFFIXES:
                durations[content_digest(content)] = audio_duration(path)
                continue
            references = references_of(path, AssetLibrary(path.parent))
            for data in references.embedded if references else [content]:
                with suppress(DecodeError):
                    image = decode_as_stored(data)
                    if image.container != "pvr":  # which numpy decodes
                        images[content_digest(data)] = pack_image(image)
    return images, durations
