"""The rasteriser's arithmetic, on eight premultiplied RGBA pixels at a time."""

from __future__ import annotations

from collections.abc import Iterable

from llvmlite import ir

from engine.graphics.placement import POSITION_SHIFT, WEIGHT_BITS
from simulator.render.vectors import LONG, LONGS, WORD, WORDS, Integer, Lanes, Value, operation
from simulator.render.workspace import LANES

BYTES = ir.VectorType(ir.IntType(8), LANES * 4)
HALVES = ir.VectorType(ir.IntType(16), LANES * 2)  # two channels of each pixel, with room to multiply
PAIRS = ir.VectorType(WORD, LANES * 2)
RGB = ir.VectorType(ir.IntType(8), 3)
ONE = 1 << WEIGHT_BITS
# 64-bit values are held in this order, so that taking their halves apart moves nothing across the middle of a vector.
WOVEN = (0, 1, 4, 5, 2, 3, 6, 7)


@operation
def repeat(pixel: Integer) -> Lanes:
    return pixel.spread(WORDS)


@operation
def load(address: Integer) -> Lanes:
    return address.read(WORDS)


@operation
def store(address: Integer, pixels: Lanes) -> None:
    address.write(pixels)


@operation
def store_opacity(address: Integer, pixels: Lanes) -> None:
    """One byte, with a bit set for each that is opaque."""
    address.write((pixels >> 24).compare("==", 255).view(BYTES.element))


@operation
def store_rgb(address: Integer, pixels: Lanes) -> None:
    """Also spoils the four bytes after them."""
    packed = pixels.view(BYTES).pick(half + min(byte + byte // 3, 15) for half in (0, 16) for byte in range(16))
    address.write(packed.pick(range(16)))
    (address + 12).write(packed.pick(range(16, 32)))


@operation
def copy_rgb(target: Integer, source: Integer) -> None:
    target.write(source.read(RGB))


@operation
def keep(pixels: Lanes, bits: Integer) -> Lanes:
    """Make clear the lanes whose bits are 0."""
    return pixels & pixels.like(0).below(pixels.like(1) << pixels.constant(WORDS, range(LANES)) & bits)


@operation
def keep_first(pixels: Lanes, count: Integer) -> Lanes:
    """Make the rest clear, so that they draw nothing."""
    return pixels & pixels.constant(WORDS, range(LANES)).below(count)


@operation
def tint(pixels: Lanes, color: Integer) -> Lanes:
    return _join(*map(_times, _split(pixels), _split(color.spread(WORDS))))


@operation
def cover(address: Integer, pixels: Lanes) -> None:
    """Lay them over the pixels at that address."""
    clearness = (~pixels.view(HALVES) >> 8).pick(_twice(1))
    under = _join(*(_times(channels, clearness) for channels in _split(address.read(WORDS))))
    address.write(under.view(BYTES).call("uadd.sat", pixels.view(BYTES)))


@operation
def area(columns: Integer, rows: Integer) -> Lanes:
    """A strip's mask, a byte to a row, with these bits set in so many rows."""
    first_rows = rows.constant(BYTES, range(BYTES.count)).below(rows.call("smin", BYTES.count))
    return (first_rows & columns).view(WORDS)


@operation
def rows_showing(area: Lanes, inked: Integer, hidden: Integer) -> Integer:
    """A bit for each row of `area` in which the mask at `inked` has a pixel that the one at `hidden` lacks."""
    showing = (area & inked.read(WORDS) & ~hidden.read(WORDS)).view(BYTES)
    return showing.compare("!=", 0).view(WORD).emit("zext", LONG)


@operation
def hide(area: Lanes, opaque: Integer, hidden: Integer) -> Integer:
    """Add to the mask at `hidden`. Returns a bit for each row that is opaque from end to end."""
    hiding = area & opaque.read(WORDS)
    hidden.write(hidden.read(WORDS) | hiding)
    return hiding.view(BYTES).compare("==", -1).view(WORD).emit("zext", LONG)


@operation
def lowest_bit(bits: Integer) -> Integer:
    return bits.emit("cttz", ir.IntType(1)(1))


@operation
def positions(start: Integer, step: Integer) -> Lanes:
    """`placement.position` along a row."""
    shift = 32 - POSITION_SHIFT  # brings the bits that count into the upper halves
    return _halves(start.constant(LONGS, WOVEN) * (step << shift) + (start << shift))[1]


@operation
def clamp(positions: Lanes, texels: Integer) -> Lanes:
    """Keep them between the first of so many texels and the last."""
    return positions.call("smax", 0).call("smin", (texels - 1) * ONE)


@operation
def indices(u: Lanes, v: Lanes, stride: Integer) -> Lanes:
    return (v >> WEIGHT_BITS) * stride + (u >> WEIGHT_BITS)


@operation
def weights(positions: Lanes) -> Lanes:
    return (positions.view(HALVES) & ONE - 1).pick(_twice(0)).view(WORDS)


@operation
def nearest(source: Integer, indices: Integer) -> Lanes:
    """The texels whose indices lie at that address."""
    return _gather(source, indices, WORDS, range(LANES))


@operation
def linear(source: Integer, indices: Integer, weights: Lanes) -> Lanes:
    """The same texels, mixed with those to their right."""
    left, right = _halves(_gather(source, indices, LONGS, WOVEN))
    return _mix(left, right, weights)


@operation
def mix(first: Lanes, second: Lanes, weights: Lanes) -> Lanes:
    return _mix(first, second, weights)


def _gather(source: Value, indices: Value, kind: ir.VectorType, order: Iterable[int]) -> Value:
    """One load for each lane: many processors' own gather instructions are slower."""
    result = Value(source.builder, kind(None))
    for lane, pixel in enumerate(order):
        index = (indices + pixel * 4).read(WORD).emit("zext", LONG)
        result = result.emit("insert_element", (source + index * 4).read(kind.element).code, WORD(lane))
    return result


def _halves(woven: Value) -> list[Value]:
    """The lower words, then the upper ones."""
    return [woven.view(PAIRS).pick(WOVEN.index(pixel) * 2 + half for pixel in range(LANES)) for half in (0, 1)]


def _split(pixels: Value) -> tuple[Value, Value]:
    """Red and blue, then green and alpha."""
    return pixels.view(HALVES) & 255, pixels.view(HALVES) >> 8


def _join(red_blue: Value, green_alpha: Value) -> Value:
    return (red_blue | green_alpha << 8).view(WORDS)


def _twice(half: int) -> list[int]:
    """The lanes that put one half of each word in both."""
    return [word * 2 + half for word in range(LANES) for _ in range(2)]


def _times(a: Value, b: Value) -> Value:
    """a·b/255, rounded to nearest. Widening, multiplying and keeping the top half is one instruction."""
    return ((a * b + 128).emit("zext", PAIRS) * 257 >> 16).emit("trunc", HALVES)


def _mix(first: Value, second: Value, weights: Value) -> Value:
    weight = weights.view(HALVES)
    rest = weight.like(ONE) - weight
    pairs = zip(_split(first), _split(second), strict=True)
    return _join(*((a * rest + b * weight + ONE // 2) >> WEIGHT_BITS for a, b in pairs))
