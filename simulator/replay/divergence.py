"""`DivergenceError`: a replay that differs from its recording, with what changed in the game's terms, and why."""

from __future__ import annotations

import json
import math
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.assets.folders import STARTER, STARTER_FOLDER
from engine.assets.names import is_code
from engine.errors import PocketsimError
from engine.events import FRAME_RATE
from engine.files import shell_path
from engine.frame.display_list import BLEND_NAMES, DisplayList
from engine.geometry.vectors import Rect, Vec
from engine.runtime.game import Game
from simulator.device.service import EffectType
from simulator.device.services.table import effect_types
from simulator.recording.checksums.v3 import HEARD
from simulator.recording.detail import MAX_TEXT, Keyframe
from simulator.recording.format import Header, current_system
from simulator.recording.recording import Recording
from simulator.session.loader import GameFile, InstalledGame, digest_of

MAX_LISTED = 8  # differences, or files
PLAYED_COLOR = (255, 48, 48)
RECORDED_COLOR = (0, 208, 255)

_KIND_ORDER = {"text": 0, "sprite": 1, "shape": 3}  # a button's label says more than its face
_END = EffectType("end", "the game", "ended", "did not end")
_SYSTEM_NAMES = {"os": "", "python": "Python ", "numpy": "numpy ", "pocketsim": "pocketsim "}
_LIKELY_CAUSES = (
    "The likely causes are looping over a set of strings or of objects, an unseeded random generator of the game's "
    "own (use self.random), a library that reads the wall clock, a test that changed the game's state directly, "
    "or an edit to the recording."
)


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


