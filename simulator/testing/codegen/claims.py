"""Chooses a test's assertions: what is new after each action, and how things stand at the end."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator

from simulator.driver.drawn import drawn_things
from simulator.driver.session import Session
from simulator.testing.codegen.scene import Outcome, Scene
from simulator.testing.source import literal

MOST_AT_THE_END = 3  # of each kind
LONG_TEXT = 40  # characters

_CLOCK = re.compile(r"\d:\d\d")


class Claims:
    """Each is true of the run that is being written, at the point where it is written."""

    def __init__(self, session: Session, first: Outcome) -> None:
        self._session, self._first = session, first
        self._layers, self._orientation = first.scene.layers, first.scene.orientation
        self._texts = first.scene.texts
        self._stored = json.loads(session.device.saved.at_launch)
        self.effects = 0
        """How many claims say that something changed."""

    def news(self, outcome: Outcome) -> list[str]:
        """The texts that are new since the last claims, best first: a counter that changed, then short ones."""
        slots = set(map(_slot, self._texts))
        texts = [text for text in outcome.texts if text not in self._texts and text.strip() and not _CLOCK.search(text)]
        return sorted(texts, key=lambda text: (_slot(text) not in slots, len(text) > LONG_TEXT, len(text) < 3))

    def new_layer(self, outcome: Outcome) -> str | None:
        return next((name for name in outcome.scene.layers[-1:] if name not in self._layers), None)

    def after_action(self, outcome: Outcome, scene: Scene, implied: set[str], *, is_last: bool) -> list[str]:
        """`implied` holds the texts that a wait before, or a tap after, already demands."""
        changes = [*self._of_stack(scene), *self._of_texts(outcome, scene, implied, is_last)]
        if is_last:
            changes += self._of_storage(scene)
            changes += () if any(" in sim.texts" in claim for claim in changes) else self._of_sprites(outcome)
        self.effects += len(changes)
        if is_last and scene.layers == self._layers:
            changes.insert(0, _stack_claim(scene))
        self._layers, self._orientation = scene.layers, scene.orientation
        self._texts = [text for text in scene.texts if text in outcome.texts or text in self._texts]
        return [f"assert {claim}" for claim in changes]

    def _of_stack(self, scene: Scene) -> Iterator[str]:
        if scene.layers != self._layers:
            yield _stack_claim(scene)
        if scene.orientation != self._orientation:
            yield f"sim.orientation == {literal(scene.orientation)}"

    def _of_texts(self, outcome: Outcome, scene: Scene, implied: set[str], is_last: bool) -> Iterator[str]:
        news = self.news(outcome)
        if is_last:
            later = [text for text in outcome.texts if text not in self._first.scene.texts and re.search(r"\d", text)]
            news = list(dict.fromkeys([*news, *(text for text in later if not _CLOCK.search(text))]))
        chosen = news[: MOST_AT_THE_END if is_last else 1]
        yield from (f"{literal(text)} in sim.texts" for text in chosen if text in scene.texts and text not in implied)
        if not news and scene.layers == self._layers:
            slots = set(map(_slot, [*scene.texts, *outcome.scene.texts]))
            gone = [text for text in self._texts if _slot(text) not in slots and 0 < len(text.strip()) <= LONG_TEXT]
            yield from (f"{literal(text)} not in sim.texts" for text in gone[:1])

    def _of_storage(self, scene: Scene) -> list[str]:
        return [
            f"sim.storage[{literal(key)}] {'is' if isinstance(value, bool) else '=='} {literal(value)}"
            for key, value in scene.storage.items()
            if value != self._stored.get(key) and isinstance(value, (int, str)) and len(str(value)) <= LONG_TEXT
        ][:MOST_AT_THE_END]

    def _of_sprites(self, outcome: Outcome) -> list[str]:
        """For a game with no words: where its lone sprites have got to, and how many there are of the others."""
        shown = self._session.device.display_list
        things = drawn_things(shown) if shown else []
        counts, before = Counter(thing.name for thing in things), self._first.scene.marks
        claims = {}
        for thing in things:
            was = [mark.pose[:2] for mark in before if mark.label == (thing.kind, thing.name)]
            now = [mark.pose[:2] for mark in outcome.scene.marks if mark.label == (thing.kind, thing.name)]
            if thing.kind == "sprite" and was != now:
                name, center = literal(thing.name), literal(tuple(map(round, thing.rect.center)))
                if counts[thing.name] == 1 and thing.rect.contains(tuple(map(round, thing.rect.center))):
                    claims[name] = f"sim.find_all({name})[0].rect.contains({center})"
                elif len(was) != len(now):
                    claims[name] = f"len(sim.find_all({name})) == {counts[thing.name]}"
        return list(claims.values())[-MOST_AT_THE_END:]


def _stack_claim(scene: Scene) -> str:
    return f"sim.layer_names == {literal(scene.layers)}" if scene.layers else "not sim.running"


def _slot(text: str) -> str:
    """The same for a counter whatever it reads."""
    return re.sub(r"-?\d[\d,.]*", "0", text)
