"""The texts and sprites that a game's layers have on the screen."""

from __future__ import annotations

from collections.abc import Callable

from engine.frame.display_list import DisplayList
from engine.frame.items import DrawnItem, drawn_items
from engine.frame.looks import Look

Drawn = DrawnItem


def drawn_things(
    frame: DisplayList, wanted: Callable[[Look], bool] = lambda look: True, *, shapes: bool = False
) -> list[DrawnItem]:
    """Bottom first. What is off the screen, clipped away or fully clear is left out, as is the keyboard."""
    items = drawn_items(frame, lambda look: (shapes or look.kind in ("text", "sprite")) and wanted(look))
    return [item for item in items if item.owner is not None]
