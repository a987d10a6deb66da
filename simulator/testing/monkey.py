"""The monkey, as tests and scripts import it."""

from simulator.tools.monkey.report import Fault, GoalRun, MonkeyReport
from simulator.tools.monkey.run import run_monkey

__all__ = ["Fault", "GoalRun", "MonkeyReport", "run_monkey"]
