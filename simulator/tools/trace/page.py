"""Puts the page together: its markup, style and scripts, the problems that it shows, and the data.

The data is in base64, where no text can become markup.
"""

from __future__ import annotations

import base64
import html
import json
import os
import re
import traceback
import zlib
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from engine.files import atomic_open
from engine.geometry.vectors import Rect
from simulator.render.gpu.shaders import module_source
from simulator.replay.divergence import DivergenceError
from simulator.session.error_report import error_report
from simulator.tools.trace.rows import to_json

_MARK = b'<meta name="generator" content="pocketsim-trace '
_END = b'<template id="end"></template>\n</body>\n</html>\n'  # by which the page knows that it is whole
_PATH_START = r"(?<![\w.-])"  # so that /root/ is not found in /opt/root/
_SEPARATOR = r"(?:/|\\{1,2})"  # a repr doubles a Windows path's backslashes, or turns them round

MAX_LENGTH = 20_000
MAX_OUTLINES = 40

Problem = dict[str, Any]
Calls = list[traceback.FrameSummary]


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


def exception_problem(frame: int, error: BaseException, calls: Calls | None = None) -> Problem:
    """The line that raised is apart from the traceback, so that it is always in view."""
    report = error_report(error)
    problem = _problem("exception", frame, f"The game raised {type(error).__name__}", report.message[:MAX_LENGTH])
    return problem | _place(calls or report.frames)


def divergence_problem(error: DivergenceError, length: int) -> Problem:
    """Its outlines are fractions of the screen, and are true of `outlinedFrame`."""
    outlines = []
    for difference in error.differences[:MAX_OUTLINES]:
        for side, rect in (("recorded", difference.recorded_rect), ("played", difference.rect)):
            if rect is not None and error.picture:
                outlines.append({"side": side, "box": _on_screen(rect, error), "message": difference.message})
    return _problem("divergence", min(error.frame, length), "The replay diverged", str(error)) | {
        "outlines": outlines,
        "outlinedFrame": min(error.differences_frame, length),
    }


def departure_problem(frame: int) -> Problem:
    """The divergence of a test's own recording, which says nothing against the game."""
    text = (
        "A recording holds input alone, so it lacks what the test set on a layer, or what a Game object kept from "
        "an earlier launch. The last frame shows the screen and the layers as the test saw them."
    )
    return _problem("departure", frame, "From here the replay is not what the test saw", text)


def failure_problem(frame: int, message: str, calls: Calls) -> Problem:
    """A test's own message, which ends with what failed, and its line."""
    return _problem("failure", frame, "The test failed", message) | _place(calls)


def without_folders(text: str, game_folder: Path) -> str:
    """A trace gets passed on, so its text names the game's files from their folder, and others from `~`."""
    home = os.path.expanduser("~")
    for folder, short in ((str(game_folder), ""), (home, "~/")):
        if os.path.basename(folder):  # not the root, with which every path begins
            pattern = "".join(re.escape(part) + _SEPARATOR for part in folder.split(os.sep))
            text = re.sub(_PATH_START + pattern, short, text)
    return text


def _place(calls: Calls) -> Problem:
    return {
        "place": "".join(traceback.format_list(calls[-1:])).strip(),
        "traceback": "".join(traceback.format_list(calls))[-MAX_LENGTH:] if len(calls) > 1 else "",
    }


def _problem(kind: str, frame: int, title: str, text: str) -> Problem:
    return {"kind": kind, "frame": frame, "title": title, "text": text[-MAX_LENGTH:]}


def _on_screen(rect: Rect, error: DivergenceError) -> list[float]:
    assert error.picture
    x, y = error.picture.origin
    width, height = error.picture.pixel_size
    scale = error.picture.scale
    return [
        (x + rect.x * scale) / width,
        (y + rect.y * scale) / height,
        rect.width * scale / width,
        rect.height * scale / height,
    ]


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
