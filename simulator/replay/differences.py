"""How a played frame differs from the recorded one, in the game's terms: its items and its effects."""

from __future__ import annotations

import json
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.events import FRAME_RATE
from engine.frame.display_list import BLEND_NAMES
from engine.geometry.vectors import Rect, Vec
from simulator.device.service import EffectType
from simulator.device.services.table import effect_types
from simulator.recording.checksums.v3 import HEARD
from simulator.recording.detail import MAX_TEXT, Keyframe

_KIND_ORDER = {"text": 0, "sprite": 1, "shape": 3}  # a button's label says more than its face
# What an item's style stands for. A recording keeps only its digest, and so cannot say which part changed.
_STYLES = {
    "text": "font, style or line breaks",
    "sprite": "picture, smoothing or borders",
    "shape": "form, outline or gradient",
}
_END = EffectType("end", "the game", "ended", "did not end")


@dataclass(frozen=True)
class Difference:
    """One thing that changed. The rectangles are in game units; either is None where the thing is not drawn."""

    message: str
    rect: Rect | None = None
    recorded_rect: Rect | None = None
    subject: str = ""  # the item that it is about
    is_faint: bool = False  # whether that is hard to see, as at the start of a fade

    def __str__(self) -> str:
        return self.message


class _Item(NamedTuple):
    kind: str
    name: str
    style: int
    across: Vec  # its top edge
    down: Vec  # its left edge
    corner: Vec
    clipped: tuple[float, ...]
    color: int
    blend: int

    @property
    def label(self) -> str:
        return _label(self.kind, self.name)

    @property
    def center(self) -> Vec:
        return self.corner + (self.across + self.down) / 2

    @property
    def rect(self) -> Rect:
        width = abs(self.across.x) + abs(self.down.x)
        height = abs(self.across.y) + abs(self.down.y)
        return Rect.around(self.center, width, height)

    @property
    def position(self) -> Vec:
        """The point by which a game most likely placed it."""
        is_centred = self.kind == "sprite" or (self.kind, self.name) == ("shape", "circle")
        return self.center if is_centred else Vec(self.rect.x, self.rect.y)

    def difference(self, words: str, rect: Rect | None, recorded_rect: Rect | None) -> Difference:
        return Difference(f"{self.label} {words}", rect, recorded_rect, self.label, self.color >> 24 < 100)

    @property
    def is_mirrored(self) -> bool:
        return self.across.x * self.down.y < self.across.y * self.down.x


def changed_picture(name: str) -> Difference:
    """That a picture in view no longer looks like its fingerprint."""
    return Difference(f"the picture {_quoted(name)} looks different")


def keyframe_differences(recorded: Keyframe, played: Keyframe) -> list[Difference]:
    """How the played frame differs from the recorded one, the most telling first."""
    counted = {(kind, name) for keyframe in (recorded, played) for kind, name, _ in keyframe.counted}
    old = [item for item in _items(recorded) if item[:2] not in counted]
    new = [item for item in _items(played) if item[:2] not in counted]
    gone = list((Counter(old) - Counter(new)).elements())
    come = list((Counter(new) - Counter(old)).elements())
    found: list[tuple[_Item, str, Rect | None, Rect | None]] = []
    for _ in _take_pairs(gone, come, lambda item: item._replace(name=""), lambda before, after: before.kind != "text"):
        pass  # it was only renamed
    for before, after in _take_pairs(gone, come, lambda item: item[:2], lambda before, after: True):
        found.append((before, " and ".join(_changes(before, after)), after.rect, before.rect))
    for before, after in _take_pairs(gone, come, lambda item: item.kind, _is_in_place):
        found.append((before, f"became {after.label}", after.rect, before.rect))
    found += [(item, f"is missing from {_point(item.position)}", None, item.rect) for item in gone]
    found += [(item, f"is new at {_point(item.position)}", item.rect, None) for item in come]
    found.sort(key=lambda entry: _KIND_ORDER.get(entry[0].kind, 2))
    return [
        *_screen_differences(recorded.screen, played.screen),
        *(_Item.difference(*entry) for entry in found),
        *_order_differences(old, new),
        *_count_differences(recorded, played, sorted(counted)),
    ]


