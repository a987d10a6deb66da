"""Sixteen pixels at a time, for the rasteriser: a vector type for numba, and the arithmetic on it.

The vectors are LLVM's own, which it turns into AVX-512, AVX2, SSE2 or NEON with the same results. Written out like
this, a 32-pixel span is two steps; a loop left to the auto-vectoriser spends longer getting ready than working.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, models, register_model

from engine.graphics.placement import POSITION_SHIFT, WEIGHT_BITS

LANES = 16
WORDS = ir.VectorType(ir.IntType(32), LANES)  # RGBA pixels, or positions
HALVES = ir.VectorType(ir.IntType(16), LANES * 2)  # two channels of each pixel, with room to multiply
BYTES = ir.VectorType(ir.IntType(8), LANES * 4)
LONGS = ir.VectorType(ir.IntType(64), LANES)


class LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("pocketsim.Lanes")


@register_model(LanesType)
class LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: LanesType) -> None:
        super().__init__(manager, numba_type, WORDS)


LANES_TYPE, INTEGER = LanesType(), types.int64


def _binary(instruction: str) -> Callable[[Code, Code | int], Code]:
    return lambda a, b: a.emit(instruction, a.like(b).value)


class Code:
    """A value of the function being compiled. Each operator emits its instruction, lane by lane."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.value = builder, value

    __add__, __sub__, __mul__ = _binary("add"), _binary("sub"), _binary("mul")
    __and__, __or__, __lshift__, __rshift__ = _binary("and_"), _binary("or_"), _binary("shl"), _binary("lshr")

    def emit(self, instruction: str, *operands: Any) -> Code:
        return Code(self.builder, getattr(self.builder, instruction)(self.value, *operands))

    def like(self, other: Code | int) -> Code:
        """`other` in this vector's type: a constant or a scalar goes into every lane."""
        kind = self.value.type
        if isinstance(other, int):
            return Code(self.builder, ir.Constant(kind, other))
        return other if other.value.type == kind else other.spread(kind)

    def spread(self, kind: Any) -> Code:
        lane = self.builder.trunc(self.value, kind.element)
        vector = self.builder.insert_element(ir.Constant(kind, None), lane, WORDS.element(0))
        return Code(self.builder, vector).pick([0] * kind.count)

    def pick(self, lanes: list[int]) -> Code:
        return self.emit("shuffle_vector", self.value, ir.Constant(ir.VectorType(WORDS.element, len(lanes)), lanes))

    def view(self, kind: Any) -> Code:
        return self.emit("bitcast", kind)

    def call(self, name: str, other: Code | int) -> Code:
        kind = self.value.type
        full_name = f"llvm.{name}.v{kind.count}i{kind.element.width}"
        function = get_or_insert_function(self.builder.module, ir.FunctionType(kind, [kind, kind]), full_name)
        return Code(self.builder, self.builder.call(function, [self.value, self.like(other).value]))

    def read(self, kind: Any) -> Code:
        return Code(self.builder, self.builder.load(self.builder.inttoptr(self.value, kind.as_pointer()), align=1))

    def write(self, vector: Code) -> None:
        self.builder.store(vector.value, self.builder.inttoptr(self.value, vector.value.type.as_pointer()), align=1)

    def gather(self, indices: Code, kind: Any) -> Code:
        """One lane of `kind` from each of these pixels after this address."""
        result = ir.Constant(kind, None)
        for lane in map(WORDS.element, range(LANES)):
            index = indices.emit("extract_element", lane).emit("zext", LONGS.element)
            result = self.builder.insert_element(result, (self + index * 4).read(kind.element).value, lane)
        return Code(self.builder, result)


