"""The former home of `suppress_output`."""

from simulator.driver.playback_output import suppress_output as hushed

__all__ = ["hushed"]