def effect_differences(recorded: Sequence[Any], played: Sequence[Any]) -> list[Difference]:
    """How one frame's effects differ. Both are as `detail.brief_effects` gives them."""
    gone = []
    come = list(played)
    for effect in recorded:
        twin = next((other for other in come if _without_sound_name(other) == _without_sound_name(effect)), None)
        if twin is None:
            gone.append(effect)
        else:
            come.remove(twin)
    messages = []
    for kind, name, value in gone:
        subject, did, did_not = _effect_words(kind, name, value)
        changed = next((effect for effect in come if effect[:2] == [kind, name] and kind != "keyboard"), None)
        if changed is None:
            messages.append(f"{subject} {did_not}")
            continue
        come.remove(changed)
        if kind == HEARD:
            messages.append(f"{subject} {_heard_difference(value, changed[2])}")
        elif kind == "sound":  # of version 2
            messages.append(f"{subject} {did} {_manner(*changed[2])}, not {_manner(*value)}")
        else:
            messages += _value_differences(subject, value, changed[2])
    for kind, name, value in come:
        subject, did, _ = _effect_words(kind, name, value)
        with_value = f" as {_value(value)}" if kind == "store" else ""
        messages.append(f"{subject} {did}{with_value}, which is new")
    return list(map(Difference, messages))


def _without_sound_name(effect: list[Any]) -> list[Any]:
    return [HEARD, "", effect[2]] if effect[0] == HEARD else effect


def _effect_words(kind: str, name: str, value: Any) -> tuple[str, str, str]:
    """Its subject, and the words for that it happened and that it did not."""
    if kind == HEARD:
        if not value["volume"]:
            return f"sound {_quoted(name)}", "was stopped, paused or muted", "was not stopped, paused or muted"
        if value["played"]:
            how = f"on at volume {value['volume']:g}"
            return f"sound {_quoted(name)}", f"went {how}", f"did not go {how}"
        kind = "sound"
    if kind == "keyboard":
        shown = "shown" if value else "hidden"
        return "the keyboard", f"was {shown}", f"was not {shown}"
    words = _END if kind == _END.kind else effect_types()[kind]
    return words.subject.format(name=_quoted(name)), words.did, words.did_not


def _heard_difference(old: dict[str, Any], new: dict[str, Any]) -> str:
    if old["sound"] != new["sound"]:
        return "sounds different"
    if old["played"] != new["played"]:
        return f"is {new['played'] / FRAME_RATE:.2f} s in, not {old['played'] / FRAME_RATE:.2f} s"
    for name, default in (("pitch", 1), ("pan", 0)):
        if old.get(name, default) != new.get(name, default):
            return f"has {name} {new.get(name, default):g}, not {old.get(name, default):g}"
    if old["played"] and old["volume"] != new["volume"]:
        return f"went on at volume {new['volume']:g}, not {old['volume']:g}"
    was = _manner(old["volume"], old.get("loop", False))
    now = _manner(new["volume"], new.get("loop", False))
    return f"was played {now}, not {was}"


def _manner(volume: float, loop: bool) -> str:
    return f"{'in a loop' if loop else 'once'} at volume {volume:g}"


