"""`self.storage`: a small mapping of plain values that outlives a launch."""

from engine.host.storage.mapping import Storage

__all__ = ["Storage"]
