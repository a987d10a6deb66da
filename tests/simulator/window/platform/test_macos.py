"""The Cocoa calls, on stand-ins for pyglet's bindings, which load only on a Mac."""

import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import pyglet
import pytest

from simulator.window.platform import macos


@pytest.fixture
def cocoa(monkeypatch):
    """`classes` are the Objective-C classes that were looked up, and `methods` those that were defined."""
    classes, methods = {}, {}
    bindings = SimpleNamespace(
        ObjCClass=lambda name: classes.setdefault(name, MagicMock()),
        ObjCSubclass=lambda *_: SimpleNamespace(
            method=lambda _: lambda function: methods.setdefault(function.__name__.replace("_", ":"), function)
        ),
        get_selector=str,
        get_NSString=str,
    )
    monkeypatch.setitem(sys.modules, "pyglet.libs.darwin", SimpleNamespace(cocoapy=bindings))
    return SimpleNamespace(classes=classes, methods=methods)


def test_quit_in_the_menu_closes_the_window_and_quit_in_the_dock_cleans_up_first(cocoa):
    cleaned_up = []
    with macos.closing_on_quit(lambda: cleaned_up.append(True)):
        menu = cocoa.classes["NSApplication"].sharedApplication().mainMenu().itemAtIndex_(0).submenu()
        (title,) = menu.itemWithTitle_.call_args.args
        menu.itemWithTitle_(title).setAction_.assert_called_once_with("performClose:")
        center = cocoa.classes["NSNotificationCenter"].defaultCenter()
        observer, selector, name, _ = center.addObserver_selector_name_object_.call_args.args
        cocoa.methods[selector](observer, name)
    cocoa.methods[selector](observer, name)
    assert cleaned_up == [True] and name == "NSApplicationWillTerminateNotification"
    assert f"'{title}', 'terminate:'" in (Path(pyglet.__file__).parent / "app" / "cocoa.py").read_text("utf-8")


@pytest.mark.parametrize("is_m1", [True, False])
def test_only_the_loop_that_polls_gets_an_interval(monkeypatch, is_m1):
    alternate = type("CocoaAlternateEventLoop", (), {})
    monkeypatch.setattr(pyglet, "app", SimpleNamespace(event_loop=alternate() if is_m1 else object()))
    monkeypatch.setitem(sys.modules, "pyglet.app.cocoa", SimpleNamespace(CocoaAlternateEventLoop=alternate))
    assert macos.loop_interval() == (1 / 120 if is_m1 else None)
