"""Reads stroke files: examples of shapes in YAML, which the window adds to and a person can edit."""

from __future__ import annotations

import re
from pathlib import Path

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from engine.errors import AssetError, did_you_mean
from engine.files import PathLike, decode_text
from engine.input.strokes.paths import as_path, outline_of
from engine.input.strokes.shapes import Polyline

VERSION = 1
MAX_FILE_BYTES = 1_000_000  # also of its values, once aliases are expanded
MAX_EXAMPLES = 2_000


def load_strokes(path: PathLike) -> dict[str, list[Polyline]]:
    """The examples of each shape in a stroke file."""
    shapes: dict[str, list[Polyline]] = {}
    for name, stroke in parse_strokes(read_stroke_text(path), path):
        shapes.setdefault(name, []).append(stroke)
    return shapes


def read_stroke_text(path: PathLike) -> str:
    """A stroke file's text."""
    try:
        if Path(path).stat().st_size > MAX_FILE_BYTES:
            raise AssetError(f"{path} is over {MAX_FILE_BYTES:,} bytes, the limit for a stroke file. Split it.")
        return decode_text(Path(path).read_bytes())
    except OSError as error:
        raise AssetError(f"Cannot read the stroke file {path}: {error.strerror or error}.") from None


def parse_strokes(text: str, path: PathLike) -> list[tuple[str, Polyline]]:
    """The name and points of each example, in the file's order. `path` is for error messages."""
    return _Parser(path).parse(text)


class _Parser:
    """Works on YAML nodes, which know their lines, and in which a name such as `no` stays text."""

    def __init__(self, path: PathLike) -> None:
        self._path = path

    def parse(self, text: str) -> list[tuple[str, Polyline]]:
        fields = self._fields(self._compose(text), "version", "strokes")
        version = fields["version"]
        examples = fields["strokes"]
        if version.value not in (f"{VERSION}", f"{VERSION}.0"):
            raise self._error(version, f"this pocketsim reads `version: {VERSION}` only. Upgrade it, or fix that line")
        if not isinstance(examples, SequenceNode) and examples.value != "":
            raise self._error(examples, "`strokes` must be a list, in which each example begins with `- name:`")
        if len(examples.value) > MAX_EXAMPLES:
            raise self._error(examples, f"a stroke file holds at most {MAX_EXAMPLES:,} examples. Split it")
        if _expands_past(examples, MAX_FILE_BYTES):
            raise self._error(examples, f"its aliases expand to over {MAX_FILE_BYTES:,} bytes. Use fewer of them")
        return [self._example(node) for node in examples.value]

    def _compose(self, text: str) -> Node:
        # Within a line, a tab or a no-break space is meant as a space.
        text = re.sub(r"(?m)(^\t+)|[\t\xa0]", lambda match: match[1] or " ", re.sub(r"\r\n?", "\n", text) + "\n")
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

    def _example(self, node: Node) -> tuple[str, Polyline]:
        fields = self._fields(node, "name", "points")
        name = fields["name"].value
        points = fields["points"]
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


def _expands_past(root: Node, limit: int) -> bool:
    """Whether the values under `root` are longer than `limit`, counting an alias each time that it is used."""
    pending = [root]
    size = 0
    while pending and size <= limit:
        node = pending.pop()
        size += len(node.value)
        if not isinstance(node, ScalarNode):
            pending += node.value if isinstance(node, SequenceNode) else [part for pair in node.value for part in pair]
    return size > limit


def _points_in(node: Node) -> Polyline:
    """Read `x,y x,y` or a list of lists. A third number, a time, is ignored."""
    if isinstance(node, ScalarNode):
        rows = [point.split(",") for point in re.sub(r" ?, ?", ",", " ".join(node.value.split())).split()]
    elif isinstance(node, SequenceNode) and all(isinstance(point, SequenceNode) for point in node.value):
        rows = [[number.value for number in point.value[:4]] for point in node.value]
    else:
        raise ValueError
    if any(len(row) not in (2, 3) for row in rows):
        raise ValueError
    return [(float(row[0]), float(row[1])) for row in rows]
