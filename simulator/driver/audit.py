"""The audit of one frame: controls that are too small, things under the notch, clipped text, and budgets."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from engine.frame.display_list import DisplayList
from engine.frame.items import DrawnItem, drawn_items
from engine.geometry import matrix
from engine.geometry.screen_mapping import ScreenMapping
from engine.geometry.vectors import Rect, Vec
from engine.input.controls import PlacedControl
from simulator.device.device import Device
from simulator.driver.audit_budgets import draw_call_message, overdraw_message

LAYOUT_KINDS = ("small_target", "unsafe_area", "clipped_text")
BUDGET_KINDS = ("draw_calls", "overdraw")

MIN_TARGET = 44  # points
TOLERANCE = 1  # points by which something may cross an edge, since a glyph's outermost pixels are faint
MAX_QUOTED = 40  # characters


@dataclass(frozen=True)
class Finding:
    """One thing that an audit found."""

    kind: str
    """One of "small_target", "unsafe_area", "clipped_text", "draw_calls" or "overdraw"."""
    target: str
    """The text, the control's label or class, or for a budget the top layer's class."""
    message: str
    rect: Rect | None = None
    """Where it is, in game units. None for a budget."""
    layer: str = ""
    """The class of the layer that drew it."""
    amount: float = 0
    """For a budget, what the frame used."""

    @property
    def is_note(self) -> bool:
        """Whether it is about a budget, which is an estimate, and not about the layout."""
        return self.kind in BUDGET_KINDS

    def __str__(self) -> str:
        return self.message


def audit_frame(frame: DisplayList, device: Device) -> list[Finding]:
    """The findings for the frame that a device drew last."""
    return layout_findings(frame, device) + budget_findings(frame, device)


def layout_findings(frame: DisplayList, device: Device) -> list[Finding]:
    """Each thing once. A screen in its transition is left out, and so is what the system draws."""
    states = device.runtime.states if device.runtime else ()
    settled = {id(state.layer) for state in states if state.transition == 1}
    controls = [placed for placed in frame.controls if id(placed.layer) in settled and not placed.is_container]
    texts = [item for item in drawn_items(frame, lambda look: look.kind == "text") if id(item.layer) in settled]
    found = [finding for placed in controls for finding in _control_findings(placed, device.mapping)]
    for item in texts:
        is_label = any(placed.layer is item.layer and placed.bounds.contains(item.bounds.center) for placed in controls)
        found += _text_findings(item, is_label, device.mapping)
    # The first of those alike, as when a text is drawn twice to give it a shadow.
    once: dict[tuple[str, str, str], Finding] = {}
    for finding in found:
        once.setdefault((finding.kind, finding.layer, finding.target), finding)
    return list(once.values())


def budget_findings(frame: DisplayList, device: Device) -> list[Finding]:
    """The draw calls and the overdraw, if they are over the profile's budgets."""
    layer = device.layer_names[-1] if device.layers else ""
    measured = (
        ("draw_calls", draw_call_message(frame, device.profile)),
        ("overdraw", overdraw_message(frame, device.profile)),
    )
    return [Finding(kind, layer, over[1], None, layer, over[0]) for kind, over in measured if over]


def _control_findings(placed: PlacedControl, mapping: ScreenMapping) -> Iterator[Finding]:
    bounds = placed.bounds
    kind = type(placed.control).__name__
    layer = type(placed.layer).__name__
    if not bounds.overlaps(placed.clip):
        return
    target = placed.label or kind
    name = f"The {kind} {_quoted(placed.label)}" if placed.label else f"The {kind}"
    width, height = bounds.size * mapping.points_per_unit
    if round(min(width, height), 1) < MIN_TARGET:
        needed = _number(MIN_TARGET / mapping.points_per_unit + 0.04)
        message = (
            f"{name} is {_number(width)}×{_number(height)} points, and a finger needs {MIN_TARGET}×{MIN_TARGET}. "
            f"Make each side at least {needed} units."
        )
        yield Finding("small_target", target, message, bounds, layer)
    is_scrolled = placed.parent or placed.in_camera or placed.clip != mapping.viewport
    if not is_scrolled and (crossing := _crossing(bounds, mapping.safe_area, mapping)):
        fix = "Give it an anchor, or place it within self.device.safe_area."
        yield Finding("unsafe_area", target, f"{name} is {crossing} of the safe area. {fix}", bounds, layer)


def _text_findings(item: DrawnItem, is_label: bool, mapping: ScreenMapping) -> Iterator[Finding]:
    """At most one. A control's label has none for its place, since the control has."""
    layout = item.look.layout
    x, y, width, height = item.look.box
    if layout.ink is None or not width or not height:
        return
    ink = layout.ink
    name = f"The text {_quoted(item.name)}"
    layer = type(item.layer).__name__
    rect = matrix.bounds(
        item.transform, ((ink.x - x) / width, (ink.y - y) / height, ink.width / width, ink.height / height)
    )
    if layout.overflows:
        needed, box = ("×".join(map(_number, size)) for size in (layout.size, layout.style.box))
        message = (
            f"{name} needs {needed} units, and its rect is {box}. Enlarge the rect, or shorten or shrink the text."
        )
        yield Finding("clipped_text", item.name, message, rect, layer)
    elif is_label or item.has_clip or item.in_camera or not rect.overlaps(mapping.viewport):
        return
    elif crossing := _crossing(rect, mapping.viewport, mapping):
        message = f"{name} runs {crossing} of the screen. Move or shrink it, or give it a rect to wrap in."
        yield Finding("clipped_text", item.name, message, rect, layer)
    elif crossing := _crossing(rect, mapping.safe_area, mapping):
        message = (
            f"{name} is {crossing} of the safe area, where the notch, a corner or the home indicator may hide it. "
            "Place it within self.device.safe_area."
        )
        yield Finding("unsafe_area", item.name, message, rect, layer)


def _crossing(rect: Rect, area: Rect, mapping: ScreenMapping) -> str:
    """How far a rectangle sticks out of an area, as "12 points past the top edge"; empty if it does not."""
    before = Vec(area.x - rect.x, area.y - rect.y)
    after = Vec(rect.right - area.right, rect.bottom - area.bottom)
    units, side = max((before.y, "top"), (after.y, "bottom"), (before.x, "left"), (after.x, "right"))
    points = units * mapping.points_per_unit
    return f"{_number(points)} points past the {side} edge" if round(points, 1) > TOLERANCE else ""


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= MAX_QUOTED else f'"{text[:MAX_QUOTED]}…"'


def _number(value: float) -> str:
    return f"{round(value, 1):g}"
