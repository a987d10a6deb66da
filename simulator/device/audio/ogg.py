"""Takes the sound out of an Ogg file. libsndfile reads only the first stream, which may be a cover or a video."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from typing import NamedTuple

from engine.assets.limits import DecodeError, damaged
from simulator.device.audio.format import EXPORT_AGAIN

_HEADER = struct.Struct("<4sxBqI8xB")
_BEGINS_STREAM = 2
_ENDS_STREAM = 4
_FLAC = b"\x7fFLAC"
_FLAC_PREFIX = 9  # bytes before the header of a plain FLAC file
_SOUND_CODECS = (b"\x01vorbis", b"OpusHead", _FLAC)
_OTHER_CODECS = {
    b"Speex": "Speex sound",
    b"\x80theora": "a Theora video and no sound",
    b"OVP80": "a VP8 video and no sound",
}


class _Page(NamedTuple):
    flags: int
    position: int  # in frames, at its end
    stream: int
    whole: bytes
    body: bytes


def sound_stream(data: bytes) -> bytes:
    """A file of the first sound stream alone: an Ogg file, or for FLAC a plain FLAC file."""
    first_pages = []
    for page in _pages(data):
        if not page.flags & _BEGINS_STREAM:
            break
        first_pages.append(page)
    sound = next((page for page in first_pages if page.body.startswith(_SOUND_CODECS)), None)
    if sound is None:
        for signature, content in _OTHER_CODECS.items():
            if any(page.body.startswith(signature) for page in first_pages):
                raise DecodeError(f"is an Ogg file with {content}, which is not supported. {EXPORT_AGAIN}")
        return data
    is_flac = sound.body.startswith(_FLAC)
    if len(first_pages) == 1 and not is_flac:
        return data
    stream = bytearray()
    last = sound
    for page in _pages(data):
        if page.stream == sound.stream:
            stream += page.body if is_flac else page.whole
            last = page
    if not last.flags & _ENDS_STREAM:
        raise damaged("it is cut short")
    return _with_length(stream[_FLAC_PREFIX:], last.position) if is_flac else bytes(stream)


def _with_length(flac: bytearray, frames: int) -> bytes:
    """In Ogg, the header's 36-bit count of frames may be left at 0."""
    mask = (1 << 36) - 1
    fields = int.from_bytes(flac[21:26], "big")
    flac[21:26] = (fields & ~mask | frames & mask).to_bytes(5, "big")
    return bytes(flac)


def _pages(data: bytes) -> Iterator[_Page]:
    """Each whole page, up to the first that is not."""
    at = 0
    while at + _HEADER.size <= len(data):
        magic, flags, position, stream, segments = _HEADER.unpack_from(data, at)
        body = at + _HEADER.size + segments
        end = body + sum(data[at + _HEADER.size : body])
        if magic != b"OggS" or end > len(data):
            return
        yield _Page(flags, position, stream, data[at:end], data[body:end])
        at = end
