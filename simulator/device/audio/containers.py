"""The containers of CAF, WAV, AIFF and Ogg files, as far as libsndfile cannot be left to read them.

It lacks ima4 in CAF, is inexact on ima4 in AIFC, refuses some unfinished files, and plays one that is cut short
without a word. Each reader gives None for a file that is left to it. Of an Ogg file it reads only the first stream,
which may be a cover or a video.
"""

from __future__ import annotations

import math
import struct
from collections.abc import Iterator
from typing import Literal, NamedTuple

from engine.assets.limits import DecodeError, damaged
from simulator.device.audio.format import AAC, EXPORT_AGAIN, SoundHeader, pcm_header
from simulator.device.audio.ima4 import PACKET_BYTES, PACKET_FRAMES, ima4_header

MAX_CHUNKS = 1_000  # real files have a handful
INTEGERS = {1: "PCM_S8", 2: "PCM_16", 3: "PCM_24", 4: "PCM_32"}  # by their bytes
FLOATS = {4: "FLOAT", 8: "DOUBLE"}
WAV_AAC_TAGS = (0x00FF, 0x1600, 0x1601, 0x1602, 0x1610, 0x706D, 0xA106)

_OGG_HEADER = struct.Struct("<4sxBqI8xB")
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


def read_caf(data: bytes) -> SoundHeader | None:
    """Uncompressed or ima4."""
    chunks = _Chunks(data, 8, ">4sq", b"data", open_sizes=(-1,), padded=False)
    rate, codec, flags, packet_bytes, packet_frames, channels, bits = chunks.unpack(b"desc", ">d4s5I")
    if codec.startswith(b"aac"):
        raise DecodeError(AAC)
    if not abs(rate) < 1e12:
        raise damaged(f"its sample rate is {rate}")
    sound = chunks[b"data"][4:]
    if codec == b"lpcm":
        width = (bits + 7) // 8
        if packet_bytes != width * channels:
            raise DecodeError(f"has {channels} × {bits} bits in frames of {packet_bytes} bytes. {EXPORT_AGAIN}")
        subtype = (FLOATS if flags & 1 else INTEGERS).get(width)
        return pcm_header(sound, round(rate), channels, subtype, "LITTLE" if flags & 2 else "BIG")
    if codec == b"ima4":
        if (packet_bytes, packet_frames) != (PACKET_BYTES * channels, PACKET_FRAMES):
            raise damaged(f"it gives ima4 packets of {packet_frames} frames in {packet_bytes} bytes")
        whole = ima4_header(sound, round(rate), channels)
        frames, skip = chunks.unpack(b"pakt", ">8xqi") if b"pakt" in chunks else (0, 0)
        # Some encoders leave nonsense in the packet table, and then the packets are counted.
        is_sane = frames > 0 and 0 <= skip <= whole.frames - frames
        return ima4_header(sound, whole.rate, channels, skip, frames) if is_sane else whole
    if codec not in (b"alac", b"ulaw", b"alaw"):
        raise DecodeError(f"uses the codec {codec.decode('latin-1')!r}, which is not supported. {EXPORT_AGAIN}")
    return None


def read_wav(data: bytes) -> SoundHeader | None:
    """Uncompressed."""
    chunks = _Chunks(data, 12, "<4sI", b"data", _open_sizes(data, "little"))
    tag, channels, rate, frame_bytes, bits = chunks.unpack(b"fmt ", "<HHI4xHH")
    if tag == 0xFFFE:  # "extensible": the real tag comes later
        (tag,) = chunks.unpack(b"fmt ", "<24xH")
    if tag in WAV_AAC_TAGS:
        raise DecodeError(AAC)
    sound = chunks[b"data"]
    width = (bits + 7) // 8
    if tag not in (1, 3) or frame_bytes != width * channels:
        return None
    subtypes = FLOATS if tag == 3 else INTEGERS | {1: "PCM_U8"}
    return pcm_header(sound, rate, channels, subtypes.get(width), "LITTLE")


def read_aiff(data: bytes) -> SoundHeader | None:
    """ima4."""
    chunks = _Chunks(data, 12, ">4sI", b"SSND", _open_sizes(data, "big"))
    channels, exponent, mantissa = chunks.unpack(b"COMM", ">H6xHQ")  # the rate is an 80-bit float
    (offset,) = chunks.unpack(b"SSND", ">I")
    if data[8:12] != b"AIFC" or chunks.unpack(b"COMM", "18x4s") != (b"ima4",):
        return None
    rate = round(math.ldexp(mantissa, min(exponent - 16383, 40) - 63))
    return ima4_header(chunks[b"SSND"][8 + offset :], rate, channels)


def _open_sizes(data: bytes, order: Literal["little", "big"]) -> tuple[int, ...]:
    """The sizes that mean "to the end": what writers to a pipe leave, and the file's own size, a common slip."""
    is_finished = int.from_bytes(data[4:8], order) == len(data) - 8
    from_a_pipe = (0x7FFFF000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF)
    if is_finished:
        return (*from_a_pipe, len(data), len(data) - 8)
    return (*from_a_pipe, 0)


class _Chunks:
    """The first chunk of each type. Only the sound's must be whole: tags are often cut, or followed by junk."""

    def __init__(
        self, data: bytes, at: int, layout: str, sound: bytes, open_sizes: tuple[int, ...], padded: bool = True
    ) -> None:
        self._bodies: dict[bytes, memoryview] = {}
        head = struct.calcsize(layout)
        for _ in range(MAX_CHUNKS):
            if at + head > len(data):
                break
            name, size = struct.unpack_from(layout, data, at)
            at += head
            left = len(data) - at
            if name == sound and name not in self:
                size = left if size in open_sizes else size
                if size > left:
                    raise damaged(f"it is cut short, with {left:,} of its {size:,} bytes of sound")
            if size < 0:
                break
            self._bodies.setdefault(name, memoryview(data)[at : at + size])
            at += size + (size & 1 if padded else 0)

    def __contains__(self, name: bytes) -> bool:
        return name in self._bodies

    def __getitem__(self, name: bytes) -> memoryview:
        if name not in self:
            raise damaged(f"it has no {name.decode().strip()!r} chunk")
        return self._bodies[name]

    def unpack(self, name: bytes, layout: str) -> tuple:
        if len(self[name]) < struct.calcsize(layout):
            raise damaged(f"its {name.decode().strip()!r} chunk is cut short")
        return struct.unpack_from(layout, self[name])


class _OggPage(NamedTuple):
    flags: int
    position: int  # in frames, at its end
    stream: int
    whole: bytes
    body: bytes


def ogg_sound_stream(data: bytes) -> bytes:
    """A file of the first sound stream alone: an Ogg file, or for FLAC a plain FLAC file."""
    first_pages = []
    for page in _ogg_pages(data):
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
    for page in _ogg_pages(data):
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


def _ogg_pages(data: bytes) -> Iterator[_OggPage]:
    """Each whole page, up to the first that is not."""
    at = 0
    while at + _OGG_HEADER.size <= len(data):
        magic, flags, position, stream, segments = _OGG_HEADER.unpack_from(data, at)
        body = at + _OGG_HEADER.size + segments
        end = body + sum(data[at + _OGG_HEADER.size : body])
        if magic != b"OggS" or end > len(data):
            return
        yield _OggPage(flags, position, stream, data[at:end], data[body:end])
        at = end
