"""How errors and warnings reach the terminal."""

# Imports inside functions keep `pocketsim --help` quick to start.

from __future__ import annotations

import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def reporting() -> Iterator[None]:
    """Print an error as one message and exit with its code, and print our warnings as one line each."""
    python_format = warnings.formatwarning

    def short_format(message: Warning | str, category: type[Warning], *where: Any, **more: Any) -> str:
        is_ours = category.__name__ == "PocketsimWarning"
        return f"warning: {message}\n" if is_ours else python_format(message, category, *where, **more)

    warnings.formatwarning = short_format
    try:
        yield
    except Exception as error:
        from simulator.session.error_report import exit_code, for_terminal

        print(for_terminal(error), file=sys.stderr)
        sys.exit(exit_code(error))
    except SystemExit as error:
        if not (where := _game_line(error)):
            raise
        fix = "A game ends when its stack is empty, so write self.stack -= self."
        print(f"error: The game called sys.exit, which an app on the phone may not. {fix}\n{where}", file=sys.stderr)
        sys.exit(1)
    finally:
        warnings.formatwarning = python_format


def _game_line(error: SystemExit) -> str:
    """Where in the game it was raised; empty if it is the command's own."""
    calls = traceback.walk_tb(error.__traceback__)
    own = [call for call in calls if call[0].f_globals.get("__name__", "").startswith("pocketsim_game_")]
    return "".join(traceback.StackSummary.extract(own[-1:]).format()).rstrip()
