"""The paths and module names that a game's code spells out, as glob patterns: f"levels/{n}.txt" is levels/*.txt."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator

_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[-0-9.]*[sdi]")
_JOINING_CALLS = {"join", "joinpath", "Path", "PurePath", "glob", "rglob"}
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
