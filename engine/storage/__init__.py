"""`self.storage`: a small mapping of plain values that outlives a launch."""

from engine.storage.mapping import Storage

__all__ = ["Storage"]
