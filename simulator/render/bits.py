"""Runs of bits in memory, a word at a time. An address here counts bits: eight times a byte's, plus the bit's place."""

from __future__ import annotations

from llvmlite import ir

from simulator.render.vectors import LONG, Integer, operation

AT_ONCE = 56  # a word holds at least so many bits of a run, wherever in a byte it starts
DEFINED_FOR_ZERO = ir.IntType(1)(0)


@operation
def ones_from(address: Integer) -> Integer:
    """How many bits in a row are set, as far as one word shows."""
    return (~((address >> 3).read(LONG) >> (address & 7))).emit("cttz", DEFINED_FOR_ZERO)


@operation
def ones_before(address: Integer) -> Integer:
    """The same, going backwards."""
    last = address - 1
    return (~(((last >> 3) - 7).read(LONG) << (~last & 7))).emit("ctlz", DEFINED_FOR_ZERO)


@operation
def merge(target: Integer, source: Integer, count: Integer) -> None:
    """Set at `target` the bits that are set at `source`, for `count` of them or AT_ONCE, whichever is fewer."""
    run = (source >> 3).read(LONG) >> (source & 7) & (count.like(1) << count.call("smin", AT_ONCE)) - 1
    (target >> 3).write((target >> 3).read(LONG) | run << (target & 7))
