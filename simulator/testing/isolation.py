"""Keeps a test's simulators out of later tests, whether it closed them or not.

A test's own `Sprite("ship")` or `measure_text(...)` takes the assets and the font of the simulator that ran last. One
that an earlier test left would be there or not as the order of the tests and the garbage collector had it.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable

from engine.host import context
from engine.host.protocols import Host

# The devices that tests share. A device outlasts its launches, so a relaunched game is still shared.
_shared: weakref.WeakSet[Host] = weakref.WeakSet()


def share_new_simulators(add_finalizer: Callable[[Callable[[], None]], object]) -> None:
    """Keep those that a module or a fixture of wider scope has just made, until its finalizers run."""
    devices = weakref.WeakSet(launch.host for launch in context.launches() if launch.host not in _shared)
    _shared.update(devices)
    add_finalizer(lambda: _shared.difference_update(devices))


def end_test() -> None:
    """Leave behind each simulator that is not shared."""
    context.note_test_ended(is_kept=lambda launch: launch.host in _shared)
