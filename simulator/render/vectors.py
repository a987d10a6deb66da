"""A vector type for numba, and a way to write its operations as plain expressions.

The vectors are LLVM's own, which it turns into AVX2, SSE2 or NEON with the same results. With them a
32-pixel span is four steps, where a loop left to the auto-vectoriser spends longer getting ready than working.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, models, register_model

from simulator.render.workspace import LANES

WORD, LONG = ir.IntType(32), ir.IntType(64)
WORDS, LONGS = ir.VectorType(WORD, LANES), ir.VectorType(LONG, LANES)


class LanesType(types.Type):
    """What numba calls `WORDS`."""

    def __init__(self) -> None:
        super().__init__("pocketsim.Lanes")


@register_model(LanesType)
class LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: LanesType) -> None:
        super().__init__(manager, numba_type, WORDS)


def _binary(instruction: str) -> Callable[[Value, Value | int], Value]:
    return lambda a, b: a.emit(instruction, a.like(b).code)


class Value:
    """A value in the function being compiled. Each operator emits its instruction, which works lane by lane."""

    def __init__(self, builder: Any, code: Any) -> None:
        self.builder, self.code = builder, code

    __add__, __sub__, __mul__ = _binary("add"), _binary("sub"), _binary("mul")
    __and__, __or__, __lshift__, __rshift__ = _binary("and_"), _binary("or_"), _binary("shl"), _binary("lshr")

    def __invert__(self) -> Value:
        return self.emit("not_")

    def emit(self, instruction: str, *operands: Any) -> Value:
        return Value(self.builder, getattr(self.builder, instruction)(self.code, *operands))

    def like(self, other: Value | int) -> Value:
        """`other` in this value's type: a constant or a scalar goes into every lane."""
        kind = self.code.type
        if isinstance(other, int):
            return Value(self.builder, ir.Constant(kind, other))
        return other if other.code.type == kind else other.spread(kind)

    def spread(self, kind: Any) -> Value:
        lane = self.builder.trunc(self.code, kind.element)
        return Value(self.builder, self.builder.insert_element(kind(None), lane, WORD(0))).pick([0] * kind.count)

    def constant(self, kind: Any, lanes: Iterable[int]) -> Value:
        return Value(self.builder, kind(list(lanes)))

    def pick(self, lanes: Iterable[int]) -> Value:
        lanes = list(lanes)
        return self.emit("shuffle_vector", self.code, ir.VectorType(WORD, len(lanes))(lanes))

    def view(self, kind: Any) -> Value:
        return self.emit("bitcast", kind)

    def call(self, name: str, other: Value | int) -> Value:
        """One of LLVM's functions of two values, such as `smin`."""
        kind = self.code.type
        full_name = f"llvm.{name}." + (f"v{kind.count}{kind.element}" if isinstance(kind, ir.VectorType) else str(kind))
        function = get_or_insert_function(self.builder.module, ir.FunctionType(kind, [kind, kind]), full_name)
        return Value(self.builder, self.builder.call(function, [self.code, self.like(other).code]))

    def compare(self, operator: str, other: Value | int) -> Value:
        """One bit for each lane."""
        return Value(self.builder, self.builder.icmp_signed(operator, self.code, self.like(other).code))

    def below(self, limit: Value) -> Value:
        """All ones in the lanes that are less than `limit`."""
        return self.compare("<", limit).emit("sext", self.code.type)

    def read(self, kind: Any) -> Value:
        """What lies at this address."""
        return Value(self.builder, self.builder.load(self.builder.inttoptr(self.code, kind.as_pointer()), align=1))

    def write(self, value: Value) -> None:
        self.builder.store(value.code, self.builder.inttoptr(self.code, value.code.type.as_pointer()), align=1)


# As annotations, these give an operation its signature.
Lanes = Value
Integer = Value
TYPES = {"Lanes": LanesType(), "Integer": types.int64, "None": types.void}


def operation(body: Callable[..., Value | None]) -> Any:
    """Make a function of one to four values callable from compiled code, where it is inlined."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = body(*(Value(builder, argument) for argument in arguments))
        return context.get_dummy_value() if result is None else result.code

    *parameters, result = (TYPES[name] for name in body.__annotations__.values())
    typed = result(*parameters), generate
    # numba counts the parameters of the typing function.
    typers = [lambda _, a: typed, lambda _, a, b: typed, lambda _, a, b, c: typed, lambda _, a, b, c, d: typed]
    return intrinsic(typers[len(parameters) - 1])
