"""The stroke editor: draw a shape on the screen, name it, and it is added to a stroke file."""

from __future__ import annotations

import math
import re
import textwrap
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import yaml

from engine.errors import AssetError, InvalidValueError
from engine.files import PathLike, atomic_write, shell_path
from engine.geometry.vectors import Rect, Vec
from engine.input.strokes import files as stroke_files
from engine.input.strokes.files import parse_strokes, read_stroke_text
from engine.input.strokes.paths import Points, as_path, template_outline
from engine.input.strokes.shapes import Polyline
from simulator.session.session import Session
from simulator.window.views.immediate_ui import ACCENT, BAR, DIM, FAINT, GOOD, INK, LINE, RAISED, ImmediateUI

FILE_NAME = "strokes.yaml"
MAX_NAME = 40

COMMENT = "# Examples of shapes, for a layer's stroke_templates. Points are x,y with y down, at any size and place."


def stroke_file(session: Session) -> Path:
    """The file that a layer on the stack lists, or else one among the game's assets."""
    runtime = session.device.runtime
    folder = session.app.folder
    if session.app.file and session.app.file.bundled:
        return Path(FILE_NAME).absolute()
    for layer in reversed(session.device.layers):
        templates = layer.stroke_templates
        names = templates if isinstance(templates, (list, tuple)) else [templates]
        for name in names:
            if runtime and isinstance(name, str) and name.lower().endswith((".yaml", ".yml")):
                try:
                    return runtime.library.file(name, (".yaml", ".yml"), "stroke file")
                except AssetError:
                    pass
    if (folder / "assets").is_dir():
        return folder / "assets" / FILE_NAME
    return folder / FILE_NAME


class StrokeEditor:
    """The shape and name being entered. `say` reports a save."""

    def __init__(self, path: Path, say: Callable[[str], None]) -> None:
        self.path = path
        self._say = say
        self.name = ""
        self.points: list[Vec] = []
        self._drawing = False

    def type(self, text: str) -> None:
        """Edit the name. Return saves."""
        for character in text:
            if character == "\n":
                self.save()
            elif character == "\b":
                self.name = self.name[:-1]
            elif character.isprintable():
                self.name = (self.name + character)[:MAX_NAME]

    def save(self) -> None:
        """Add the shape to the file. The name stays, for another example of the same shape."""
        if len(self.points) < 2 or not self.name.strip():
            raise InvalidValueError("Draw the shape and type its name, and then save it.")
        save_stroke(self.path, self.name.strip(), self.points)
        self.points = []
        self._say(
            f"Saved {self.name.strip()!r} in {shell_path(self.path)}\n"
            f"To use it in a layer: stroke_templates = [{self.path.name!r}]"
        )

    def draw(self, ui: ImmediateUI, screen: Rect, safe: Rect, save: Callable[[], object]) -> None:
        """Draw the editor, with its controls inside `safe`."""
        canvas = ui.canvas
        canvas.clear(BAR)
        for x in range(20, int(screen.width), 40):
            for y in range(60, int(screen.height) - 60, 40):
                canvas.rect((x - 1, y - 1, 2, 2), LINE)
        ui.area("paper", screen, click=self._end, drag=self._extend)
        canvas.text("Teach a stroke", safe.x + 14, safe.y + 12, size=16, bold=True, color=INK)
        canvas.text("Esc to leave", safe.right - 14, safe.y + 15, size=12, anchor="top_right", color=DIM)
        if not self.points:
            canvas.text("Draw a shape in one stroke", rect=screen, align="center", size=16, color=DIM)
        for start, end in pairwise(self.points):
            canvas.line(start, end, ACCENT, 4)
            canvas.circle(end, 2, ACCENT)
        if self.points:
            canvas.circle(self.points[0], 6, GOOD)
        self._draw_name_field(ui, safe, save)

    def _draw_name_field(self, ui: ImmediateUI, safe: Rect, save: Callable[[], object]) -> None:
        canvas = ui.canvas
        field = Rect(safe.x + 12, safe.bottom - 48, safe.width - 100, 36)
        canvas.rect(field, RAISED, radius=8)
        name = ui.shortened(self.name, field.width - 28, 15)
        canvas.text(
            name or "Type its name", field.x + 12, field.center.y, anchor="left", size=15, color=INK if name else FAINT
        )
        caret = round(canvas.measure(name, size=15).x) + 2 if name else 0
        canvas.rect((field.x + 11 + caret, field.y + 9, 1, 18), ACCENT)
        button = Rect(field.right + 8, field.y, 68, 36)
        is_ready = len(self.points) > 1 and bool(name)
        ui.area("save", button, click=save)
        canvas.rect(button, ACCENT if is_ready else RAISED, radius=8)
        canvas.text("Save", rect=button, align="center", size=15, bold=True, color=BAR if is_ready else FAINT)

    def _extend(self, point: Vec) -> None:
        if not self._drawing:
            self.points = [point]
            self._drawing = True
        elif point.distance_to(self.points[-1]) >= 2:
            self.points.append(point)

    def _end(self) -> None:
        self._drawing = False


def save_stroke(path: PathLike, name: str, points: Points) -> None:
    """Append an example, making the file if need be. Its other examples and its comments are kept."""
    stroke = as_path(points)
    template_outline(name, stroke)
    digits = max(1, 2 - math.floor(math.log10(max(abs(stroke - stroke[0])))))  # a hundredth of its size, or finer
    example = name, [(round(point.real, digits), round(point.imag, digits)) for point in stroke.tolist()]
    path = Path(path).resolve()  # write through a link, rather than replace it
    text = read_stroke_text(path) if path.exists() else COMMENT
    data = _with_example(text.replace("\r\n", "\n"), path, example).encode()
    if "\r\n" in text:
        data = data.replace(b"\n", b"\r\n")
    if len(data) > stroke_files.MAX_FILE_BYTES:
        raise AssetError(f"{path} is full: the limit is {stroke_files.MAX_FILE_BYTES:,} bytes. Remove some examples.")
    atomic_write(path, data)


def _with_example(text: str, path: Path, example: tuple[str, Polyline]) -> str:
    is_blank = all(line.strip()[:1] in ("", "#") for line in text.splitlines())
    examples = [example] if is_blank else [*parse_strokes(text, path), example]
    first_item = re.search(r"(?m)^( *)-\s", text)
    indent = first_item[1] if first_item else "  "
    appended = text.removesuffix("\n") + "\n" + _entry(*example, indent=indent)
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
