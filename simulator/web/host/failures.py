"""Says why a replay failed in the page."""

from __future__ import annotations

import os

from simulator.replay.divergence import DivergenceError, changed_files
from simulator.replay.playback import Playback
from simulator.session.error_report import describe
from simulator.session.loader import GameFile

_DIFFERENCES = (
    "A browser's Python is a 32-bit one with its own maths library. The likely causes are a loop over a set (sort it), "
    "numpy's default integer (give dtype=np.int64), and the last digit of sin, cos or sum (round the result)."
)


def explain_failure(error: Exception, playback: Playback, game: GameFile) -> str:
    """The desktop's words for a divergence or a crash. If no file has changed, --update would be no cure."""
    heading = ""
    if not isinstance(error, DivergenceError):
        heading = f"At frame {playback.frame:,}: "
    elif not changed_files(playback.recording.header, playback.session.app):
        findings = error.cause.splitlines()[1:]
        error.cause = "\n".join(["The game's files are as recorded.", *(findings or [_DIFFERENCES])])
        error.advice = ""
    return heading + describe(error).replace(os.path.join(game.folder, ""), "")
