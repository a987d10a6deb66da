"""Decoding pictures and measuring sounds beforehand, for a host that has neither Pillow nor soundfile."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from engine.assets.images.loading import decode_as_stored
from engine.assets.images.predecoded import pack_image
from engine.assets.library import AssetLibrary
from engine.assets.limits import MAX_IMAGE_BYTES, DecodeError, content_digest, read_file
from engine.assets.names import SOUND_SUFFIXES
from engine.errors import AssetError
from simulator.device.audio.files import audio_duration
from simulator.pipeline.references import references_of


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