def _value_differences(subject: str, old: Any, new: Any) -> Iterator[str]:
    """Down to the entries of a dict or list that differ."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            entry = f"{subject}[{_quoted(key)}]"
            if key in old and key in new:
                yield from _value_differences(entry, old[key], new[key])
            else:
                yield f"{entry} was not written" if key in old else f"{entry} was written, which is new"
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _value_differences(f"{subject}[{index}]", *pair)
    elif old != new or type(old) is not type(new):
        yield f"{subject} is {_value(new)}, not {_value(old)}"


def _value(value: Any) -> str:
    text = repr(value) if not isinstance(value, str) else _quoted(value)
    return text if len(text) <= MAX_TEXT else f"{text[:MAX_TEXT]}…"


def _items(keyframe: Keyframe) -> Iterator[_Item]:
    for look, *values, color, blend in zip(keyframe.items, *keyframe.columns, strict=True):
        kind, name, style = keyframe.looks[look]
        a, b, c, d, e, f, *clipped = (value / keyframe.steps for value in values)
        yield _Item(kind, name, style, Vec(a, b), Vec(c, d), Vec(e, f), tuple(clipped), color, blend)


def _take_pairs(
    gone: list[_Item], come: list[_Item], key: Callable[[_Item], object], fits: Callable[[_Item, _Item], bool]
) -> Iterator[tuple[_Item, _Item]]:
    """Remove and yield the pairs with equal keys that are most likely one item before and after, nearest first."""
    groups = defaultdict(list)
    for index, after in enumerate(come):
        groups[key(after)].append((index, after.center))
    pairs = [
        (center.distance_to(before.center) + 100 * (before.color != come[second].color), first, second)
        for first, before in enumerate(gone)
        for second, center in groups[key(before)]
        if fits(before, come[second])
    ]
    old = dict(enumerate(gone))
    new = dict(enumerate(come))
    for _, first, second in sorted(pairs):
        if first in old and second in new:
            yield old.pop(first), new.pop(second)
    gone[:] = old.values()
    come[:] = new.values()


def _is_in_place(before: _Item, after: _Item) -> bool:
    return before.rect.contains(after.center) or after.rect.contains(before.center)


def _changes(before: _Item, after: _Item) -> list[str]:
    changes = []
    sizes = [Vec(item.across.length, item.down.length) for item in (before, after)]
    is_turned = (before.across, before.down) != (after.across, after.down)
    # A thing that grows about its centre or its corner has not moved.
    has_moved = before.position.distance_to(after.position) > 0.2 * is_turned
    if has_moved and not (is_turned and before.center == after.center):
        changes.append(f"moved from {_point(before.position)} to {_point(after.position)}")
    if sizes[0].distance_to(sizes[1]) > 0.2:
        old_size, new_size = (f"{_number(x)}×{_number(y)}" for x, y in sizes)
        changes.append(f"changed size from {old_size} to {new_size}")
    angles = [_number(math.degrees(math.atan2(item.across.y, item.across.x)) % 360) for item in (before, after)]
    if before.is_mirrored != after.is_mirrored:
        changes.append("is flipped")
    elif angles[0] != angles[1]:
        changes.append(f"turned from {angles[0]}° to {angles[1]}°")
    colors = [item.color.to_bytes(4, "little") for item in (before, after)]
    if colors[0][:3] != colors[1][:3]:
        changes.append(f"changed colour from #{colors[0][:3].hex()} to #{colors[1][:3].hex()}")
    if colors[0][3] != colors[1][3]:
        changes.append(f"changed opacity from {colors[0][3] / 255:.3g} to {colors[1][3] / 255:.3g}")
    if before.blend != after.blend:
        changes.append(f"changed blend from {BLEND_NAMES[before.blend]} to {BLEND_NAMES[after.blend]}")
    if not changes and before.clipped != after.clipped:
        changes.append("is clipped differently")
    if before.style != after.style and (not changes or after.kind == "text"):  # a shape's style changes with its size
        is_composite = (after.kind, after.name) == ("shape", "composite")
        changes.append(f"changed its {'mask' if is_composite else _STYLES.get(after.kind, 'content')}")
    return changes or ["moved by a fraction of a point"]


def _order_differences(old: list[_Item], new: list[_Item]) -> Iterator[Difference]:
    """The first two items that have changed places, preferring two that overlap."""
    shared = Counter(old) & Counter(new)
    ranks = {item: rank for rank, item in enumerate(old) if item in shared}
    order = [(ranks[item], item, item.rect) for item in {item: None for item in reversed(new) if item in shared}]
    swapped = [
        (upper, lower)
        for index, (rank, upper, rect) in enumerate(order)
        for other_rank, lower, other_rect in order[index + 1 :]
        if rank < other_rank
    ]
    if swapped:
        upper, lower = next((pair for pair in swapped if pair[0].rect.overlaps(pair[1].rect)), swapped[0])
        yield Difference(f"{upper.label} is drawn over {lower.label}, not under it", lower.rect)


def _count_differences(recorded: Keyframe, played: Keyframe, names: list[tuple[str, str]]) -> Iterator[Difference]:
    old = _counts(recorded)
    new = _counts(played)
    for name in names:
        if old[name] != new[name]:
            yield Difference(f"{_label(*name)} is drawn {new[name]:,} times, not {old[name]:,}")


def _counts(keyframe: Keyframe) -> Counter[tuple[str, ...]]:
    """How many items it has of each kind and name."""
    counts = Counter(tuple(keyframe.looks[look][:2]) for look in keyframe.items)
    for kind, name, count in keyframe.counted:
        counts[kind, name] += count
    return counts


def _screen_differences(old: list[Any], new: list[Any]) -> Iterator[Difference]:
    for what, before, after in zip(("viewport", "scale", "letterbox", "background"), old, new, strict=True):
        if before != after:
            yield Difference(f"the {what} changed from {before} to {after}")


def _label(kind: str, name: str) -> str:
    if kind == "text":
        return _quoted(name)
    if kind == "shape":
        return "an arc" if name == "arc" else f"a {name}"
    noun = "tile map" if kind == "tiles" else kind
    return f"{noun} {_quoted(name)}" if name and name != noun else f"a {noun}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.replace("\n", "").isprintable())


def _point(point: Vec) -> str:
    return f"({_number(point.x)}, {_number(point.y)})"


def _number(value: float) -> str:
    return f"{round(value, 1) + 0:g}"
