"""The former name of `error_report`."""

from simulator.driver.error_report import describe, exit_code, for_terminal, game_frames

__all__ = ["describe", "exit_code", "for_terminal", "game_frames"]
