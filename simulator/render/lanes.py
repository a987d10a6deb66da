"""The rasteriser's arithmetic, on sixteen premultiplied RGBA pixels at a time."""

from __future__ import annotations

from llvmlite import ir

from engine.graphics.placement import POSITION_SHIFT, WEIGHT_BITS
from simulator.render.vectors import LONG, LONGS, WORD, WORDS, Integer, Lanes, Value, operation
from simulator.render.workspace import LANES

BYTES = ir.VectorType(ir.IntType(8), LANES * 4)
HALVES = ir.VectorType(ir.IntType(16), LANES * 2)  # two channels of each pixel, with room to multiply
PAIRS = ir.VectorType(WORD, LANES * 2)
ONE = 1 << WEIGHT_BITS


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
def store_rgb(address: Integer, pixels: Lanes) -> None:
    address.write(pixels.view(BYTES).pick(byte for byte in range(BYTES.count) if byte % 4 != 3))


@operation
def keep_first(pixels: Lanes, count: Integer) -> Lanes:
    """Make the rest clear, so that they draw nothing."""
    return pixels & pixels.counting(WORDS).below(count)


@operation
def tint(pixels: Lanes, colors: Lanes) -> Lanes:
    return _join(*map(_times, _split(pixels), _split(colors)))


@operation
def add(under: Lanes, pixels: Lanes) -> Lanes:
    return _add(under, pixels)


@operation
def cover(under: Lanes, pixels: Lanes) -> Lanes:
    clearness = (pixels.view(HALVES).like(255) - (pixels.view(HALVES) >> 8)).pick(_twice(1))
    return _add(_join(*(_times(channels, clearness) for channels in _split(under))), pixels)


@operation
def positions(start: Integer, step: Integer, texels: Integer) -> Lanes:
    """`placement.position` along a row, kept between the first of so many texels and the last."""
    along = (start.counting(LONGS) * step + start >> POSITION_SHIFT).emit("trunc", WORDS)
    return along.call("smax", 0).call("smin", (texels - 1) * ONE)


@operation
def indices(u: Lanes, v: Lanes, stride: Integer) -> Lanes:
    return (v >> WEIGHT_BITS) * stride + (u >> WEIGHT_BITS)


@operation
def weights(u: Lanes, v: Lanes) -> Lanes:
    return (u & ONE - 1) | (v & ONE - 1) << 16


@operation
def nearest(source: Integer, indices: Integer) -> Lanes:
    """The texels whose indices lie at that address."""
    return _gather(source, indices, WORDS)


@operation
def bilinear(source: Integer, stride: Integer, indices: Integer, weights: Lanes) -> Lanes:
    """The same texels, mixed with those to their right and below."""
    across, down = (weights.view(HALVES).pick(_twice(half)) for half in (0, 1))
    rows = []
    for row in (source, source + stride * 4):
        pairs = _gather(row, indices, LONGS).view(PAIRS)
        left, right = (_split(pairs.pick(range(side, PAIRS.count, 2))) for side in (0, 1))
        rows.append([_mix(a, b, across) for a, b in zip(left, right, strict=True)])
    return _join(*(_mix(a, b, down) for a, b in zip(*rows, strict=True)))


def _gather(source: Value, indices: Value, kind: ir.VectorType) -> Value:
    """One load for each lane: many processors' own gather instructions are slower."""
    result = Value(source.builder, kind(None))
    for lane in range(LANES):
        index = (indices + lane * 4).read(WORD).emit("zext", LONG)
        result = result.emit("insert_element", (source + index * 4).read(kind.element).code, WORD(lane))
    return result


def _split(pixels: Value) -> tuple[Value, Value]:
    """Red and blue, then green and alpha."""
    return pixels.view(HALVES) & 255, pixels.view(HALVES) >> 8


def _join(red_blue: Value, green_alpha: Value) -> Value:
    return (red_blue | green_alpha << 8).view(WORDS)


def _twice(half: int) -> list[int]:
    """The lanes that put one half of each word in both."""
    return [word * 2 + half for word in range(LANES) for _ in range(2)]


def _add(a: Value, b: Value) -> Value:
    return a.view(BYTES).call("uadd.sat", b.view(BYTES)).view(WORDS)


def _times(a: Value, b: Value) -> Value:
    """a·b/255, rounded to nearest. Widening, multiplying and keeping the top half is one instruction."""
    return ((a * b + 128).emit("zext", PAIRS) * 257 >> 16).emit("trunc", HALVES)


def _mix(a: Value, b: Value, weight: Value) -> Value:
    return (a * ONE + (b - a) * weight + ONE // 2) >> WEIGHT_BITS
