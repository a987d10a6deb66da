"""The chunks of CAF, WAV and AIFF files. Each reader gives None for a codec that is left to libsndfile."""

from __future__ import annotations

import math
import struct
from typing import Literal

from simulator.device.audio_format import AAC, EXPORT_AGAIN, MAX_CHUNKS, BadSoundError, Header, damaged, pcm_header
from simulator.device.ima4 import PACKET_BYTES, PACKET_FRAMES, ima4_header

WAV_AAC_TAGS = (0x00FF, 0x1600, 0x1601, 0x1602, 0x1610, 0x706D, 0xA106)


def read_caf(data: bytes) -> Header | None:
    chunks = _Chunks(data, 8, ">4sq", b"data", open_sizes=(-1,), padded=False)
    rate, codec, flags, packet_bytes, packet_frames, channels, bits = chunks.unpack(b"desc", ">d4s5I")
    if codec.startswith(b"aac"):
        raise BadSoundError(AAC)
    if not abs(rate) < 1e12:
        raise damaged(f"its sample rate is {rate}")
    sound = chunks[b"data"][4:]
    if codec == b"lpcm":
        width = (bits + 7) // 8
        if packet_bytes != width * channels:
            raise BadSoundError(f"has {channels} × {bits} bits in frames of {packet_bytes} bytes. {EXPORT_AGAIN}")
        return pcm_header(sound, round(rate), channels, width, "f" if flags & 1 else "i", "<" if flags & 2 else ">")
    if codec == b"ima4":
        if (packet_bytes, packet_frames) != (PACKET_BYTES * channels, PACKET_FRAMES):
            raise damaged(f"it gives ima4 packets of {packet_frames} frames in {packet_bytes} bytes")
        whole = ima4_header(sound, round(rate), channels)
        frames, skip = chunks.unpack(b"pakt", ">8xqi") if b"pakt" in chunks else (0, 0)
        # Some encoders leave nonsense in the packet table; the packets themselves are the better witness.
        is_sane = frames > 0 and 0 <= skip <= whole.frames - frames
        return ima4_header(sound, whole.rate, channels, skip, frames) if is_sane else whole
    if codec not in (b"alac", b"ulaw", b"alaw"):
        raise BadSoundError(f"uses the codec {codec.decode('latin-1')!r}, which is not supported. {EXPORT_AGAIN}")
    return None


def read_wav(data: bytes) -> Header | None:
    chunks = _Chunks(data, 12, "<4sI", b"data", _open_sizes(data, "little"))
    tag, channels, rate, frame_bytes, bits = chunks.unpack(b"fmt ", "<HHI4xHH")
    if tag == 0xFFFE:  # "extensible": the real tag comes later
        (tag,) = chunks.unpack(b"fmt ", "<24xH")
    if tag in WAV_AAC_TAGS:
        raise BadSoundError(AAC)
    sound, width = chunks[b"data"], (bits + 7) // 8
    if tag not in (1, 3) or frame_bytes != width * channels:
        return None
    return pcm_header(sound, rate, channels, width, "f" if tag == 3 else "u" if width == 1 else "i", "<")


def read_aiff(data: bytes) -> Header | None:
    chunks = _Chunks(data, 12, ">4sI", b"SSND", _open_sizes(data, "big"))
    channels, exponent, mantissa = chunks.unpack(b"COMM", ">H6xHQ")  # the rate is an 80-bit float
    (offset,) = chunks.unpack(b"SSND", ">I")
    if data[8:12] != b"AIFC" or chunks.unpack(b"COMM", "18x4s") != (b"ima4",):
        return None
    rate = round(math.ldexp(mantissa, min(exponent - 16383, 40) - 63))
    return ima4_header(chunks[b"SSND"][8 + offset :], rate, channels)  # libsndfile's ima4 is not exact


def _open_sizes(data: bytes, order: Literal["little", "big"]) -> tuple[int, ...]:
    """The sizes that mean "to the end": what writers to a pipe leave, and the file's own size, a common slip."""
    is_finished = int.from_bytes(data[4:8], order) == len(data) - 8
    return (0x7FFFF000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, *((len(data), len(data) - 8) if is_finished else (0,)))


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
