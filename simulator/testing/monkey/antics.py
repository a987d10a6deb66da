"""The former name of `actions.py`."""

from simulator.testing.monkey.actions import ActionGenerator as Antics

__all__ = ["Antics"]
