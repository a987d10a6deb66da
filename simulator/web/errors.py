"""The error of `export` and `serve`."""

from engine.errors import PocketsimError


class ExportError(PocketsimError):
    """A game cannot be exported or served."""
