"""Showing collision maps over the sprites of a frame."""

from __future__ import annotations

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from engine.assets.images.image import Image
from engine.collision.map import map_of
from engine.frame.display_list import DisplayList
from engine.frame.passes import ROTATED, SMOOTH, SOLID

COLOR = (255, 0, 200)
FILL_ALPHA = 110
EDGE_ALPHA = 255

_pictures: WeakKeyDictionary[Image, Image] = WeakKeyDictionary()


def collision_overlay(frame: DisplayList) -> DisplayList:
    """The frame with each sprite's map drawn over it, tinted and outlined. A faulty mask is an AssetError."""
    quads = frame.quads
    looks = {index: frame.looks[index] for index in set(quads["look"].tolist())}
    sprite_looks = [index for index, look in looks.items() if look.is_plain_sprite]
    images = {index: texture for index, texture in enumerate(frame.textures) if isinstance(texture, Image)}
    is_sprite = np.isin(quads["look"], sprite_looks) & np.isin(quads["texture"], list(images))
    sprites = (is_sprite & (quads["flags"] & SOLID == 0)).nonzero()[0]
    if not len(sprites):
        return frame
    maps = quads[sprites]
    used, which = np.unique(maps["texture"], return_inverse=True)
    maps["texture"] = len(frame.textures) + which
    maps["color"] = 255
    maps["look"] = 0
    maps["flags"] &= SMOOTH | ROTATED

    # Maps follow each run of sprites from one texture: whatever is in front hides them, and a batch stays a batch.
    changes = (quads["texture"][1:] != quads["texture"][:-1]) | (is_sprite[1:] != is_sprite[:-1])
    starts = [*(state.start for state in frame.states), *(start for start, _ in frame.owners), len(quads)]
    run_ends = np.union1d(changes.nonzero()[0] + 1, starts)
    places = run_ends[np.searchsorted(run_ends, sprites, side="right")]

    def moved(start: int) -> int:
        return start + int(np.searchsorted(places, start, side="right"))

    return replace(
        frame,
        data=np.insert(quads, places, maps).tobytes(),
        textures=[*frame.textures, *(_picture(images[index]) for index in used.tolist())],
        states=[state._replace(start=moved(state.start)) for state in frame.states],
        owners=[(moved(start), owner) for start, owner in frame.owners],
        meshes=[(moved(start), source) for start, source in frame.meshes],
        fades=(),  # `quads` has them applied
        item_scales=(),
        builtin=(),
        cameras=(),
    )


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
