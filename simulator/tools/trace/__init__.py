"""The trace: a recording played into one self-contained page."""

from simulator.tools.trace.failure import Failure
from simulator.tools.trace.page import is_trace
from simulator.tools.trace.tracer import TraceSummary, write_trace

__all__ = ["Failure", "TraceSummary", "is_trace", "write_trace"]