class DivergenceError(PocketsimError, AssertionError):
    """A replay drew or did something other than what was recorded. `frame` is the first that differs."""

    exit_code = 1

    def __init__(self, recording: Recording, game: Game | GameFile, frame: int, what: str = "") -> None:
        """`what` says what happened, if that is more than that the game drew or did something else."""
        super().__init__()
        self.recording = recording
        self.game = game
        self.frame = frame
        self._what = what
        self.is_drawn_alike = False
        """Whether only its effects differ."""
        self.exception: tuple[int, str] | None = None
        """The frame and the class's name of an exception that the game went on to raise."""
        self.differences: list[Difference] = []
        """What changed, each with a `message`, a `rect` and a `recorded_rect`."""
        self.differences_frame = frame
        """The frame that `differences` describe: `frame`, or a later one that the recording has a keyframe of."""
        self.picture: DisplayList | None = None
        """That frame as it was played."""
        self.cause = ""
        self.advice = ""

    @property
    def what(self) -> str:
        """What happened, as a clause."""
        what = self._what or f"the game {'did' if self.is_drawn_alike else 'drew'} something else"
        if self.exception:
            frame, name = self.exception
            what += f", and at frame {frame} it raised {name}"
        return what

    @property
    def summary(self) -> str:
        """One line: the frame, and the first difference."""
        what = self.differences[0] if self.differences else self.what
        return f"{self.recording.path} diverges at frame {self.frame} ({self.frame / FRAME_RATE:.2f} s): {what}."

    def __str__(self) -> str:
        start = f"{self.recording.path} diverges at frame {self.frame} ({self.frame / FRAME_RATE:.2f} s): {self.what}."
        ending = f"{self.cause} {self.advice}".strip()
        if not self.differences:
            return f"{start} {ending}"
        when = "" if self.differences_frame == self.frame else f" At frame {self.differences_frame}:"
        alike = list(Counter(map(str, self.differences)).items())
        lines = [f"  {text}" + f" ({count} times)" * (count > 1) for text, count in alike[:MAX_LISTED]]
        others = sum(count for _, count in alike[MAX_LISTED:])
        if others:
            lines.append(f"  and {others} more")
        return "\n".join([start + when, *lines, ending])

    def __reduce__(self) -> tuple[Any, ...]:
        """To cross from a worker process, without the game, the recording's lines or the picture."""
        names = "differences", "differences_frame", "is_drawn_alike", "exception", "cause", "advice"
        state = {name: getattr(self, name) for name in names}
        recording = Recording(self.recording.header, path=self.recording.path)
        return type(self), (recording, None, self.frame, self._what), state

    def screenshot(self) -> NDArray[np.uint8] | None:
        """The frame with each difference outlined: red where it is now, and blue where it was recorded."""
        import PIL.Image  # a browser has neither Pillow nor the software renderer
        import PIL.ImageDraw

        from simulator.render.software.rasteriser import rasterise

        if self.picture is None:
            return None
        image = PIL.Image.fromarray(rasterise(self.picture))
        scale = self.picture.scale
        x, y = self.picture.origin
        pen = PIL.ImageDraw.Draw(image)
        width = max(2, min(image.size) // 200)
        boxes = []
        for color, side in ((RECORDED_COLOR, "recorded_rect"), (PLAYED_COLOR, "rect")):
            for rect in filter(None, (getattr(difference, side) for difference in self.differences)):
                left = max(rect.left * scale + x - width, 0)
                top = max(rect.top * scale + y - width, 0)
                right = max(min(rect.right * scale + x + width, image.width - 1), left)
                bottom = max(min(rect.bottom * scale + y + width, image.height - 1), top)
                pen.rectangle((left - 1, top - 1, right + 1, bottom + 1), outline="black", width=width + 2)
                boxes.append(((left, top, right, bottom), color))
        for box, color in boxes:  # over every dark edge
            pen.rectangle(box, outline=color, width=width)
        return np.asarray(image)

    def explain(self, app: InstalledGame, findings: list[str]) -> None:
        """Set `cause` and `advice`. `findings` are the game's lines that were seen to be nondeterministic."""
        header = self.recording.header
        changed = changed_files(header, app)
        system = _system_change(header)
        update = f"If the change is intended, run `pocketsim replay {shell_path(self.recording.path)} --update`"
        self.advice = f"{update}, or play the same input with --no-verify." if changed or system else ""
        if changed:
            others = f" and {len(changed) - MAX_LISTED} more" if len(changed) > MAX_LISTED else ""
            files = f"The game's files have changed since it was recorded: {', '.join(changed[:MAX_LISTED])}{others}."
        elif any(is_code(name) for name in header.files):
            files = "The game's files are as recorded."
        else:
            files = "The recording does not say what the game's source was, so that may have changed."
        guess = "" if changed or system or findings else _LIKELY_CAUSES
        self.cause = " ".join(filter(None, [files, system, guess])) + "".join(f"\n{line}" for line in findings)
        if findings:
            self.advice = ""


def changed_files(header: Header, app: InstalledGame) -> list[str]:
    """The game's files that are no longer as the recording lists them."""
    running = list(app.namespace.digests.values()) if app.namespace else []  # a renamed module is not a changed one
    # A site holds the starter art among the game's own files.
    for name in header.files:
        folder, _, file = name.rpartition("/")
        if folder.endswith(STARTER) and _is_inside(name) and os.path.isfile(STARTER_FOLDER / file):
            running.append(digest_of(STARTER_FOLDER / file))
    return [
        name if os.path.isfile(app.folder / name) else f"{name} (gone)"
        for name, digest in header.files.items()
        if digest not in running and _is_inside(name) and not _has_digest(app.folder / name, digest)
    ]


def _is_inside(name: str) -> bool:
    """Whether a name stays in the game's folder on any system. A stranger's recording must not probe other files."""
    path = PureWindowsPath(name)
    return name.isprintable() and not path.anchor and ".." not in path.parts


def _has_digest(path: Path, digest: str) -> bool:
    return os.path.isfile(path) and digest_of(path) == digest


def _system_change(header: Header) -> str:
    here = current_system()
    keys = [key for key in _SYSTEM_NAMES if header.system.get(key, here[key]) != here[key]]
    if not keys:
        return ""
    then = ", ".join(f"{_SYSTEM_NAMES[key]}{header.system[key]!s:.60}" for key in keys)
    now = ", ".join(f"{_SYSTEM_NAMES[key]}{here[key]!s:.60}" for key in keys)
    return (
        f"It was recorded on {then}, and this is {now}. The last digits of math.sin, sum and other float arithmetic "
        "differ between systems and versions, and a simulation can magnify them."
    )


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
        what = {"text": "font or line breaks", "sprite": "smoothing or image", "shape": "outline or form"}
        changes.append(f"changed its {what.get(after.kind, 'content')}")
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
        return f"a {name}"
    noun = "tile map" if kind == "tiles" else kind
    return f"{noun} {_quoted(name)}" if name and name != noun else f"a {noun}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.replace("\n", "").isprintable())


def _point(point: Vec) -> str:
    return f"({_number(point.x)}, {_number(point.y)})"


def _number(value: float) -> str:
    return f"{round(value, 1) + 0:g}"
