"""Turns a recording into a short pytest file that plays out the same."""

from simulator.tools.codegen.generate import Generated, generate_test

__all__ = ["Generated", "generate_test"]
