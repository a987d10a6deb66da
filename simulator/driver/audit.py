"""The audit of one frame: small or overlapping controls, things under the notch, faults in text, and budgets.

Every check is here, since `Simulator.audit()` needs them. `tools/audit` runs them over a whole game.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from engine.assets.images.image import Image
from engine.errors import plural
from engine.frame.items import DrawnItem
from engine.frame.passes import Target
from engine.frame.scene import PlacedControl, Scene, is_in_view
from engine.geometry import matrix
from engine.geometry.screen_mapping import ScreenMapping
from engine.geometry.vectors import Rect, Vec
from engine.text.game_fonts import describe_missing
from simulator.device.device import Device
from simulator.device.profile import Profile
from simulator.render.stats import DrawCall, draw_calls, frame_stats

LAYOUT_KINDS = ("small_target", "overlap", "unsafe_area", "in_fold", "clipped_text", "missing_glyph")
NOTE_KINDS = ("small_text", "draw_calls", "overdraw")

MIN_TARGET = 44  # points
MAX_OVERLAP = 3  # points; a finger cannot aim at a narrower strip
MIN_TEXT_SIZE = 8  # points
BACKDROP_SHARE = 1 / 4  # of the screen; a larger control may lie under others on purpose
TOLERANCE = 1  # points by which something may cross an edge, since a glyph's outermost pixels are faint
MAX_QUOTED = 40  # characters
MAX_NAMED = 6  # textures


@dataclass(frozen=True)
class Finding:
    """One thing that an audit found."""

    kind: str
    """Such as "small_target" or "overdraw". docs/audit.md lists them."""
    target: str
    """The text, the control's label or class, or for a budget the top layer's class."""
    message: str
    rect: Rect | None = None
    """Where it is, in game units. None for a budget."""
    layer: str = ""
    """The class of the layer that drew it."""
    amount: float = 0
    """For a budget, what the frame used. For the others, a measure that is largest on the worst device."""

    @property
    def is_note(self) -> bool:
        """Whether it is advice that fails no audit: a budget, which is an estimate, or small text."""
        return self.kind in NOTE_KINDS

    def __str__(self) -> str:
        return self.message


def audit_frame(scene: Scene, device: Device) -> list[Finding]:
    """The findings for the frame that a device drew last."""
    return layout_findings(scene, device.mapping) + budget_findings(scene, device.profile)


def layout_findings(scene: Scene, mapping: ScreenMapping) -> list[Finding]:
    """Each place once. A screen in its transition is left out, and so is what the system draws."""
    settled = {id(layer.layer) for layer in scene.layers if layer.transition == 1}
    controls = [placed for placed in scene.controls if id(placed.layer) in settled and not placed.is_container]
    found: list[Finding] = []
    for placed in controls:
        found += _control_findings(placed, mapping)
    found += _overlap_findings(scene, controls, mapping)
    for item in scene.select("text"):
        if id(item.layer) in settled:
            middle = item.bounds.center
            is_label = any(placed.layer is item.layer and placed.bounds.contains(middle) for placed in controls)
            found += _text_findings(item, is_label, mapping)
            found += _glyph_findings(item)
            found += _text_size_findings(item, is_label, mapping)
    return list(_once_for_each_place(found))


def _once_for_each_place(findings: list[Finding]) -> Iterator[Finding]:
    """The first of those that are alike and in one place, as when a text is drawn twice to give it a shadow."""
    places: dict[tuple[str, str, str], list[Rect]] = {}
    for finding in findings:
        assert finding.rect is not None
        earlier = places.setdefault((finding.kind, finding.layer, finding.target), [])
        middle = finding.rect.center
        if not any(rect.contains(middle) for rect in earlier):
            earlier.append(finding.rect)
            yield finding


def budget_findings(scene: Scene, profile: Profile) -> list[Finding]:
    """The draw calls and the overdraw, if they are over the profile's budgets."""
    layer = scene.layers[-1].name if scene.layers else ""
    found = []
    calls = draw_calls(scene.display_list)
    if len(calls) > profile.draw_call_budget:
        excess = (
            f"The frame takes {len(calls)} draw calls, and the {profile.name}'s estimated budget is "
            f"{profile.draw_call_budget:g}."
        )
        message = " ".join([excess, *_draw_call_advice(calls)])
        found.append(Finding("draw_calls", target=layer, message=message, layer=layer, amount=len(calls)))
    overdraw = frame_stats(scene.display_list).overdraw
    if overdraw > profile.overdraw_budget:
        message = (
            f"The frame fills {overdraw:.1f} screens of pixels, and the {profile.name}'s estimated budget is "
            f"{profile.overdraw_budget:g}. Skip layers that are covered, merge backgrounds, and trim clear borders "
            "with pocketsim pack. The inspector's heat map shows where."
        )
        found.append(Finding("overdraw", target=layer, message=message, layer=layer, amount=overdraw))
    return found


