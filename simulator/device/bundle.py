"""Where the profiles and games that ship with pocketsim lie."""

from __future__ import annotations

from pathlib import Path


def bundled_folder(name: str) -> Path:
    """Inside the `simulator` package when installed from a wheel; beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / name if (package / name).is_dir() else package.parent / name
