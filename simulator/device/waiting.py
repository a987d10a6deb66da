"""Tells a loop that waits on the clock from one that reads it for each of many sprites."""

from __future__ import annotations

import ast
from functools import lru_cache
from pathlib import Path
from types import CodeType

from engine.host import context

_LOOPS = (ast.While, ast.For, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def is_in_while_loop() -> bool:
    """Whether the innermost loop that the game's code is in, through any calls, is a `while`."""
    frames = context.caller_frames(skip=())
    has_entered_game = False
    for frame in frames:
        module = frame.f_globals.get("__name__", "")
        if not module.startswith(("engine.", "simulator.")):
            has_entered_game = True
            is_while = _loops_by_line(frame.f_code, frame.f_code.co_filename).get(frame.f_lineno)
            if is_while is not None:
                return is_while
        elif has_entered_game:  # the engine called this handler
            break
    return False


@lru_cache(maxsize=256)
def _loops_by_line(code: CodeType, file: str) -> dict[int, bool]:
    """For each line of a file that is in a loop, whether the innermost is a `while`. An edit changes `code`."""
    try:
        tree = ast.parse(Path(file).read_bytes())
    except (OSError, SyntaxError, ValueError):
        return {}
    lines: dict[int, bool] = {}
    for node in ast.walk(tree):  # outer loops come first
        if isinstance(node, _LOOPS):
            span = range(node.lineno, (node.end_lineno or node.lineno) + 1)
            lines |= dict.fromkeys(span, isinstance(node, ast.While))
    return lines
