"""To delete once all callers import simulator.driver.gestures."""

from simulator.driver.gestures import TIMEOUT, Finger  # noqa: F401
