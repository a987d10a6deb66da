"""What pyglet's Cocoa application needs in order to close cleanly and to idle. Only for macOS.

Its imports are inside the functions, since they fail on any other system.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

TIMER_SECONDS = 1 / 120

_before_exit: list[Callable[[], None]] = []


def loop_interval() -> float | None:
    """The interval for `pyglet.app.run`. The loop that pyglet uses on an M1 polls at it, and takes None for 0.1 ms."""
    from pyglet import app
    from pyglet.app.cocoa import CocoaAlternateEventLoop

    return TIMER_SECONDS if isinstance(app.event_loop, CocoaAlternateEventLoop) else None


@contextmanager
def closing_on_quit(before_exit: Callable[[], None]) -> Iterator[None]:
    """Make Cmd+Q close the window, in place of `terminate:`, which exits without unwinding Python's stack.

    The Dock's Quit and logging out still send `terminate:`. They call `before_exit`.
    """
    from pyglet.libs.darwin import cocoapy

    menu_bar = cocoapy.ObjCClass("NSApplication").sharedApplication().mainMenu()
    menu = menu_bar.itemAtIndex_(0).submenu() if menu_bar else None
    item = menu.itemWithTitle_(cocoapy.get_NSString("Quit!")) if menu else None
    if item:
        item.setAction_(cocoapy.get_selector("performClose:"))
    _observe_termination()
    _before_exit.append(before_exit)
    try:
        yield
    finally:
        _before_exit.remove(before_exit)


@cache
def _observe_termination() -> Any:
    """Once, since an Objective-C class cannot be defined twice. The cache keeps the observer alive."""
    from pyglet.libs.darwin import cocoapy

    subclass = cocoapy.ObjCSubclass("NSObject", "PocketsimTerminationObserver")

    @subclass.method("v@")
    def applicationWillTerminate_(self: Any, notification: Any) -> None:
        for callback in _before_exit:
            callback()

    observer = cocoapy.ObjCClass("PocketsimTerminationObserver").alloc().init()
    cocoapy.ObjCClass("NSNotificationCenter").defaultCenter().addObserver_selector_name_object_(
        observer,
        cocoapy.get_selector("applicationWillTerminate:"),
        cocoapy.get_NSString("NSApplicationWillTerminateNotification"),
        None,
    )
    return subclass, observer
