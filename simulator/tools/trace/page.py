"""Puts the page together: its markup, style and scripts, and the data in base64, where no text can become markup."""

from __future__ import annotations

import base64
import html
import json
import zlib
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from engine.files import atomic_open
from simulator.render.gpu.shaders import module_source
from simulator.tools.trace.rows import to_json

_MARK = b'<meta name="generator" content="pocketsim-trace '
_END = b'<template id="end"></template>\n</body>\n</html>\n'  # by which the page knows that it is whole


def write_page(path: Path, title: str, metadata: dict[str, Any], parts: dict[str, list[bytes]]) -> None:
    """Write the page whole, or not at all."""
    sources = {file.name: file.read_text(encoding="utf-8") for file in (files(__package__) / "web").iterdir()}
    modules = {name: text for name, text in sources.items() if name.endswith(".js")} | {"renderer.js": module_source()}
    # An import map lets the scripts be ordinary modules in a page that is one file.
    imports = {
        f"trace/{name}": f"data:text/javascript;base64,{_base64(text.encode())}" for name, text in modules.items()
    }
    markup = Template(sources["page.html"]).substitute(
        title=html.escape(title), style=sources["page.css"], import_map=json.dumps({"imports": imports})
    )
    with atomic_open(path) as file:
        file.write(markup.encode(errors="replace"))
        for name, blocks in {"metadata": [zlib.compress(to_json(metadata).encode())], **parts}.items():
            for index, block in enumerate(blocks):
                file.write(f'<script type="text/plain" id="{name}-{index}">{_base64(block)}</script>\n'.encode())
        file.write(_END)


def is_trace(path: Path) -> bool:
    """Whether a file is a trace, which can always be made again."""
    try:
        with path.open("rb") as file:
            return _MARK in file.read(512)
    except OSError:
        return False


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
