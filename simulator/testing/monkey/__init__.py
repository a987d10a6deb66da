"""The monkey: plays a game at random, and shrinks a run that breaks it."""

from simulator.testing.monkey.run import MonkeyReport, run_monkey

__all__ = ["MonkeyReport", "run_monkey"]
