"""`Sprite.contains` and `Sprite.collides`: sprites become the quads that they draw, and the distant are passed over."""

from __future__ import annotations

import math
import reprlib
import struct
from collections.abc import Iterable
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np

from engine import context
from engine.assets.image import Image
from engine.collision.contact import Bounds, bounds, is_solid_at, touching
from engine.collision.footprints import Footprints
from engine.errors import UsageError
from engine.geometry import Point, xy
from engine.graphics.batch import SpriteBatch
from engine.graphics.display_list import ROTATED, SMOOTH
from engine.graphics.quads import TAIL, WHOLE, require_finite
from engine.graphics.sprite import Sprite

FLOAT32_ERROR = 1e-6  # of a coordinate's size; positions are rounded to float32 only after the first sifting

_NOT_DRAWN = object()  # the token of a sprite whose tail has its shape, but no painter's colour, texture or label


def contains(sprite: Sprite, point: Point) -> bool:
    x, y = xy(point)
    if not (isinstance(x, Real) and isinstance(y, Real)):
        raise UsageError(f"{reprlib.repr(point)} is not a point. Give two numbers, (x, y).")
    record = _record(sprite)
    return bool(sprite._visible) and is_solid_at(record, _footprints(sprite._frame.image), float(x), float(y))


def collides(sprite: Sprite, other: Any) -> Any:
    """For a Sprite, a bool; for several, those hit; for a SpriteBatch, the indices of those hit."""
    record = _record(sprite)
    own = _footprints(sprite._frame.image)
    if isinstance(other, Sprite):
        theirs = _record(other)
        shown = sprite._visible and other._visible
        return bool(shown and touching(record, own, theirs, _footprints(other._frame.image)))
    if isinstance(other, SpriteBatch):
        return _hit_in_batch(record, own, other) if sprite._visible else []
    if not isinstance(other, Iterable) or isinstance(other, str):
        raise _not_a_sprite(other)
    near: list[Sprite] = []
    x, y, reach_x, reach_y = _generous_bounds(record)
    for one in other:
        if not isinstance(one, Sprite):
            raise _not_a_sprite(one)
        reach = _reach(one._tail if one._token else _tail(one))
        try:
            is_near = abs(one.x - x) < reach + reach_x and abs(one.y - y) < reach + reach_y
        except TypeError:
            is_near = True  # its record will say what is wrong
        if is_near and one._visible and one is not sprite:
            near.append(one)
    return _hit_in_list(record, own, near) if sprite._visible else []


def _hit_in_list(record: bytes, own: Footprints, sprites: list[Sprite]) -> list[Sprite]:
    by_image: dict[Image, list[int]] = {}
    for index, sprite in enumerate(sprites):
        by_image.setdefault(sprite._frame.image, []).append(index)
    hits = []
    for image, indices in by_image.items():
        records = b"".join([_record(sprites[index]) for index in indices])
        hits += [indices[hit] for hit in touching(record, own, records, _footprints(image))]
    return [sprites[index] for index in sorted(hits)]


def _hit_in_batch(record: bytes, own: Footprints, batch: SpriteBatch) -> list[int]:
    """A hot path."""
    tail, arrays = _tail(batch._sprite), batch._arrays
    theirs = _footprints(batch._sprite._frame.image)
    positions, scales = arrays["positions"], arrays["scales"]
    x, y, reach_x, reach_y = _generous_bounds(record)
    with np.errstate(all="ignore"):
        reaches = np.abs(scales) * _reach(tail)
        is_near = (np.abs(positions[:, 0] - x) - reaches < reach_x) & (np.abs(positions[:, 1] - y) - reaches < reach_y)
        near = (is_near & arrays["visible"]).nonzero()[0]
        if not len(near):
            return []
        fields = np.frombuffer(bytearray(WHOLE.pack(0, 0, 0, tail) * len(near)), np.float32).reshape(len(near), -1)
        fields[:, :2], fields[:, 2] = positions.take(near, axis=0), arrays["rotations"][near]
        fields[:, 3:7] *= scales[near][:, None]
    indices = near.tolist()
    return [indices[hit] for hit in touching(record, own, fields.tobytes(), theirs)]


def _footprints(image: Image) -> Footprints:
    runtime = context.runtime_or_none()
    return Footprints.of(image, runtime.host.scale if runtime else 1)


def _record(sprite: Sprite) -> bytes:
    tail = _tail(sprite)
    try:
        return WHOLE.pack(sprite.x, sprite.y, sprite.rotation, tail)
    except (struct.error, OverflowError):
        require_finite(repr(sprite), x=sprite.x, y=sprite.y, rotation=sprite.rotation)
        raise


def _tail(sprite: Sprite) -> bytes:
    """Its tail as last drawn, unless its looks have changed since."""
    if sprite._token is None:
        if not hasattr(sprite, "_frame"):
            raise UsageError(f'This {type(sprite).__name__} has no image. Call super().__init__("image_name") first.')
        frame = sprite._frame
        size = (frame.height, frame.width) if frame.rotated else (frame.width, frame.height)
        flags = SMOOTH * bool(sprite._smooth) | ROTATED * frame.rotated
        sprite._tail = TAIL.pack(*sprite._box(), frame.x, frame.y, *size, 0, 0, 0, 0, 0, flags, 0, 0)
        sprite._token = _NOT_DRAWN
    return sprite._tail


@lru_cache(maxsize=4096)
def _reach(tail: bytes) -> float:
    """How far a sprite extends from its anchor, however it is turned."""
    left, top, width, height = TAIL.unpack(tail)[:4]
    return math.hypot(max(abs(left), abs(left + width)), max(abs(top), abs(top + height))) * (1 + FLOAT32_ERROR)


def _generous_bounds(record: bytes) -> Bounds:
    x, y, reach_x, reach_y = bounds(record)
    slack = (abs(x) + abs(y) + reach_x + reach_y) * FLOAT32_ERROR
    return x, y, reach_x + slack, reach_y + slack


def _not_a_sprite(thing: object) -> UsageError:
    return UsageError(
        f"collides takes a Sprite, a list of them or a SpriteBatch, but was given {reprlib.repr(thing)}. "
        "For a point use sprite.contains(point), and for a rectangle sprite.rect.overlaps(rect)."
    )
