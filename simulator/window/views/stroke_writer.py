"""Adds an example to a stroke file."""

from __future__ import annotations

import math
import re
import textwrap
from contextlib import suppress
from pathlib import Path

import yaml

from engine.errors import AssetError
from engine.files import PathLike, atomic_write
from engine.input.strokes import files as stroke_files
from engine.input.strokes.files import parse_strokes, read_stroke_text
from engine.input.strokes.paths import Points, as_path, template_outline
from engine.input.strokes.shapes import Polyline

COMMENT = "# Examples of shapes, for a layer's stroke_templates. Points are x,y with y down, at any size and place."


def save_stroke(path: PathLike, name: str, points: Points) -> None:
    """Append an example, making the file if need be. Its other examples and its comments are kept."""
    stroke = as_path(points)
    template_outline(name, stroke)
    digits = max(1, 2 - math.floor(math.log10(max(abs(stroke - stroke[0])))))  # a hundredth of its size, or finer
    example = name, [(round(point.real, digits), round(point.imag, digits)) for point in stroke.tolist()]
    path = Path(path).resolve()  # write through a link, rather than replace it
    text = read_stroke_text(path) if path.exists() else COMMENT
    data = _with_example(text.replace("\r\n", "\n"), path, example).encode()
    data = data.replace(b"\n", b"\r\n") if "\r\n" in text else data
    if len(data) > stroke_files.MAX_FILE_BYTES:
        raise AssetError(f"{path} is full: the limit is {stroke_files.MAX_FILE_BYTES:,} bytes. Remove some examples.")
    atomic_write(path, data)


def _with_example(text: str, path: Path, example: tuple[str, Polyline]) -> str:
    is_blank = all(line.strip()[:1] in ("", "#") for line in text.splitlines())
    examples = [example] if is_blank else [*parse_strokes(text, path), example]
    first_item = re.search(r"(?m)^( *)-\s", text)
    appended = text.removesuffix("\n") + "\n" + _entry(*example, indent=first_item[1] if first_item else "  ")
    with suppress(AssetError):
        if parse_strokes(appended, path) == examples:
            return appended
    # The list does not end the file, or is in JSON's style, so the file is written anew in the usual layout.
    lines = [*re.findall(r"(?<!\S)#.*", text), f"version: {stroke_files.VERSION}", "strokes:"]
    rewritten = "\n".join(lines) + "\n" + "".join(_entry(*each, indent="  ") for each in examples)
    parse_strokes(rewritten, path)  # raises if there are too many examples
    return rewritten


def _entry(name: str, points: Polyline, indent: str) -> str:
    if not re.fullmatch(r"[^\W\d][\w-]*", name):
        name = yaml.safe_dump(name, default_style='"', allow_unicode=name.isprintable(), width=1 << 30).strip()
    pairs = " ".join(f"{x},{y}".replace(".0,", ",").removesuffix(".0") for x, y in points)
    lines = textwrap.fill(f"points: {pairs}", 100, initial_indent="  ", subsequent_indent="    ")
    return f"{indent}- name: {name}\n{textwrap.indent(lines, indent)}\n"