def _draw_call_advice(calls: list[DrawCall]) -> list[str]:
    """A sentence for each cause of a new call, the most frequent first."""
    causes: Counter[str] = Counter()
    switches: Counter[Image] = Counter()
    for before, after in pairwise(calls):
        if before.blend != after.blend:
            causes["blend"] += 1
        elif isinstance(before.texture, Target) or isinstance(after.texture, Target):
            causes["composite"] += 1
        elif before.clip != after.clip:
            causes["clip"] += 1
        elif isinstance(before.texture, Image) and isinstance(after.texture, Image):
            causes["art"] += 1
            switches.update((before.texture, after.texture))
        else:
            causes["text"] += 1
    names = list(dict.fromkeys(image.name for image, _ in switches.most_common()))
    if len(names) > MAX_NAMED:
        names[MAX_NAMED:] = [plural(len(names) - MAX_NAMED, "other")]
    listed = " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
    fixes = {
        "art": f"Pack {listed} into one atlas (pocketsim pack)",
        "text": "Draw text and rounded shapes after the sprites, not between them",
        "blend": "Draw things of one blend mode together",
        "composite": "Use fewer composites",
        "clip": "Use fewer clips",
    }
    frequent = [(cause, count) for cause, count in causes.most_common() if count * 10 >= len(calls)]
    return [f"{fixes[cause]} to save up to {count}." for cause, count in frequent]


def _control_findings(placed: PlacedControl, mapping: ScreenMapping) -> Iterator[Finding]:
    bounds = placed.bounds
    kind = placed.class_name
    layer = type(placed.layer).__name__
    if not bounds.overlaps(placed.clip):
        return
    target = placed.label or kind
    name = f"The {_named(placed)}"
    width, height = bounds.size * mapping.points_per_unit
    if round(min(width, height), 1) < MIN_TARGET:
        needed = _rounded_up(MIN_TARGET / mapping.points_per_unit)
        message = (
            f"{name} is {_number(width)}×{_number(height)} points, and a finger needs {MIN_TARGET}×{MIN_TARGET}. "
            f"Make each side at least {needed:g} units."
        )
        yield Finding("small_target", target, message, bounds, layer, amount=needed)
    is_scrolled = placed.parent or placed.in_camera or placed.clip != mapping.viewport
    if not is_scrolled and (crossing := _crossing(bounds, mapping.safe_area, mapping)):
        fix = "Give it an anchor, or place it within self.device.safe_area."
        message = f"{name} is {crossing} of the safe area. {fix}"
        yield Finding("unsafe_area", target, message, bounds, layer, amount=crossing.points)
    if not is_scrolled and mapping.fold and (depth := _depth_in(bounds, mapping.fold, mapping)):
        message = (
            f"{name} lies {_number(depth)} points into the fold, where it is hard to press. "
            "Give it an anchor, or place it clear of self.device.fold."
        )
        yield Finding("in_fold", target, message, bounds, layer, amount=depth)


def _overlap_findings(scene: Scene, controls: list[PlacedControl], mapping: ScreenMapping) -> Iterator[Finding]:
    """One for each control that lies over another, so that a pile of them is not reported pair by pair."""
    rects = {placed: placed.rect for placed in controls if _should_stand_clear(scene, placed)}
    order = {placed: index for index, placed in enumerate(rects)}
    covered: dict[PlacedControl, PlacedControl] = {}  # by the control that lies over it
    row: list[PlacedControl] = []  # those that reach down to the one in hand
    for placed in sorted(rects, key=lambda each: rects[each].y):
        row = [other for other in row if rects[other].bottom > rects[placed].y]
        for other in row:
            lower, upper = sorted((placed, other), key=order.__getitem__)
            if upper not in covered and rects[lower].overlaps(rects[upper]) and _is_overlap(lower, upper, mapping):
                covered[upper] = lower
        row.append(placed)
    for upper in sorted(covered, key=order.__getitem__):
        lower = covered[upper]
        shared = rects[upper].intersection(rects[lower])
        width, height = shared.size * mapping.points_per_unit
        message = (
            f"The {_named(upper)} overlaps the {_named(lower)} by {_number(width)}×{_number(height)} points, "
            "and takes its touches there. Move them apart, or make them smaller."
        )
        yield Finding(
            "overlap",
            target=upper.label or upper.class_name,
            message=message,
            rect=shared,
            layer=type(upper.layer).__name__,
            amount=min(shared.size),
        )


def _should_stand_clear(scene: Scene, placed: PlacedControl) -> bool:
    """Cards are piled up and carried over other controls on purpose, and so is a dialog over a blocked layer."""
    layer = scene.layer_of(placed.layer)
    if layer is None or not layer.gets_touches or not is_in_view(placed):
        return False
    return placed.control.finger is None and not placed.control.carried_by_drag


