"""Chooses a test's assertions: all that is new after each action, and how things stand at the end."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

from engine.frame.scene import without_numbers
from simulator.session.session import Session
from simulator.tools.codegen.snapshot import Outcome, Snapshot, is_alike
from simulator.tools.source import Code, literal, stored_literal, wrapped

MAX_SINGLE_TEXTS = 6  # more new texts than this go into one assertion
MAX_SPRITES = 3
LONG_TEXT = 40  # characters
LONG_VALUE = 200  # characters; a longer stored value is asserted only at the end

_ABSENT = object()
_CLOCK = re.compile(r"\d:\d\d")


class Assertions:
    """Each is true of the run that is being written, at the point where it is written."""

    def __init__(self, session: Session, outcomes: list[Outcome]) -> None:
        self._session = session
        self._first = outcomes[0].snapshot
        self._layers = self._first.layers
        self._orientation = self._first.orientation
        self._texts = self._first.texts
        self._stored = dict(session.device.saved.initial)
        self._origins = dict(self._stored)  # what the last assertions are compared with
        # A running clock would tie the test to its exact pauses.
        self._clocks = {without_numbers(text) for one in outcomes for text in one.changing_texts if _CLOCK.search(text)}
        self.effects = 0
        """How many assertions say that something changed."""

    def new_texts(self, outcome: Outcome) -> list[str]:
        """The texts that are new since the last assertions, best first: a counter that changed, then short ones."""
        patterns = set(map(without_numbers, self._texts))
        texts = [text for text in self._steady_texts(outcome) if text not in self._texts]
        return sorted(
            texts, key=lambda text: (without_numbers(text) not in patterns, len(text) > LONG_TEXT, len(text) < 3)
        )

    def new_layer(self, outcome: Outcome) -> str | None:
        """The top layer, if it is new since the last assertions."""
        return next((name for name in outcome.snapshot.layers[-1:] if name not in self._layers), None)

    def after_action(self, outcome: Outcome, snapshot: Snapshot, implied: set[str], *, is_last: bool) -> list[Code]:
        """Lines of code. `implied` holds the texts that a wait before, or a tap after, already requires."""
        texts = list(self._of_texts(outcome, snapshot, implied, is_last))
        changes = [*self._of_stack(snapshot), *texts, *self._of_storage(outcome, snapshot, is_last)]
        if is_last and not texts:
            changes += self._of_sprites(outcome)
        self.effects += len(changes)
        if is_last and snapshot.layers == self._layers:
            changes.insert(0, _stack_assertion(snapshot))
        self._layers = snapshot.layers
        self._orientation = snapshot.orientation
        self._texts = [text for text in snapshot.texts if text in outcome.texts or text in self._texts]
        return changes

    def _steady_texts(self, outcome: Outcome) -> list[str]:
        return [text for text in outcome.texts if text.strip() and without_numbers(text) not in self._clocks]

    def _of_stack(self, snapshot: Snapshot) -> Iterator[Code]:
        if snapshot.layers != self._layers:
            yield _stack_assertion(snapshot)
        if snapshot.orientation != self._orientation:
            yield Code(f"assert sim.orientation == {literal(snapshot.orientation)}", is_tied_to_the_screen=True)

    def _of_texts(self, outcome: Outcome, snapshot: Snapshot, implied: set[str], is_last: bool) -> Iterator[Code]:
        new = self.new_texts(outcome)
        if is_last:
            later = [text for text in self._steady_texts(outcome) if text not in self._first.texts]
            new = list(dict.fromkeys([*new, *(text for text in later if re.search(r"\d", text))]))
        texts = [literal(text) for text in new if text in snapshot.texts and text not in implied]
        if len(texts) > MAX_SINGLE_TEXTS:
            yield from map(Code, wrapped("assert set(sim.texts) >= {", texts, "}", fill=True))
        else:
            yield from (Code(f"assert {text} in sim.texts") for text in texts)
        if not new and snapshot.layers == self._layers:
            patterns = set(map(without_numbers, [*snapshot.texts, *outcome.snapshot.texts]))
            gone = [text for text in self._texts if without_numbers(text) not in patterns and text.strip()]
            if gone:
                yield Code(f"assert {literal(gone[0])} not in sim.texts")

    def _of_storage(self, outcome: Outcome, snapshot: Snapshot, is_last: bool) -> Iterator[Code]:
        """Each value that has changed and settled; at the end, each that differs from the launch's."""
        before = {**self._stored, **self._session.device.saved.initial} if is_last else dict(self._stored)
        for key in before:
            if key not in snapshot.storage and key not in outcome.snapshot.storage:
                self._stored.pop(key, None)
                yield Code(f"assert {literal(key)} not in sim.storage")
        for key, value in snapshot.storage.items():
            is_settled = key in outcome.storage and is_alike(value, outcome.storage[key])
            if is_last or is_settled:
                yield from self._of_stored_value(key, value, is_last)

    def _of_stored_value(self, key: str, value: Any, is_last: bool) -> Iterator[Code]:
        changes = _changes((key,), self._stored.get(key, _ABSENT), value)
        if is_last:
            changes |= _changes((key,), self._origins.get(key, _ABSENT), value)
        # A tuple or an array that the game put inside a stored dict is a list only in a snapshot.
        is_plain = repr(self._session.device.storage[key]) == repr(value)
        storage = "sim.storage" if is_plain else "sim.storage.snapshot()"
        for path, part in changes.items():
            if part is _ABSENT:
                yield Code(f"assert {literal(path[-1])} not in {_subscripted(storage, path[:-1])}")
            elif is_last or len(repr(part)) <= LONG_VALUE:
                yield from _storage_assertion(_subscripted(storage, path), part)
            elif key not in self._stored and isinstance(value, dict):
                self._origins[key] = value  # a whole new save: what matters is how play changes it
                yield Code(f"assert {literal(key)} in sim.storage")
        self._stored[key] = value

    def _of_sprites(self, outcome: Outcome) -> list[Code]:
        """For a game with no texts: where its lone sprites have got to, and how many there are of the others."""
        sprites = self._session.device.scene.select("sprite")
        counts = Counter(sprite.name for sprite in sprites)
        lines = {}
        for sprite in {sprite.name: sprite for sprite in sprites}.values():
            was = _sprite_centers(self._first, sprite.name)
            now = _sprite_centers(outcome.snapshot, sprite.name)
            name = literal(sprite.name)
            center = tuple(map(round, sprite.rect.center))
            if was != now and counts[sprite.name] == 1 and sprite.rect.contains(center):
                text = f"assert sim.find_all({name})[0].rect.contains({literal(center)})"
                lines[name] = Code(text, is_tied_to_the_screen=True)
            elif len(was) != len(now):
                lines[name] = Code(f"assert len(sim.find_all({name})) == {counts[sprite.name]}")
        return list(lines.values())[-MAX_SPRITES:]


