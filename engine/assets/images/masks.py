"""Collision masks that were worked out beforehand, and perhaps painted over: NAME.mask.png beside NAME.png."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.assets.folders import Folders, Listing
from engine.assets.images.image import Image
from engine.assets.images.loading import load_image
from engine.assets.names import MASK_SUFFIX, nfc, split_suffix
from engine.errors import AssetError
from engine.files import PathLike, shell_path

SOLID_FROM = 128


def mask_path(image_path: PathLike) -> Path:
    """Where an image's mask file belongs."""
    path = Path(image_path)
    stem, suffix = split_suffix(path.name)
    return path.with_name((stem if suffix else path.stem) + MASK_SUFFIX)


def find_mask(image_path: Path, listing: Listing | None = None) -> Path | None:
    """The image's mask file, if it has one under exactly its name."""
    stem = nfc(mask_path(image_path).name).removesuffix(MASK_SUFFIX)
    return (listing or Listing(image_path.parent)).file(stem, (MASK_SUFFIX,))


def load_mask(image: Image, folders: Folders | None = None) -> NDArray[np.bool_] | None:
    """Height × width, true where the image's mask file is light and opaque; None if it has no such file.

    `folders` saves listing the image's folder again.
    """
    path = image.path and find_mask(image.path, folders.listing(image.path.parent) if folders else None)
    if not path:
        return None
    mask = load_image(path)
    stored = image.stored
    if (mask.width, mask.height) != (stored.width, stored.height):
        command = f"pocketsim mask --force {shell_path(image.path or path)}"
        raise AssetError(
            f"{path} is {mask.width}×{mask.height}, but {image.name} is {stored.width}×{stored.height}; a mask has "
            f"its image's size. Resize it, or make a new one with `{command}`."
        )
    lightness = mask.pixels[..., :3].sum(axis=2, dtype=np.uint16)
    return image.from_stored((lightness >= 3 * SOLID_FROM) & (mask.pixels[..., 3] >= SOLID_FROM))
