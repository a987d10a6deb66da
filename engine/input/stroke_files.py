"""Stroke files: examples of shapes in YAML, which the window adds to and a person can edit."""

from __future__ import annotations

import json
import re
import textwrap
from pathlib import Path

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from engine.errors import AssetError, did_you_mean
from engine.files import PathLike, atomic_write, decode_text
from engine.input.stroke_paths import Points, as_path, outline_of, template_outline
from engine.input.stroke_shapes import Stroke

VERSION = 1
EMPTY_FILE = f"""\
# Examples of shapes, for a layer's stroke_templates. Points are x,y with y down, at any size and place.
version: {VERSION}
strokes:
"""


def load_strokes(path: PathLike) -> dict[str, list[Stroke]]:
    """The examples of each shape in a stroke file."""
    shapes: dict[str, list[Stroke]] = {}
    for name, stroke in _Document(path, _read(path)).examples:
        shapes.setdefault(name, []).append(stroke)
    return shapes


def save_stroke(path: PathLike, name: str, points: Points) -> None:
    """Add an example to a stroke file, which is made if need be. All that it held stays, comments included."""
    stroke = as_path(points)
    template_outline(name, stroke)
    path = Path(path).resolve()  # write through a link, rather than replace it
    text = _read(path) if path.exists() else ""
    if all(line.strip()[:1] in ("", "#") for line in text.splitlines()):
        text = f"{text.rstrip()}\n{EMPTY_FILE}".lstrip()
    before = _Document(path, text)
    scale = max(abs(stroke - stroke[0]))
    digits = max(1, 2 - int(f"{scale:e}".split("e")[1]))  # finer than a hundredth of the stroke's size
    pairs = [f"{round(p.real, digits):.12g},{round(p.imag, digits):.12g}" for p in stroke.tolist()]
    text = before.with_example(name, pairs)
    try:
        after = _Document(path, text).examples
    except AssetError:
        after = []
    if len(after) != len(before.examples) + 1 or any(example not in after for example in before.examples):
        raise AssetError(f"Cannot add to {path} without disturbing its layout, so it is unchanged. Use another file.")
    atomic_write(path, text.encode())


def _read(path: PathLike) -> str:
    try:
        return decode_text(Path(path).read_bytes())
    except OSError as error:
        raise AssetError(f"Cannot read the stroke file {path}: {error.strerror or error}.") from None


class _Document:
    """A stroke file read as YAML nodes, which know their lines, and in which a name such as `no` stays text."""

    def __init__(self, path: PathLike, text: str) -> None:
        self._path = path
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._text = re.sub(r"\r\n?", "\n", text).removesuffix("\n") + "\n"
        fields = self._fields(self._compose(), "version", "strokes")
        version = fields["version"]
        if version.value not in (f"{VERSION}", f"{VERSION}.0"):
            raise self._error(version, f"this pocketsim reads `version: {VERSION}` only. Upgrade it, or fix that line")
        self._list = fields["strokes"]
        if not isinstance(self._list, SequenceNode) and self._list.value != "":
            raise self._error(self._list, "`strokes` must be a list, in which each example begins with `- name:`")
        self.examples = [self._example(node) for node in self._list.value]

    def with_example(self, name: str, pairs: list[str]) -> str:
        """The file's text with one more example."""
        text, node, points = self._text, self._list, " ".join(pairs)
        if not re.fullmatch(r"[^\W\d][\w-]*", name):
            name = yaml.safe_dump(name, default_style='"', allow_unicode=name.isprintable(), width=1 << 30).strip()
        if isinstance(node, SequenceNode) and node.flow_style:
            at = node.start_mark.index + 1
            entry = f'{{"name": {name}, "points": {json.dumps(points)}}}' + (", " if node.value else "")
        else:
            end = node.end_mark.index
            at = text.rfind("\n", 0, end) + 1 if node.value else text.index("\n", end) + 1
            lines = textwrap.fill(f"points: {points}", 100, subsequent_indent="  ", break_on_hyphens=False)
            indent = " " * (node.start_mark.column if node.value else 2)
            entry = textwrap.indent(f"- name: {name}\n{textwrap.indent(lines, '  ')}\n", indent)
        return (text[:at] + entry + text[at:]).replace("\n", self._newline)

    def _compose(self) -> Node:
        # Within a line a tab or no-break space is meant as a space. One for one keeps the positions.
        text = re.sub(r"(?m)(^\t+)|[\t\xa0]", lambda match: match[1] or " ", self._text)
        try:
            root = yaml.compose(text, yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            fix = " Indent with spaces, not tabs." if "'\\t'" in str(error.problem) else ""
            raise AssetError(f"{self._path}, line {line}: this is not valid YAML ({error.problem}).{fix}") from None
        except (yaml.YAMLError, RecursionError, ValueError):
            root = None
        if root is None:
            raise AssetError(f"{self._path} is not a stroke file: that is YAML, with `version: 1` and `strokes:`.")
        return root

    def _fields(self, node: Node, *names: str) -> dict[str, Node]:
        """The values of a mapping that must have exactly these keys, in any letter case."""
        expected = " and ".join(f"`{name}:`" for name in names)
        if not isinstance(node, MappingNode):
            raise self._error(node, f"expected {expected} here")
        fields = {}
        for key, value in node.value:
            name = key.value.strip().lower() if isinstance(key, ScalarNode) else "?"
            if name not in names:
                raise self._error(key, f"unknown key {name!r}.{did_you_mean(name, names)} The keys are {expected}")
            if name in fields:
                raise self._error(key, f"`{name}:` is given twice. Remove one, or begin a new example with `- `")
            fields[name] = value
        for name in names:
            if name not in fields:
                raise self._error(node, f"`{name}:` is missing. Give both {expected}")
        return fields

    def _example(self, node: Node) -> tuple[str, Stroke]:
        fields = self._fields(node, "name", "points")
        name, points = fields["name"].value, fields["points"]
        if not (isinstance(name, str) and name.strip()):
            raise self._error(fields["name"], "`name:` must be followed by the shape's name")
        try:
            stroke = _points_in(points)
            if outline_of(as_path(stroke)) is None:
                raise self._error(points, f"{name!r} is a dot. A stroke needs at least two different points")
        except (ValueError, TypeError):
            rule = "must be pairs of numbers, such as `0,0 40,90 80,0` or `[[0, 0], [40, 90], [80, 0]]`"
            raise self._error(points, f"the points of {name!r} {rule}") from None
        return name, stroke

    def _error(self, node: Node, problem: str) -> AssetError:
        return AssetError(f"{self._path}, line {node.start_mark.line + 1}: {problem}.")


def _points_in(node: Node) -> Stroke:
    """Read `x,y x,y` or a list of lists. A third number, a time, is passed over."""
    if isinstance(node, ScalarNode):
        rows = [point.split(",") for point in re.sub(r" ?, ?", ",", " ".join(node.value.split())).split()]
    elif isinstance(node, SequenceNode) and all(isinstance(point, SequenceNode) for point in node.value):
        rows = [[number.value for number in point.value[:4]] for point in node.value]
    else:
        raise ValueError
    if any(len(row) not in (2, 3) for row in rows):
        raise ValueError
    return [(float(row[0]), float(row[1])) for row in rows]
