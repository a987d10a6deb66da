"""Recognising formats that we do not read, so that a message can name them."""

from __future__ import annotations

from pathlib import Path

from engine.assets.limits import read_head

# At which offset, which bytes, and the format's name.
SIGNATURES = (
    (0, b"8BPS", "a Photoshop file"),
    (0, b"gimp xcf", "a GIMP file"),
    (4, b"\xe0\xa5", "an Aseprite file"),
    (0, b"DDS ", "a DDS (DXT) texture"),
    (0, b"\xabKTX", "a KTX texture"),
    (0, b"PKM ", "a PKM (ETC) texture"),
    (0, b"\x13\xab\xa1\x5c", "an ASTC texture"),
    (0, b"sB\x13\0", "a Basis Universal texture"),
    (0, b"ATF\0", "an Adobe ATF texture"),
    (0, b"XNB", "an XNA content file"),
    (4, b"ftypavi", "an AVIF image"),
    (4, b"ftyphei", "a HEIC image"),
    (4, b"ftypmif", "a HEIF image"),
    (0, b"\xff\x0a", "a JPEG XL image"),
    (4, b"JXL ", "a JPEG XL image"),
    (4, b"jP  ", "a JPEG 2000 image"),
    (0, b"qoif", "a QOI image"),
    (0, b"v/1\x01", "an OpenEXR image"),
    (0, b"#?RADIANCE", "a Radiance HDR image"),
    (0, b"\x0a\x05\x01", "a PCX image"),
    (0, b"P6\n", "a PPM image"),
    (0, b"\0\0\1\0", "a Windows icon (ICO)"),
    (0, b"icns", "a macOS icon (ICNS)"),
    (0, b"%PDF", "a PDF"),
    (0, b"wOFF", "a WOFF font"),
    (0, b"wOF2", "a WOFF2 font"),
    (0, b"MThd", "a MIDI file"),
    (0, b"Extended Module", "a tracker module (XM)"),
    (0, b"IMPM", "a tracker module (IT)"),
    (44, b"SCRM", "a tracker module (S3M)"),
    (1080, b"M.K.", "a tracker module (MOD)"),
    (0, b"\x30\x26\xb2\x75", "a Windows Media file"),
    (4, b"ftypM4A", "an MPEG-4 sound (M4A, usually AAC)"),
    (4, b"ftypqt", "a QuickTime movie"),
    (4, b"ftyp3g", "a 3GP recording"),
    (4, b"ftypisom", "an MPEG-4 file"),
    (4, b"ftypmp4", "an MPEG-4 file"),
    (0, b"\x1a\x45\xdf\xa3", "a WebM or Matroska file"),
    (0, b"#!AMR", "an AMR recording"),
    (0, b".snd", "a Sun AU sound"),
    (0, b"wvpk", "a WavPack sound"),
    (0, b"MAC \x96", "a Monkey's Audio sound"),
    (0, b"riff\x2e\x91", "a Wave64 sound"),
    (0, b"Creative Voice", "a Creative Voice (VOC) sound"),
)


def unsupported_content(data: bytes) -> str | None:
    """The name of the format that `data` begins with, such as "a KTX texture", if it is one that we do not read."""
    if data.startswith((b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"BM", b"RIFF", b"II*", b"MM\0")):
        return None
    if data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") and b"<svg" in data[:4096]:
        return "an SVG drawing"
    return next((kind for offset, magic, kind in SIGNATURES if data.startswith(magic, offset)), None)


def unsupported_kind(path: Path) -> str | None:
    """As `unsupported_content`, for a file."""
    return unsupported_content(read_head(path))
