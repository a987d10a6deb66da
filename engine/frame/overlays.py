"""Lays a picture over each sprite of a frame, as the window does to show collision maps."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from engine.assets.images.image import Image
from engine.frame.display_list import DisplayList
from engine.frame.passes import ROTATED, SMOOTH, SOLID


def overlay_sprites(frame: DisplayList, picture_for: Callable[[Image], Image]) -> DisplayList:
    """The frame with a picture drawn over each plain sprite. `picture_for` gives one the size of the sprite's image."""
    quads = frame.quads
    looks = {index: frame.looks[index] for index in set(quads["look"].tolist())}
    sprite_looks = [index for index, look in looks.items() if look.is_plain_sprite]
    images = {index: texture for index, texture in enumerate(frame.textures) if isinstance(texture, Image)}
    is_sprite = np.isin(quads["look"], sprite_looks) & np.isin(quads["texture"], list(images))
    sprites = (is_sprite & (quads["flags"] & SOLID == 0)).nonzero()[0]
    if not len(sprites):
        return frame
    overlays = quads[sprites]
    used, which = np.unique(overlays["texture"], return_inverse=True)
    overlays["texture"] = len(frame.textures) + which
    overlays["color"] = 255
    overlays["look"] = 0
    overlays["flags"] &= SMOOTH | ROTATED

    # They follow each run of sprites from one texture: whatever is in front hides them, and a batch stays a batch.
    changes = (quads["texture"][1:] != quads["texture"][:-1]) | (is_sprite[1:] != is_sprite[:-1])
    starts = [*(state.start for state in frame.states), *(start for start, _ in frame.owners), len(quads)]
    starts += [start for start, _ in frame.composites]
    run_ends = np.union1d(changes.nonzero()[0] + 1, starts)
    places = run_ends[np.searchsorted(run_ends, sprites, side="right")]

    def moved(start: int) -> int:
        return start + int(np.searchsorted(places, start, side="right"))

    return replace(
        frame,
        data=np.insert(quads, places, overlays).tobytes(),
        textures=[*frame.textures, *(picture_for(images[index]) for index in used.tolist())],
        states=[state._replace(start=moved(state.start)) for state in frame.states],
        owners=[(moved(start), owner) for start, owner in frame.owners],
        meshes=[(moved(start), source) for start, source in frame.meshes],
        composites=[(moved(start), moved(stop)) for start, stop in frame.composites],
        fades=(),  # `quads` has them applied
        item_scales=(),
        builtin=(),
        cameras=(),
    )
