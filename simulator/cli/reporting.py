"""How errors and warnings reach the terminal."""

from __future__ import annotations

import sys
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
        from engine.errors import PocketsimError
        from simulator.driver.report import describe, exit_code

        print("error: " * isinstance(error, PocketsimError) + describe(error), file=sys.stderr)
        sys.exit(exit_code(error))
    finally:
        warnings.formatwarning = python_format
