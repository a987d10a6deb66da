"""`Sprite.contains` and `Sprite.collides`: turns sprites into colliders, and passes over those that are far away."""

from __future__ import annotations

import reprlib
from array import array
from collections.abc import Callable, Iterable
from functools import cache
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.assets.images.image import Frame
from engine.collision.collider import Collider
from engine.errors import UsageError
from engine.frame.checks import require_finite
from engine.geometry import matrix
from engine.geometry.vectors import Point, xy
from engine.host import context

if TYPE_CHECKING:  # they import this module, which tells their states apart by `kind`
    from engine.graphics.sprites.batch import BatchState
    from engine.graphics.sprites.sprite import SpriteState

FLOAT32_ERROR = 1e-6  # of a coordinate's size; positions are rounded to float32 only after the first sifting

_new_tuple = tuple.__new__  # several times as quick as a named tuple's own


def contains(sprite: Any, point: Point) -> bool:
    """`Sprite.contains`."""
    x, y = xy(point)
    if not (isinstance(x, (float, int, Real)) and isinstance(y, (float, int, Real))):
        raise UsageError(f"{reprlib.repr(point)} is not a point. Give two numbers, (x, y).")
    scale, art = _grid()
    collider = _collider(sprite, art)
    return _is_shown(sprite._pocketsim) and _contact().is_solid_at(collider, float(x), float(y), scale)


def collides(sprite: Any, other: Any) -> Any:
    """For a Sprite, a bool; for several, those hit; for a SpriteBatch, the indices of those hit."""
    scale, art = _grid()
    own = _collider(sprite, art)
    shown = _is_shown(sprite._pocketsim)
    state: Any = getattr(other, "_pocketsim", None)
    kind = getattr(state, "kind", None)
    if kind == "sprite":
        theirs = _collider(other, art)
        return shown and _is_shown(state) and _contact().touches(own, theirs, scale)
    if kind == "batch":
        found, colliders = _near_in_batch(own, state, art)
    elif isinstance(other, Iterable) and not isinstance(other, str):
        found = _near_in_list(own, sprite, state.sprites() if kind == "group" else other, art)
        colliders = [_collider(one, art) for one in found]
    else:
        raise _not_a_sprite(other)
    return [found[index] for index in _contact().touching(own, colliders, scale)] if shown and found else []


@cache
def _contact() -> Any:
    """With its five modules, it would slow the start of games that never collide."""
    from engine.collision import contact

    return contact


def _grid() -> tuple[float, Callable[[Frame], Frame] | None]:
    """Pixels to a unit, and which art to use. With a design size, neither depends on the device."""
    launch = context.runtime_or_none()
    if launch is None:
        return 1, None
    mapping = launch.host.mapping
    return (1, launch.library.base_frame) if mapping.has_design_size else (mapping.scale, None)


def _is_shown(state: SpriteState) -> bool:
    return bool(state.visible) and (state.parent is None or state.parent.is_shown())


def _collider(sprite: Any, art: Callable[[Frame], Frame] | None) -> Collider:
    state = sprite._pocketsim
    try:
        frame = state.frame
    except AttributeError:
        state.require_image()
        raise
    if art:
        frame = art(frame)
    try:
        x, y, rotation = array("f", (sprite.x, sprite.y, sprite.rotation))  # as its quad holds them
    except (TypeError, OverflowError):
        require_finite(repr(sprite), x=sprite.x, y=sprite.y, rotation=sprite.rotation)
        raise
    placement = state.parent and state.parent.world_matrix()
    return _new_tuple(Collider, (frame.image, state.geometry(frame), x, y, rotation, placement))


def _search_box(collider: Collider) -> tuple[float, float, float, float]:
    x, y, reach_x, reach_y = collider.bounds()
    slack = (abs(x) + abs(y) + reach_x + reach_y) * FLOAT32_ERROR
    return x, y, reach_x + slack, reach_y + slack


def _near_in_list(
    own: Collider, itself: Any, sprites: Iterable[Any], art: Callable[[Frame], Frame] | None
) -> list[Any]:
    near = []
    x, y, reach_x, reach_y = _search_box(own)
    for sprite in sprites:
        try:
            state = sprite._pocketsim
            reach = state.geometries[art(state.frame) if art else state.frame].reach
        except (AttributeError, KeyError):
            state = getattr(sprite, "_pocketsim", None)
            if getattr(state, "kind", None) != "sprite":
                raise _not_a_sprite(sprite) from None
            reach = _collider(sprite, art).geometry.reach
        try:
            if not ((abs(sprite.x - x) < reach + reach_x and abs(sprite.y - y) < reach + reach_y) or state.parent):
                continue
        except TypeError:
            pass  # its collider will say what is wrong
        if sprite is not itself and _is_shown(state):
            near.append(sprite)
    return near


def _near_in_batch(
    own: Collider, batch: BatchState, art: Callable[[Frame], Frame] | None
) -> tuple[list[int], list[Collider]]:
    positions, rotations, scales, _, visible, _ = batch.arrays.values()
    x, y, reach_x, reach_y = _search_box(own)
    placement = batch.parent.world_matrix() if batch.parent else None
    if batch.parent and placement:
        if not batch.parent.is_shown():
            return [], []
        box = matrix.bounds(matrix.inverse(placement), (x - reach_x, y - reach_y, 2 * reach_x, 2 * reach_y))
        x, y = box.center
        reach_x, reach_y = box.size / 2
    choices = batch.checked_frames()
    frames = [art(sprite.frame) if art else sprite.frame for sprite in batch.sprites]
    geometries = [sprite.geometry(frame) for sprite, frame in zip(batch.sprites, frames, strict=True)]
    reach = max(geometry.reach for geometry in geometries)
    with np.errstate(all="ignore"):
        largest = np.abs(scales) if scales.ndim == 1 else np.abs(scales).max(axis=1)
        reaches = largest * (reach * (1 + FLOAT32_ERROR))
        is_near = (np.abs(positions[:, 0] - x) - reaches < reach_x) & (np.abs(positions[:, 1] - y) - reaches < reach_y)
    near = (is_near & visible).nonzero()[0]
    if not len(near):
        return [], []
    colliders = []
    columns = [column[near].tolist() for column in (positions, rotations, scales, choices)]
    for (x, y), rotation, scale, choice in zip(*columns, strict=True):
        geometry = geometries[choice]
        if scale != 1:
            geometry = geometry.scaled(*scale) if scales.ndim == 2 else geometry.scaled(scale, scale)
        colliders.append(_new_tuple(Collider, (frames[choice].image, geometry, x, y, rotation, placement)))
    return near.tolist(), colliders


def _not_a_sprite(thing: object) -> UsageError:
    return UsageError(
        f"collides takes a Sprite, a list of them or a SpriteBatch, but was given {reprlib.repr(thing)}. "
        "For a point use sprite.contains(point), and for a rectangle sprite.rect.overlaps(rect)."
    )
