"""Pictures that lie inside other files."""

from __future__ import annotations

from pathlib import Path


def embedded_images(path: Path) -> list[bytes]:
    """The bytes that a particle file or a map would pass to `decode_image`."""
    return []
