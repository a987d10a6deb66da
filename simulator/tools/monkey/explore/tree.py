"""`Node`: a state of the game, known by the input that leads to it."""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import dataclass, field

from simulator.tools.monkey.explore.moves import Move
from simulator.tools.monkey.explore.variables import Scene, State
from simulator.tools.monkey.trial import Setup
from simulator.tools.steps import Step


@dataclass(eq=False, repr=False, slots=True)
class Node:
    """A root is a game that is not launched yet. Any other node is its parent after one more move."""

    number: int
    setup: Setup
    parent: Node | None = None
    move: Move | None = None
    steps: list[Step] = field(default_factory=list)
    frame: int = 0
    scene: Scene = ()
    entry: int = 0  # the number of the first node in its lineage with these `layers`
    state: State = field(default_factory=dict)
    failures: int = 0  # rollouts from it that found nothing
    layers: tuple[int, ...] = ()  # the serial numbers of the layers in `scene`

    def lineage(self) -> Iterator[Node]:
        """Itself and then its ancestors."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def route(self, starts: Container[Node] = ()) -> tuple[Node | None, list[Step]]:
        """The nearest of `starts` in its lineage, if any, and the steps from there or else from launch."""
        between = []
        start = None
        for node in self.lineage():
            if node in starts:
                start = node
                break
            between.append(node)
        return start, [step for node in reversed(between) for step in node.steps]
