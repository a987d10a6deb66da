"""`load_image`: a file's content picks its decoder, and a cache by content saves decoding it again."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from engine.assets.images import predecoded
from engine.assets.images.image import Image, unpremultiply
from engine.assets.limits import (
    MAX_IMAGE_BYTES,
    MIB,
    DecodeError,
    SizedCache,
    content_digest,
    errors_for,
    read_file,
    truncated,
)
from engine.assets.unsupported import unsupported_content
from engine.files import PathLike

SUPPORTED = "PNG, JPEG, PVR, GIF, BMP, TGA or WebP"

# The premultiplied texels come to be held as well as the pixels.
cache: SizedCache[Image] = SizedCache(192 * MIB, lambda image: 2 * image.pixels.nbytes)


def load_image(path: PathLike, *, premultiplied: bool = False) -> Image:
    """Read a PNG, JPEG, PVR, GIF, BMP, TGA, TIFF or WebP file, whatever its name says. The pixels are read-only.

    `premultiplied` declares that the file's colours were multiplied by alpha, which a legacy PVR header cannot say.
    """
    path = Path(path)
    with errors_for(path):
        image = decode_image(read_file(path, MAX_IMAGE_BYTES), premultiplied)
    return replace(image, path=path, name=path.name, cached_source=image)


def decode_image(data: bytes, premultiplied: bool = False) -> Image:
    """Decode an image file's bytes, which may be gzipped. Raises `DecodeError`: call it within `errors_for`."""
    digest = content_digest(data)

    def decode() -> Image:
        stored = predecoded.images.get(digest)
        image = decode_as_stored(data) if stored is None else predecoded.unpack_image(stored.read_bytes())
        if premultiplied or image.premultiplied:
            return replace(image, pixels=unpremultiply(image.pixels), premultiplied=True)
        return image

    return cache.get((digest, bool(premultiplied)), decode)


def decode_as_stored(data: bytes) -> Image:
    """As `decode_image`, with no cache, and premultiplied pixels left as they are."""
    # Imported here, so that a game with no pictures, or with decoded ones, starts without the decoders.
    from engine.assets.images.compression import SIGNATURES, decompress
    from engine.assets.images.pvr import decode_pvr, is_pvr

    if data.startswith(SIGNATURES):
        data = decompress(data)
    if not data:
        raise truncated("it is empty")
    if is_pvr(data):
        return decode_pvr(data)
    if data.startswith(b"version https://git-lfs"):
        raise DecodeError("is a Git LFS pointer, not the image itself. Run `git lfs pull`.")
    if kind := unsupported_content(data):
        raise DecodeError(f"is {kind}, which is not supported. Export it as {SUPPORTED}.")
    # These need Pillow, which a browser lacks.
    from engine.assets.images.pillow_formats import decode_with_pillow, pillow_format
    from engine.assets.images.png import decode_png

    if data.startswith(b"\x89PNG"):
        return decode_png(data)
    if format := pillow_format(data):
        return decode_with_pillow(data, format)
    raise DecodeError(f"is not a {SUPPORTED} image. Export it as one of those.")
