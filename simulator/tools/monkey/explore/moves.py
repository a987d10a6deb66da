"""`Move`: one thing that a player does, and `Preferences`: which moves a game has answered to."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple

PRIOR_USES = 4  # uses at the average rate that each choice is credited with to begin with
MEMORY = 300  # uses of one choice, after which its record is halved


class Move(NamedTuple):
    """An input and the wait after it."""

    kind: str  # such as "tap" or "tilt"
    label: str  # what it is aimed at, or its direction
    args: tuple[Any, ...] = ()
    tempo: int = 0  # an index into the player's lengths of wait
    place: str = ""  # tells apart targets with one label

    @property
    def identity(self) -> tuple[str, str, str]:
        """Equal for moves that probably have the same effect."""
        return self.kind, self.label, self.place


class Preferences:
    """The reward that each choice has earned for the time that it took, within groups of alternatives."""

    def __init__(self) -> None:
        self._records: dict[Hashable, dict[Hashable, tuple[float, float]]] = {}

    def note(self, group: Hashable, choice: Hashable, cost: float, reward: float) -> None:
        """Count one use of `choice`."""
        records = self._records.setdefault(group, {})
        costs, rewards = records.get(choice, (0, 0))
        kept = 0.5 if costs > MEMORY else 1
        records[choice] = costs * kept + cost, rewards * kept + reward

    def factors(self, group: Hashable) -> dict[Hashable, float]:
        """How much better than the group's average each choice has done. One that is not listed counts as 1."""
        records = self._records.get(group, {})
        average = (sum(reward for _, reward in records.values()) + 0.1) / (
            sum(cost for cost, _ in records.values()) + 1
        )
        return {
            choice: min(max((reward / average + PRIOR_USES) / (cost + PRIOR_USES), 0.15), 4)
            for choice, (cost, reward) in records.items()
        }
