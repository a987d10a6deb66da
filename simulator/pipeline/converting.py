"""Writing one file from one picture: a PVR, a PNG or a collision mask."""

from __future__ import annotations

import os
from pathlib import Path

import numpy as np
import PIL.Image

from engine.assets.images.image import Image, Pixels
from engine.assets.images.loading import load_image
from engine.assets.images.masks import SOLID_FROM, mask_path
from engine.assets.limits import MAX_IMAGE_BYTES, read_file
from engine.assets.names import PVR_SUFFIXES, is_mask
from engine.errors import InvalidValueError, PocketsimError, UsageError
from engine.files import PathLike, atomic_write
from simulator.pipeline.encoding import format_named, png_bytes, pvr_bytes
from simulator.session.observers import Progress, no_progress

ImageLike = PIL.Image.Image | Image | Pixels


def write_pvr(path: PathLike, picture: ImageLike, format: str = "8888", *, mipmaps: bool = False) -> None:
    """Write a Pillow image or an RGBA array as .pvr, .pvr.gz or .pvr.ccz."""
    atomic_write(path, pvr_bytes(Path(path).name, _pixels(picture), format_named(format), mipmaps))


def write_mask(image_path: PathLike, picture: ImageLike | None = None, *, threshold: int = SOLID_FROM) -> Path:
    """Write an image's NAME.mask.png from its alpha, or from that of `picture`, the art that it was compressed from."""
    path = mask_path(image_path)
    pixels = _pixels(load_image(image_path) if picture is None else picture)
    atomic_write(path, png_bytes(pixels[..., 3] >= threshold))
    return path


def make_mask(source: Path, threshold: int = SOLID_FROM, force: bool = False) -> Path:
    """As `write_mask`, but a mask that may have been painted on is kept."""
    if is_mask(source.name):
        raise InvalidValueError(f"{source} is a mask already. Give the picture that it belongs to.")
    image = load_image(source)
    path = mask_path(source)
    _refuse_input(source, path)
    if path.is_file() and not force and path.read_bytes() != png_bytes(image.pixels[..., 3] >= threshold):
        raise PocketsimError(f"{path} exists and differs, so it may have been edited. Pass --force to replace it.")
    return write_mask(source, image, threshold=threshold)


def convert(
    source: Path,
    target: Path,
    format: str | None = None,
    *,
    mipmaps: bool = False,
    premultiplied: bool = False,
    force: bool = False,
    progress: Progress = no_progress,
) -> list[str]:
    """`target`'s name says what to write. Returns what the user should know."""
    name = target.name
    pixel_format = format_named(format or "8888")
    if not name.lower().endswith((".png", *PVR_SUFFIXES)):
        raise InvalidValueError(
            f"Cannot tell what {target} should be. End its name in .png, {', '.join(sorted(PVR_SUFFIXES))}."
        )
    to_png = name.lower().endswith(".png")
    if to_png and (mipmaps or pixel_format != "rgba8888"):
        raise InvalidValueError(f"{target} would be a PNG, which has no --format or --mipmaps. End its name in .pvr.")
    pixels = load_image(source, premultiplied=premultiplied).pixels
    _refuse_input(source, target)
    data = png_bytes(pixels) if to_png else pvr_bytes(name, pixels, pixel_format, mipmaps, progress)
    if target.is_file() and not force and read_file(target, MAX_IMAGE_BYTES) != data:
        raise PocketsimError(f"{target} exists and differs. Give the output another name, or pass --force.")
    atomic_write(target, data)
    if pixel_format == "rgb565" and pixels[..., 3].min() < 255:
        return [f"565 has no alpha, so the transparent parts of {source.name} are opaque. 5551 and 4444 keep them."]
    return []


def _refuse_input(source: Path, target: Path) -> None:
    if os.path.realpath(target) == os.path.realpath(source) or (os.path.exists(target) and target.samefile(source)):
        raise InvalidValueError(f"{target} is the input, which is never overwritten. Give the output another name.")


def _pixels(picture: ImageLike) -> Pixels:
    if isinstance(picture, Image):
        return picture.pixels
    pixels = np.asarray(picture.convert("RGBA") if isinstance(picture, PIL.Image.Image) else picture)
    if pixels.dtype != np.uint8 or pixels.shape[2:] != (4,) or not pixels.size:
        raise UsageError(
            f"A picture is a Pillow image or a uint8 array of height × width × 4, not {pixels.dtype} {pixels.shape}."
        )
    return pixels
