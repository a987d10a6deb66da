"""Follows a number that counts one way, such as moves left or coins found, to its end, where there is often a gate."""

from __future__ import annotations

import math
from random import Random

from simulator.tools.monkey.explore.rollout import Node
from simulator.tools.monkey.explore.variables import Variable

TRIES = 8  # from one state, before backtracking
PATIENCE = 8  # tries without a new furthest count that halve a counter's weight, for each count that it has made
MAX_PATIENCE = 120
CAUSES = 30  # how many of the latest moves that counted are remembered


class CounterSearch:
    """Hill climbing: it plays on from the run that has counted furthest, and backtracks when that leads no further."""

    def __init__(self, variable: Variable, direction: int, node: Node) -> None:
        self._variable = variable
        self._direction = direction
        self._node = node  # where tries begin
        self._descendant = node  # the latest node that has followed from there
        self._start = self._count(node)
        self._furthest = self._start
        self._tries = 0  # from `_node`
        self._failures = 0  # tries since the furthest count
        self._backtracks = 0  # since then
        self._causes: list[str] = []  # the kinds of the latest moves that counted

    @property
    def span(self) -> float:
        """How many counts it has made."""
        return max(self._furthest - self._start, 1)

    @property
    def weight(self) -> float:
        """Near 1 until it has been tried in vain for long, or for a little if it has run out."""
        has_run_out = self._direction < 0 and self._furthest == 0
        patience = min(PATIENCE * self.span, MAX_PATIENCE) / (4 if has_run_out else 1)
        return 1 / (1 + (self._failures / patience) ** 3)

    def add(self, node: Node) -> None:
        """Take note of a state in the counter's stack of layers, whichever search reached it."""
        count = self._count(node)
        parent = node.parent
        if parent and node.move and parent.entry == node.entry and count > self._count(parent):
            self._causes = [*self._causes[-CAUSES:], node.move.kind]
        if count > self._furthest:
            self._furthest = count
            self._failures = 0
            self._backtracks = 0
            self._go_on_from(node)
        elif parent in (self._node, self._descendant) and node.entry == self._node.entry:
            self._descendant = node
            if count > self._count(self._node):
                self._go_on_from(node)
            elif count < self._count(self._node):  # its last count led to a refill or a reset
                self._backtrack(1)

    def choose(self, random: Random) -> tuple[Node, str]:
        """Where to go on from, and a kind of move that has counted before, or ""."""
        if self._tries >= TRIES:
            self._backtracks += 1
            self._backtrack(self._backtracks)  # further each time, since it may have been past saving for long
        self._tries += 1
        self._failures += 1
        return self._node, random.choice(self._causes or [""])

    def _backtrack(self, counts: int) -> None:
        node = self._node
        count = self._count(self._node) - counts
        while node.parent and node.parent.stack == node.stack and self._count(node) > count:
            node = node.parent
        self._go_on_from(node)

    def _go_on_from(self, node: Node) -> None:
        self._node = node
        self._descendant = node
        self._tries = 0

    def _count(self, node: Node) -> float:
        value = self._variable.value_in(node.state)
        return self._direction * value if isinstance(value, float) else -math.inf
