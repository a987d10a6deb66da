"""`load_image`: a file's content picks its decoder, and a cache by content saves decoding it again."""

from __future__ import annotations

from collections import OrderedDict
from dataclasses import replace
from pathlib import Path

from engine.assets.image import Image, unpremultiply
from engine.assets.reading import MAX_IMAGE_BYTES, MIB, Unreadable, blaming, read_file, truncated
from engine.files import PathLike

CACHE_BYTES = 192 * MIB
OTHER_FORMATS = {
    b"GIF8": "a GIF",
    b"BM": "a BMP",
    b"II*\0": "a TIFF",
    b"MM\0*": "a TIFF",
    b"8BPS": "a Photoshop file",
    b"DDS ": "a DDS (DXT) texture",
    b"\xabKTX": "a KTX texture",
    b"PKM ": "an ETC texture",
    b"version https://git-lfs": "a Git LFS pointer",
}

_cache: OrderedDict[tuple[bytes, bool], Image] = OrderedDict()


def load_image(path: PathLike, *, premultiplied: bool = False) -> Image:
    """Read a PNG, JPEG or PVR file, whatever its name says. The pixels are read-only.

    `premultiplied` declares that the file's colours were multiplied by alpha, which a legacy PVR header cannot say.
    """
    path = Path(path)
    key = (read_file(path, MAX_IMAGE_BYTES), bool(premultiplied))
    image = _cache.pop(key, None)
    if image is None:
        with blaming(path):
            image = decode_image(*key)
        _make_room(_weight(key[0], image))
    if _weight(key[0], image) <= CACHE_BYTES:
        _cache[key] = image
    return replace(image, path=path, twin=image)


def decode_image(data: bytes, premultiplied: bool = False) -> Image:
    if data.startswith((b"\x1f\x8b", b"CCZ")):
        from engine.assets.wrappers import unwrap

        data = unwrap(data)
    image = _decode_as_stored(data)
    if premultiplied or image.premultiplied:
        image = replace(image, pixels=unpremultiply(image.pixels), premultiplied=True)
    image.pixels.flags.writeable = False
    return image


def _decode_as_stored(data: bytes) -> Image:
    if data.startswith(b"\x89PNG"):
        from engine.assets.png import decode_png

        return decode_png(data)
    if data.startswith(b"\xff\xd8\xff"):
        from engine.assets.jpeg import decode_jpeg

        return decode_jpeg(data)
    from engine.assets.pvr import decode_pvr, is_pvr

    if is_pvr(data):
        return decode_pvr(data)
    if not data:
        raise truncated("it is empty")
    for magic, kind in OTHER_FORMATS.items():
        if data.startswith(magic):
            raise Unreadable(f"is {kind}, not a PNG, JPEG or PVR image. Replace it with one of those.")
    raise Unreadable("is not a PNG, JPEG or PVR image. Export it as one of those.")


def _weight(data: bytes, image: Image) -> int:
    return len(data) + 2 * image.pixels.nbytes  # its texels come to be held too


def _make_room(needed: int) -> None:
    held = sum(_weight(data, image) for (data, _), image in _cache.items())
    while _cache and held + needed > CACHE_BYTES:
        (data, _), image = _cache.popitem(last=False)
        held -= _weight(data, image)
