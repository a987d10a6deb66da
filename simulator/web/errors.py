"""The errors of `export`, `serve` and replays in a browser."""

from engine.errors import PocketsimError


class ExportError(PocketsimError):
    """A game cannot be exported or served."""


class NoBrowserError(PocketsimError):
    """Playwright or a browser is missing."""


class BrowserReplayError(PocketsimError):
    """A recording diverged or crashed in a browser."""

    exit_code = 1
