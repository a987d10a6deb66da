"""The name of the folder for sessions, screenshots and what failing tests leave."""

from engine.assets.folders import RESULTS

__all__ = ["RESULTS"]
