"""Calls the functions that a game hands to the engine, any of which may be `async`."""

from __future__ import annotations

from collections.abc import Callable
from types import CoroutineType
from typing import Any

from engine.host import context


def call_action(action: Callable[..., object], *arguments: Any) -> object:
    """Call `action`. If that gives a coroutine, it runs as a script of the layer whose code is running.

    Returns the action's result, which is None for a script that is still waiting.
    """
    result = action(*arguments)
    if type(result) is CoroutineType:
        return context.runtime_for("A script").start_script(result)
    return result