def _is_overlap(lower: PlacedControl, upper: PlacedControl, mapping: ScreenMapping) -> bool:
    if lower.parent is not upper.parent or lower.in_camera != upper.in_camera:  # one scrolls past the other
        return False
    if math.prod(lower.rect.size) > math.prod(mapping.viewport.size) * BACKDROP_SHARE:
        return False
    shared = lower.rect.intersection(upper.rect)
    if round(min(shared.size) * mapping.points_per_unit, 1) <= MAX_OVERLAP:
        return False
    return lower.wants(shared.center) and upper.wants(shared.center)  # turned controls may only share their boxes


def _depth_in(rect: Rect, fold: Rect, mapping: ScreenMapping) -> float:
    """How many points of the fold's width a rectangle covers; 0 if next to none."""
    if not rect.overlaps(fold):
        return 0
    shared = rect.intersection(fold)
    points = (shared.height if fold.width > fold.height else shared.width) * mapping.points_per_unit
    return points if round(points, 1) > TOLERANCE else 0


def _text_findings(item: DrawnItem, is_label: bool, mapping: ScreenMapping) -> Iterator[Finding]:
    """At most one. A control's label has none for its place, since the control has."""
    layout = item.look.layout
    x, y, width, height = item.look.box
    if layout.ink is None or not width or not height:
        return
    ink = layout.ink
    name = f"The text {_quoted(item.name)}"
    layer = type(item.layer).__name__
    ink_in_box = Rect((ink.x - x) / width, (ink.y - y) / height, ink.width / width, ink.height / height)
    rect = matrix.bounds(item.transform, ink_in_box)
    if layout.overflows:
        needed = "×".join(map(_number, layout.size))
        box = "×".join(map(_number, layout.style.box))
        message = (
            f"{name} needs {needed} units, and its rect is {box}. Enlarge the rect, or shorten or shrink the text."
        )
        yield Finding("clipped_text", item.name, message, rect, layer)
    elif is_label or item.has_clip or item.in_camera or not rect.overlaps(mapping.viewport):
        return
    elif crossing := _crossing(rect, mapping.viewport, mapping):
        message = f"{name} runs {crossing} of the screen. Move or shrink it, or give it a rect to wrap in."
        yield Finding("clipped_text", item.name, message, rect, layer, amount=crossing.points)
    elif crossing := _crossing(rect, mapping.safe_area, mapping):
        message = (
            f"{name} is {crossing} of the safe area, where the notch, a corner or the home indicator may hide it. "
            "Place it within self.device.safe_area."
        )
        yield Finding("unsafe_area", item.name, message, rect, layer, amount=crossing.points)


def _text_size_findings(item: DrawnItem, is_label: bool, mapping: ScreenMapping) -> Iterator[Finding]:
    """A camera's zoom is the player's to choose, so what it shows is left out."""
    layout = item.look.layout
    height = item.look.box[3]
    if layout.ink is None or not height or item.in_camera:
        return
    size = layout.font.natural_size if layout.style.size is None else layout.style.size
    points = size * math.hypot(*item.transform[2:4]) / height * mapping.points_per_unit
    if points > 0 and round(points, 1) < MIN_TEXT_SIZE:
        needed = _rounded_up(size * MIN_TEXT_SIZE / points)
        room = ", and a control with room for it" if is_label else ""  # a label shrinks to fit
        message = (
            f"The text {_quoted(item.name)} is drawn at {_number(points)} points, and under {MIN_TEXT_SIZE} it is "
            f"hard to read. Give it a size of at least {needed:g}{room}."
        )
        yield Finding("small_text", item.name, message, item.bounds, type(item.layer).__name__, amount=needed)


def _glyph_findings(item: DrawnItem) -> Iterator[Finding]:
    if missing := item.look.layout.missing:
        message = f"The text {_quoted(item.name)} {describe_missing(missing)}"
        yield Finding("missing_glyph", item.name, message, item.bounds, type(item.layer).__name__)


class _Crossing(NamedTuple):
    points: float
    side: str

    def __str__(self) -> str:
        return f"{_number(self.points)} points past the {self.side} edge"


def _crossing(rect: Rect, area: Rect, mapping: ScreenMapping) -> _Crossing | None:
    """How far a rectangle sticks out of an area, if it does."""
    before = Vec(area.x - rect.x, area.y - rect.y)
    after = Vec(rect.right - area.right, rect.bottom - area.bottom)
    units, side = max((before.y, "top"), (after.y, "bottom"), (before.x, "left"), (after.x, "right"))
    points = units * mapping.points_per_unit
    return _Crossing(points, side) if round(points, 1) > TOLERANCE else None


def _named(placed: PlacedControl) -> str:
    return f"{placed.class_name} {_quoted(placed.label)}" if placed.label else placed.class_name


def _rounded_up(value: float) -> float:
    """To a tenth, so that advice which is followed to the letter passes."""
    return math.ceil(round(value * 10, 3)) / 10


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= MAX_QUOTED else f'"{text[:MAX_QUOTED]}…"'


def _number(value: float) -> str:
    return f"{round(value, 1):g}"
