"""Puts the page together: its markup, style and scripts, and the data in base64, where no text can become markup."""

from __future__ import annotations

import base64
import html
import zlib
from importlib.resources import files
from pathlib import Path
from typing import Any

from engine.files import atomic_open
from simulator.testing.trace.packing import to_json

_SCRIPTS = ("data", "reels", "rasteriser", "screen", "timeline", "journal", "panels", "main")
_MARK = b'<meta name="generator" content="pocketsim-trace 1">'


def write_page(path: Path, title: str, facts: dict[str, Any], parts: dict[str, list[bytes]]) -> None:
    head, middle, tail = _source("page.html").replace("/*style*/", _source("page.css")).split("<!--insert-->")
    with atomic_open(path) as file:
        file.write(f"{head}{html.escape(title)}{middle}".encode(errors="replace"))
        for name, blocks in {"facts": [zlib.compress(to_json(facts).encode())], **parts}.items():
            for index, block in enumerate(blocks):
                file.write(f'<script type="text/plain" id="{name}-{index}">'.encode())
                file.write(base64.b64encode(block) + b"</script>\n")
        scripts = "\n".join(_source(f"{name}.js") for name in _SCRIPTS)
        file.write(f'<script>\n"use strict";\n{scripts}</script>{tail}'.encode())


def is_trace(path: Path) -> bool:
    """Whether it is a page of ours, which can always be made again."""
    try:
        with path.open("rb") as file:
            return _MARK in file.read(512)
    except OSError:
        return False


def _source(name: str) -> str:
    return (files("simulator.testing.trace") / "web" / name).read_text(encoding="utf-8")
