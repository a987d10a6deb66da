"""`Exits`: what random play learns of the targets that lead away, so that it spends its frames on the game."""

from __future__ import annotations

from collections import Counter
from random import Random

from simulator.tools.monkey.situation import DRAG_HANDLERS, Situation

PLAY_HANDLERS = DRAG_HANDLERS | {"on_swipe", "on_stroke", "on_pinch", "on_accelerate"}  # which a menu seldom has
STAYING_CHANCE = 0.7  # that a run keeps off the exits of a layer with those
AVOIDED_FACTOR = 0.05
SOUGHT_FACTOR = 20
LONG_STAY = 400  # frames


class Exits:
    """The targets after which the game ended, or the stack changed, by the top layer and the label."""

    def __init__(self, random: Random) -> None:
        self._stays = random.random() < STAYING_CHANCE
        self._ending: set[tuple[str, str]] = set()
        self._leaving: set[tuple[str, str]] = set()
        self._aimed_at: tuple[str, str] | None = None  # by the latest move
        self._stack: list[int] = []
        self._frames_on: Counter[str] = Counter()  # by the top layer
        self._frame = 0
        self._arrived = 0

    def note_aim(self, now: Situation, label: str) -> None:
        """A move is about to be made on this target."""
        self._aimed_at = (now.top, label)

    def note_result(self, now: Situation) -> bool:
        """Learn from the latest move. Returns whether the stack has changed since it began."""
        frame = now.device.frame
        self._frames_on[now.top] += frame - self._frame
        self._frame = frame
        stack = [layer.serial for layer in now.scene.staying_layers]
        has_changed = stack != self._stack
        if has_changed:
            self._stack = stack
            self._arrived = frame
            if self._aimed_at:
                (self._leaving if stack else self._ending).add(self._aimed_at)
        self._aimed_at = None
        now.avoided = {label for layer, label in self._ending if layer == now.top}
        return has_changed

    def factor(self, now: Situation, label: str) -> float:
        """By how much to weigh a target. A layer's exits are sought once it has had its share of the run."""
        target = (now.top, label)
        if target in self._ending:
            return AVOIDED_FACTOR**2  # it soon is the least tried target, which would make up for one factor
        if target not in self._leaving:
            return 1
        if self._frames_on[now.top] > self._frame / 2 and self._frame - self._arrived > LONG_STAY:
            return SOUGHT_FACTOR
        return AVOIDED_FACTOR if self._stays and now.handles(PLAY_HANDLERS) else 1
