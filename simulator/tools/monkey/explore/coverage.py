"""Line and branch coverage of a game's own source, by probes compiled into it.

A trace function would slow the engine's code as well, and would displace a debugger's or coverage.py's.
"""

from __future__ import annotations

import ast
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any

Probe = tuple[str, int]  # a source file, and the number of a block or branch in it

_HIT = "_pocketsim_hit"
_NEVER_RUN = ("TYPE_CHECKING", "typing.TYPE_CHECKING", "__name__ == '__main__'")
_BRANCHING = ("If", "For", "AsyncFor", "While", "With", "AsyncWith", "Try", "TryStar", "Match")


@dataclass(frozen=True)
class Coverage:
    """How much of the game's source ran. A line is a statement, and the source is the modules that the game loaded."""

    lines_run: int
    lines: int
    never_run: list[str]
    """The functions that were never called, each as "file:line name"."""

    @property
    def share(self) -> float:
        """The share of lines that ran, from 0 to 1."""
        return self.lines_run / self.lines if self.lines else 1


class Probes:
    """Runs a game's modules with probes in them, and collects the hits."""

    def __init__(self) -> None:
        self._hits: dict[str, set[int]] = {}
        self.strings: dict[str, None] = {}
        """The string constants of those modules, in order."""

    def execute(self, source: bytes, file: str, module_globals: dict[str, Any]) -> None:
        """Run one module's source."""
        instrumented = _instrument(source, file)
        self.strings.update(dict.fromkeys(instrumented.strings))
        module_globals[_HIT] = self._hits.setdefault(file, set()).add
        exec(instrumented.code, module_globals)

    def take(self) -> list[Probe]:
        """The probes hit since the last call."""
        taken = [(file, number) for file, numbers in self._hits.items() for number in sorted(numbers)]
        for numbers in self._hits.values():
            numbers.clear()
        return taken


def measure(hit: Collection[Probe], folder: Path) -> Coverage:
    """The coverage that these probes stand for. Files are named from `folder`."""
    lines: set[tuple[str, int]] = set()
    run: set[tuple[str, int]] = set()
    never_run = []
    for file in sorted({file for file, _ in hit}):
        path = Path(file)
        try:
            instrumented = _instrument(path.read_bytes(), file)
        except (OSError, SyntaxError):  # deleted or edited during the run
            continue
        for number, block in enumerate(instrumented.blocks):
            lines.update((file, line) for line in block)
            run.update((file, line) for line in block if (file, number) in hit)
        shown = path.relative_to(folder).as_posix() if path.is_relative_to(folder) else file
        functions = instrumented.functions
        never_run += [f"{shown}:{line} {name}" for name, line, number in functions if (file, number) not in hit]
    return Coverage(len(run), len(lines), never_run)


class _Instrumenter(ast.NodeTransformer):
    """Puts a probe before each run of statements without a branch, and in each branch of an expression."""

    code: CodeType

    def __init__(self) -> None:
        self.blocks: list[list[int]] = []  # the lines of each probe
        self.functions: list[tuple[str, int, int]] = []  # name, line and first probe
        self.strings: list[str] = []
        self._scope: list[str] = []

    def generic_visit(self, node: Any) -> ast.AST:
        """Instrument each list of statements in `node`."""
        if isinstance(node, ast.If) and ast.unparse(node.test) in _NEVER_RUN:
            return node
        bodies = {
            name: body
            for name, body in ast.iter_fields(node)
            if isinstance(body, list) and ((body and isinstance(body[0], ast.stmt)) or isinstance(node, ast.If))
        }
        for name in bodies:
            setattr(node, name, [])
        super().generic_visit(node)
        is_scope = isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef))
        if is_scope:
            self._scope.append(node.name)
            if not isinstance(node, ast.ClassDef):
                self.functions.append((".".join(self._scope), node.lineno, len(self.blocks)))
        for name, body in bodies.items():
            setattr(node, name, self._probed_body(body, node))
        if is_scope:
            self._scope.pop()
        return node

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        """Note a string."""
        if isinstance(node.value, str):
            self.strings.append(node.value)
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        """Each further condition that is reached counts, so a gate of several is passed one at a time."""
        node.values = [self.visit(node.values[0]), *map(self._probed, node.values[1:])]
        return node

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        """Probe both outcomes."""
        node.test = self.visit(node.test)
        node.body = self._probed(node.body)
        node.orelse = self._probed(node.orelse)
        return node

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        """Probe its body."""
        node.body = self._probed(node.body)
        return node

    def _probed_body(self, body: list[ast.stmt], owner: ast.AST) -> list[ast.stmt]:
        start = 0
        while start < len(body) and _must_come_first(body[start]):
            start += 1
        probed = body[:start]
        block = None
        for statement in body[start:]:
            if block is None:
                probed.append(ast.copy_location(ast.Expr(self._new_probe(statement)), statement))
                block = self.blocks[-1]
            block.append(statement.lineno)
            probed.append(self.visit(statement))
            if type(statement).__name__ in _BRANCHING:
                block = None
        return probed if len(probed) > start else [*probed, ast.Expr(self._new_probe(owner))]

    def _probed(self, expression: ast.expr) -> ast.expr:
        """A probe returns None, so `probe or expression` has the expression's value."""
        probe = self._new_probe(expression)
        return ast.copy_location(ast.BoolOp(ast.Or(), [probe, self.visit(expression)]), expression)

    def _new_probe(self, at: ast.AST) -> ast.expr:
        self.blocks.append([])
        return ast.copy_location(ast.Call(ast.Name(_HIT, ast.Load()), [ast.Constant(len(self.blocks) - 1)], []), at)


def _must_come_first(statement: ast.stmt) -> bool:
    """A docstring, or an import from __future__."""
    if isinstance(statement, ast.ImportFrom):
        return statement.module == "__future__"
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


@lru_cache(maxsize=256)
def _instrument(source: bytes, file: str) -> _Instrumenter:
    instrumenter = _Instrumenter()
    tree = ast.fix_missing_locations(instrumenter.visit(ast.parse(source, file)))
    instrumenter.code = compile(tree, file, "exec", dont_inherit=True)
    return instrumenter
