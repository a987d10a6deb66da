"""Sound files to samples. Content decides the format, not the extension."""

from __future__ import annotations

import codecs
import hashlib
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from engine.errors import AssetError
from engine.files import PathLike
from simulator.device.audio_containers import read_aiff, read_caf, read_wav
from simulator.device.audio_format import (
    AAC,
    EXPORT_AGAIN,
    MAX_BYTES,
    BadSoundError,
    Header,
    Samples,
    damaged,
    from_floats,
)
from simulator.device.mp3 import with_length

SOUND_SUFFIXES = (".wav", ".aif", ".aiff", ".aifc", ".caf", ".ogg", ".mp3", ".flac", ".m4a", ".aac")
CACHE_BYTES = 128 << 20
CACHE_FILES = 512
UNKNOWN_LENGTH = (1 << 63) - 1  # libsndfile's count of frames when it cannot find the end

_cache: dict[bytes, Audio] = {}  # by content, least recently used first


@dataclass(frozen=True, eq=False)
class Audio:
    """A decoded sound. All who load the same file share it, so its samples are read-only."""

    samples: Samples  # frames × channels
    rate: int  # frames a second

    @property
    def duration(self) -> float:
        return len(self.samples) / self.rate


def load_audio(path: PathLike) -> Audio:
    """Decode a WAV, AIFF, OGG, MP3 or CAF file, or raise an AssetError that says why not."""
    with _contents(path) as data:
        key = hashlib.sha256(data).digest()
        audio = _cache.pop(key, None)
        if audio is None:
            header = _read_header(data)
            audio = Audio(header.decode(), header.rate)
            audio.samples.flags.writeable = False
    _cache[key] = audio
    while len(_cache) > CACHE_FILES or sum(kept.samples.nbytes for kept in _cache.values()) > CACHE_BYTES:
        del _cache[next(iter(_cache))]
    return audio


def audio_duration(path: PathLike) -> float:
    """A sound's length in seconds. Checks all that `load_audio` does short of decoding it."""
    with _contents(path) as data:
        header = _read_header(data)
    return header.frames / header.rate


@contextmanager
def _contents(path: PathLike) -> Iterator[bytes]:
    """The file's bytes; whatever the block finds wrong with them becomes an error that names the file."""
    path = Path(path)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadSoundError(f"is larger than the {MAX_BYTES >> 20} MiB that a sound may be. Shorten it.")
        yield path.read_bytes()
    except OSError as error:
        raise AssetError(f"Cannot read {path}: {error.strerror or error}.") from None
    except BadSoundError as error:
        raise AssetError(f"{path.name} {error}") from None


def _read_header(data: bytes) -> Header:
    data = _without_id3(data)
    magic, kind = data[:4], data[8:12]
    if magic == b"caff":
        return read_caf(data) or _read_with_libsndfile(data)
    if magic == b"RIFF" and kind == b"WAVE":
        return read_wav(data) or _read_with_libsndfile(data)
    if magic == b"FORM" and kind in (b"AIFF", b"AIFC"):
        return read_aiff(data) or _read_with_libsndfile(data)
    if data[4:8] == b"ftyp":
        raise BadSoundError(AAC.replace("AAC", "an MPEG-4 file (M4A, usually AAC)"))
    sync = int.from_bytes(data[:2], "big")
    if magic == b"ADIF" or sync & 0xFFF6 == 0xFFF0:  # ADTS begins like MP3, with a layer of 0
        raise BadSoundError(AAC)
    if magic in (b"OggS", b"fLaC", b"RIFX", b"RF64"):
        return _read_with_libsndfile(data)
    if sync >= 0xFFE0 and not data.startswith(codecs.BOM_UTF16_LE):
        return _read_with_libsndfile(with_length(data))
    if data.startswith(b"version https://git-lfs"):
        raise BadSoundError("is a Git LFS pointer, not the sound itself. Run `git lfs pull`.")
    raise BadSoundError(f"is {'not a sound file of a known kind' if data else 'empty'}. {EXPORT_AGAIN}")


def _without_id3(data: bytes) -> bytes:
    """Skip the tags, and any padding, that may come before MP3 or AAC."""
    at = 0
    while data.startswith(b"ID3", at) and at + 10 <= len(data):
        size = sum((byte & 127) << shift for byte, shift in zip(data[at + 6 : at + 10], (21, 14, 7, 0), strict=True))
        at += 10 + size + (10 if data[at + 5] & 16 else 0)
    if at >= len(data) > 0:
        raise damaged("it is cut short, with a tag but no sound")
    return data[at:].lstrip(b"\0") if at else data


def _read_with_libsndfile(data: bytes) -> Header:
    try:
        import soundfile
    except (ImportError, OSError) as error:
        raise BadSoundError(f"needs soundfile and libsndfile ({error}). Install them, or use plain WAV.") from None

    @contextmanager
    def opened() -> Iterator[soundfile.SoundFile]:
        try:
            with soundfile.SoundFile(_Memory(data)) as file:
                yield file
        except soundfile.SoundFileError:
            raise BadSoundError(f"is damaged, or uses a codec that is not supported. {EXPORT_AGAIN}") from None

    with opened() as file:
        frames, rate, channels = file.frames, file.samplerate, file.channels
    if frames == UNKNOWN_LENGTH:
        raise damaged("it is cut short")

    def decode() -> Samples:
        with opened() as file:
            samples = file.read(frames, dtype="float32", always_2d=True)
        if len(samples) == 0:
            raise damaged("none of its sound can be decoded")
        return from_floats(samples)

    return Header(frames, rate, channels, decode)


class _Memory(io.BytesIO):
    """Bytes for libsndfile, whose seeks in a damaged file must not raise within its callback."""

    def seek(self, offset: int, whence: int = 0, /) -> int:
        try:
            return super().seek(offset, whence)
        except (ValueError, OverflowError):
            return self.tell()
