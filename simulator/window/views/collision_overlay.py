"""Showing collision maps over the sprites of a frame."""

from __future__ import annotations

from weakref import WeakKeyDictionary

import numpy as np

from engine.assets.images.image import Image
from engine.collision.map import map_of
from engine.frame.display_list import DisplayList
from engine.frame.overlays import overlay_sprites

COLOR = (255, 0, 200)
FILL_ALPHA = 110
EDGE_ALPHA = 255

_pictures: WeakKeyDictionary[Image, Image] = WeakKeyDictionary()


def collision_overlay(frame: DisplayList) -> DisplayList:
    """The frame with each sprite's map drawn over it, tinted and outlined. A faulty mask is an AssetError."""
    return overlay_sprites(frame, _picture)


def _picture(image: Image) -> Image:
    if image not in _pictures:
        solid = map_of(image).solid
        around = np.pad(solid, 1)
        inside = around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:]
        fill = 0 if solid.all() else FILL_ALPHA  # a backdrop would tint the whole screen
        pixels = np.empty((*solid.shape, 4), np.uint8)
        pixels[..., :3] = COLOR
        pixels[..., 3] = np.where(inside, fill, EDGE_ALPHA) * solid
        _pictures[image] = Image(pixels)
    return _pictures[image]
