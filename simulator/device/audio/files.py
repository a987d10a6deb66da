"""Sound files to samples. Content decides the format, not the extension."""

from __future__ import annotations

import codecs
from dataclasses import dataclass
from pathlib import Path

from engine.assets.limits import MIB, DecodeError, SizedCache, content_digest, damaged, errors_for, read_file
from engine.assets.unsupported import unsupported_content
from engine.errors import AssetError
from engine.files import PathLike
from simulator.device.audio.containers import ogg_sound_stream, read_aiff, read_caf, read_wav
from simulator.device.audio.format import (
    AAC,
    EXPORT_AGAIN,
    MAX_BYTES,
    Samples,
    SoundHeader,
    mp3_header,
    soundfile_header,
)
from simulator.device.audio.summary import SoundIdentity, summarise


@dataclass(frozen=True, eq=False)
class DecodedSound:
    """A decoded sound. All who load the same file share it, so its samples are read-only."""

    samples: Samples  # frames × channels
    rate: int  # frames a second

    @property
    def duration(self) -> float:
        """Its length in seconds."""
        return len(self.samples) / self.rate


cache: SizedCache[DecodedSound] = SizedCache(128 * MIB, lambda audio: audio.samples.nbytes)
_summaries: SizedCache[bytes] = SizedCache(MIB, len)


def load_audio(path: PathLike) -> DecodedSound:
    """Decode a WAV, AIFF, OGG, Opus, FLAC, MP3 or CAF file, or raise an AssetError that says why not."""
    data = read_file(Path(path), MAX_BYTES)

    def decode() -> DecodedSound:
        header = _read_header(data)
        samples = header.decode()
        samples.flags.writeable = False
        return DecodedSound(samples, header.rate)

    with errors_for(Path(path).name):
        return cache.get(content_digest(data), decode)


def audio_duration(path: PathLike) -> float:
    """A sound's length in seconds. Checks all that `load_audio` does short of decoding it."""
    with errors_for(Path(path).name):
        header = _read_header(read_file(Path(path), MAX_BYTES))
    return header.frames / header.rate


def identify_sound(path: Path) -> SoundIdentity:
    """What a file holds, for checksums. A game runs without decoding its sounds, so a fault in one is not raised."""
    try:
        digest = content_digest(read_file(path, MAX_BYTES))[:16]
    except AssetError:
        return SoundIdentity("unreadable", bytes)

    def summary() -> bytes:
        try:
            return _summaries.get(digest, lambda: summarise(load_audio(path)))
        except AssetError:
            return b""

    return SoundIdentity(digest, summary)


def _read_header(data: bytes) -> SoundHeader:
    data = _without_id3(data)
    magic = data[:4]
    kind = data[8:12]
    sync = int.from_bytes(data[:2], "big")
    if magic == b"caff":
        return read_caf(data) or soundfile_header(data)
    if magic == b"RIFF" and kind == b"WAVE":
        return read_wav(data) or soundfile_header(data)
    if magic == b"FORM" and kind in (b"AIFF", b"AIFC"):
        return read_aiff(data) or soundfile_header(data)
    if magic == b"OggS":
        return soundfile_header(ogg_sound_stream(data))
    if magic in (b"fLaC", b"RIFX", b"RF64"):
        return soundfile_header(data)
    if data[4:8] == b"ftyp":
        raise DecodeError(AAC.replace("AAC", "an MPEG-4 file (M4A, usually AAC)"))
    if magic == b"ADIF" or sync & 0xFFF6 == 0xFFF0:  # ADTS begins like MP3, with a layer of 0
        raise DecodeError(AAC)
    if sync >= 0xFFE0 and not data.startswith(codecs.BOM_UTF16_LE):
        return mp3_header(data)
    if magic == b"RIFF" and kind == b"AVI ":
        raise DecodeError(f"is an AVI video, which is not supported. {EXPORT_AGAIN}")
    if data.startswith(b"version https://git-lfs"):
        raise DecodeError("is a Git LFS pointer, not the sound itself. Run `git lfs pull`.")
    if format := unsupported_content(data):
        raise DecodeError(f"is {format}, which is not supported. {EXPORT_AGAIN}")
    raise DecodeError(f"is {'not a sound file of a known kind' if data else 'empty'}. {EXPORT_AGAIN}")


def _without_id3(data: bytes) -> bytes:
    """Skip the tags, and any padding, that may come before MP3 or AAC."""
    at = 0
    while data.startswith(b"ID3", at) and at + 10 <= len(data):
        size = sum((byte & 127) << shift for byte, shift in zip(data[at + 6 : at + 10], (21, 14, 7, 0), strict=True))
        at += 10 + size + (10 if data[at + 5] & 16 else 0)
    if at >= len(data) > 0:
        raise damaged("it is cut short, with a tag but no sound")
    return data[at:].lstrip(b"\0") if at else data
