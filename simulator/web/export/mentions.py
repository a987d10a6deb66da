"""The paths and module names that a game's code spells out, as glob patterns: f"levels/{n}.txt" is levels/*.txt."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from engine.assets.names import is_code, nfc

_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[-0-9.]*[sdi]")
_JOINING_CALLS = {"join", "joinpath", "Path", "PurePath", "glob", "rglob"}
_PATH_METHODS = {"open", "read_text", "read_bytes"}
_READING_CALLS = {"asset_path", "load", "loadtxt", "genfromtxt", "fromfile", "ZipFile", "connect", *_PATH_METHODS}
_OTHER_FILE_CALLS = {"stat", "getsize", "copyfile", "copy2", "FileIO", "memmap", "get_data", "read_binary"}
_NAME_KEYWORDS = {"file", "fname", "name"}
_MAX_LENGTH = 200
_MAX_STARS = 4


def path_patterns(tree: ast.AST) -> Iterator[str]:
    """Each string, and each path that is put together from strings. An unknown folder at its start is dropped."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant | ast.JoinedStr | ast.BinOp | ast.Call):
            pattern = re.sub(r"\*+", "*", _spelled(node).replace("\\", "/"))
            pattern = re.sub(r"^(\*/|\./)+", "", pattern)
            if pattern.strip("*") and len(pattern) <= _MAX_LENGTH and pattern.count("*") <= _MAX_STARS:
                yield pattern


def module_patterns(tree: ast.AST) -> Iterator[str]:
    """The dotted names that are passed to `import_module` or `__import__`, where their start is spelled out."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and _called(node) in ("import_module", "__import__") and node.args:
            pattern = _spelled(node.args[0])
            packages = [*node.args[1:], *(keyword.value for keyword in node.keywords if keyword.arg == "package")]
            if pattern.startswith(".") and packages:
                pattern = (_spelled(packages[0]) + pattern).removeprefix("*.")
            if re.fullmatch(r"\w[\w.*]*", pattern):
                yield re.sub(r"\*+", "*", pattern)


def opens_computed_name(tree: ast.AST) -> bool:
    """Whether the code reads a file whose name it does not spell out in the call."""
    return any("*" in name for name in _names_passed_to(_READING_CALLS, tree))


def opened_names(tree: ast.AST) -> Iterator[str]:
    """Patterns of the names of the files whose own bytes or size the code may use."""
    yield from _names_passed_to(_READING_CALLS | _OTHER_FILE_CALLS, tree)
    called = {id(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    for node in ast.walk(tree):
        is_reader = getattr(node, "id", None) == "open" or getattr(node, "attr", None) in ("read_bytes", "getsize")
        if is_reader and id(node) not in called:  # as in map(open, paths)
            yield "*"


def _names_passed_to(calls: set[str], tree: ast.AST) -> Iterator[str]:
    """For each call, the file's name without its folder, or a star if not even its extension is spelled out."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and _called(node) in calls:
            named = [*node.args[:1], *(keyword.value for keyword in node.keywords if keyword.arg in _NAME_KEYWORDS)]
            if isinstance(node.func, ast.Attribute) and _called(node) in _PATH_METHODS | {"stat"}:
                named.append(node.func.value)
            elif _called(node) == "load" and ast.unparse(node.func) not in ("np.load", "numpy.load"):
                continue  # json.load and its like take a file that is open already
            names = [_spelled(each).replace("\\", "/").rpartition("/")[2] for each in named]
            with_extension = [name for name in names if re.fullmatch(r".*\.\w+", name)]
            yield min(with_extension, key=lambda name: name.count("*"), default="*")


def matcher(patterns: Iterable[str]) -> re.Pattern[str]:
    """An expression whose `fullmatch` takes what any of the patterns does. A star stays within one folder."""
    return re.compile("|".join(re.escape(pattern).replace(r"\*", "[^/]*") for pattern in patterns) or "(?!)")


def _called(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def _spelled(node: ast.AST, depth: int = 0) -> str:
    """An expression's text, with a star for each part that is known only when it runs."""

    def parts(nodes: Iterable[ast.AST]) -> list[str]:
        return [_spelled(each, depth + 1) for each in nodes]

    if depth > 12:
        return "*"
    match node:
        case ast.Constant(value=str(text)):
            return _PLACEHOLDER.sub("*", text) if len(text) <= _MAX_LENGTH else "*"
        case ast.JoinedStr(values=values):
            return "".join(parts(values))
        case ast.BinOp(op=ast.Add()):
            return "".join(parts([node.left, node.right]))
        case ast.BinOp(op=ast.Div()):
            return "/".join(parts([node.left, node.right]))
        case ast.BinOp(op=ast.Mod(), left=template) | ast.Call(func=ast.Attribute(attr="format", value=template)):
            return _spelled(template, depth + 1)
        case ast.Call() if _called(node) in _JOINING_CALLS:
            owner = [node.func.value] if isinstance(node.func, ast.Attribute) else []
            return "/".join(parts([*owner, *node.args]))
    return "*"


class Mentions:
    """Compares files' names with the paths that the code spells out."""

    def __init__(self, patterns: set[str]) -> None:
        self._literal = {nfc(each) for each in patterns if "*" not in each}
        open_ended = [nfc(each) for each in patterns if "*" in each]
        anchored = [each for each in open_ended if not each.startswith("*")]
        self._words = {word for each in patterns for word in re.split(r"[/*]", nfc(each))}
        self._data = matcher(each for each in anchored if re.search(r"\.\w+$", each))
        self._art = matcher(anchored)
        self._any = matcher(each for each in open_ended if re.search(r"\.\w+$", each))
        # A frame is named after its atlas: "sheets/hero/walk1".
        self._art_names = {_bare(str(part)) for each in self._literal for part in _with_parents(each)}

    def files_from(self, base: Path) -> set[Path]:
        """The files whose whole path from `base` is spelled out, in places that are not walked too."""
        names = (each for each in self._literal if re.search(r"\.\w+$", each) and not os.path.isabs(each))
        paths = (Path(os.path.normpath(base / name)) for name in names)
        return {path for path in paths if os.path.isfile(path) and not is_code(path)}

    def names_file(self, name: PurePosixPath) -> bool:
        """Whether the code has its name with the extension, and each of its folders, if in other strings."""
        for start in range(len(name.parts) if name.suffix else 0):
            rest = "/".join(name.parts[start:])
            if rest in self._literal or self._data.fullmatch(rest):
                return True
            if name.parts[start] not in self._words:
                break
        return False

    def names_art(self, name: PurePosixPath) -> bool:
        """Whether the code has the name that the engine finds it by."""
        bare = _bare(str(name))
        return bare in self._art_names or bool(self._art.fullmatch(bare) or self._art.fullmatch(str(name)))

    def resembles(self, name: PurePosixPath) -> bool:
        """Whether a string has its stem, one of its folders, or its extension."""
        return not self._words.isdisjoint([*name.parts, _bare(name.name)]) or bool(self._any.fullmatch(name.name))


def _with_parents(name: str) -> list[PurePosixPath]:
    return [PurePosixPath(name), *PurePosixPath(name).parents]


def _bare(name: str) -> str:
    """A name without its scale's mark and its extensions."""
    return re.sub(r"(@[23]x|-hd)?(\.[A-Za-z]\w*)*$", "", name, count=1)