def _sprite_centers(snapshot: Snapshot, name: str) -> list[tuple[float, ...]]:
    return [item.pose[:2] for item in snapshot.items if item.kind == "sprite" and item.name == name]


def _stack_assertion(snapshot: Snapshot) -> Code:
    if not snapshot.layers:
        return Code("assert not sim.running")
    return Code(f"assert sim.layer_names == {literal(snapshot.layers)}")


def _changes(path: tuple[str, ...], old: Any, new: Any) -> dict[tuple[str, ...], Any]:
    """The parts of a stored value that differ, by the keys that lead to each. A list counts as one part."""
    if not isinstance(old, dict) or not isinstance(new, dict):
        return {} if old == new else {path: new}
    changes = {}
    for key in new | old:
        changes.update(_changes((*path, key), old.get(key, _ABSENT), new.get(key, _ABSENT)))
    return changes


def _subscripted(storage: str, path: tuple[str, ...]) -> str:
    return storage + "".join(f"[{literal(key)}]" for key in path)


def _storage_assertion(expression: str, value: Any) -> list[Code]:
    uses_pytest = False

    def write_float(number: float) -> str:
        """The last digits of a computed float may differ on another system. The test is run here, so needs pytest."""
        nonlocal uses_pytest
        short = float(f"{number:.8g}")
        if short == number or not find_spec("pytest"):
            return repr(number)
        uses_pytest = True
        return f"pytest.approx({short!r})"

    operator = "is" if value is None or isinstance(value, bool) else "=="
    start = f"assert {expression} {operator} "
    if isinstance(value, dict):
        pairs = [f"{literal(name)}: {stored_literal(item, write_float)}" for name, item in value.items()]
        lines = wrapped(start + "{", pairs, "}")
    elif isinstance(value, list):
        items = [stored_literal(item, write_float) for item in value]
        lines = wrapped(start + "[", items, "]", fill=True)
    else:
        lines = [start + stored_literal(value, write_float)]
    return [Code(line, uses_pytest=uses_pytest) for line in lines]