def operation(result: Any, *parameters: Any) -> Callable[[Callable[..., Code | None]], Any]:
    """Make a function of `Code` values callable from compiled code, where it is inlined."""

    def decorate(body: Callable[..., Code | None]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            code = body(*(Code(builder, argument) for argument in arguments))
            return context.get_dummy_value() if code is None else code.value

        # numba reads the parameters from the typing function, so there is one for each count.
        typed = result(*parameters), generate
        typers = {
            1: lambda context, a: typed,
            2: lambda context, a, b: typed,
            3: lambda context, a, b, c: typed,
            6: lambda context, a, b, c, d, e, f: typed,
        }
        return intrinsic(typers[len(parameters)])

    return decorate


def _counting(builder: Any, kind: Any) -> Code:
    return Code(builder, ir.Constant(kind, list(range(LANES))))


def _split(pixels: Code) -> tuple[Code, Code]:
    """Red and blue, then green and alpha."""
    return pixels.view(HALVES) & 255, pixels.view(HALVES) >> 8


def _join(red_blue: Code, green_alpha: Code) -> Code:
    return (red_blue | green_alpha << 8).view(WORDS)


def _twice(words: Code) -> Code:
    return (words | words << 16).view(HALVES)


def _times(a: Code, b: Code) -> Code:
    """a·b/255, rounded to nearest. LLVM knows the last line as one instruction."""
    wide = (a * b + 128).emit("zext", ir.VectorType(WORDS.element, HALVES.count))
    return (wide * 257 >> 16).emit("trunc", HALVES)


def _mix(a: Code, b: Code, weight: Code) -> Code:
    return ((a << WEIGHT_BITS) + (b - a) * weight + (1 << WEIGHT_BITS - 1)) >> WEIGHT_BITS


def _clamp(values: Code, last: Code) -> Code:
    return values.call("smax", 0).call("smin", last)


@operation(LANES_TYPE, INTEGER)
def repeat(pixel: Code) -> Code:
    return pixel.spread(WORDS)


@operation(LANES_TYPE, INTEGER)
def load(address: Code) -> Code:
    return address.read(WORDS)


@operation(types.void, INTEGER, LANES_TYPE)
def store(address: Code, pixels: Code) -> None:
    address.write(pixels)


@operation(types.void, INTEGER, LANES_TYPE)
def store_rgb(address: Code, pixels: Code) -> None:
    address.write(pixels.view(BYTES).pick([byte for byte in range(BYTES.count) if byte % 4 != 3]))


@operation(LANES_TYPE, INTEGER, INTEGER)
def positions(start: Code, step: Code) -> Code:
    """`placement.position` along a row."""
    return (_counting(start.builder, LONGS) * step + start >> POSITION_SHIFT).emit("trunc", WORDS)


@operation(LANES_TYPE, INTEGER, INTEGER, INTEGER, INTEGER, LANES_TYPE, LANES_TYPE)
def sample_nearest(source: Code, stride: Code, columns: Code, rows: Code, u: Code, v: Code) -> Code:
    column = _clamp(u, columns - 1 << WEIGHT_BITS) >> WEIGHT_BITS
    row = _clamp(v, rows - 1 << WEIGHT_BITS) >> WEIGHT_BITS
    return source.gather(row * stride + column, WORDS)


@operation(LANES_TYPE, INTEGER, INTEGER, INTEGER, INTEGER, LANES_TYPE, LANES_TYPE)
def sample_smooth(source: Code, stride: Code, columns: Code, rows: Code, u: Code, v: Code) -> Code:
    """Reads, but gives no weight to, the column and the row after the source's last."""
    u, v = _clamp(u, columns - 1 << WEIGHT_BITS), _clamp(v, rows - 1 << WEIGHT_BITS)
    column, row, across, down = u >> WEIGHT_BITS, v >> WEIGHT_BITS, _twice(u & 255), _twice(v & 255)
    below = source + stride * 4
    mixed = []
    for start in (source, below):
        pairs = start.gather(row * stride + column, LONGS).view(ir.VectorType(WORDS.element, LANES * 2))
        left, right = (_split(pairs.pick(list(range(side, LANES * 2, 2)))) for side in (0, 1))
        mixed.append([_mix(a, b, across) for a, b in zip(left, right, strict=True)])
    return _join(*(_mix(a, b, down) for a, b in zip(*mixed, strict=True)))


@operation(LANES_TYPE, LANES_TYPE, LANES_TYPE)
def tint(pixels: Code, colors: Code) -> Code:
    return _join(*(_times(a, b) for a, b in zip(_split(pixels), _split(colors), strict=True)))


@operation(LANES_TYPE, LANES_TYPE, INTEGER)
def keep_first(pixels: Code, count: Code) -> Code:
    """Make all but the first `count` pixels clear."""
    builder = pixels.builder
    kept = builder.icmp_signed("<", _counting(builder, WORDS).value, count.spread(WORDS).value)
    return Code(builder, builder.select(kept, pixels.value, pixels.like(0).value))


@operation(LANES_TYPE, LANES_TYPE, LANES_TYPE)
def cover(under: Code, pixels: Code) -> Code:
    """What shows of `under` through `pixels`."""
    clearness = _twice(pixels.like(255) - (pixels >> 24))
    return _join(*(_times(channels, clearness) for channels in _split(under)))


@operation(LANES_TYPE, LANES_TYPE, LANES_TYPE)
def add(under: Code, pixels: Code) -> Code:
    return under.view(BYTES).call("uadd.sat", pixels.view(BYTES)).view(WORDS)
