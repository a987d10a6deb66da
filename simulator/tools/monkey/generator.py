"""`MoveGenerator`: chooses and makes the moves of one run, for random play and for the explorer alike."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple, TypeVar

from simulator.device.steps import Step, wait
from simulator.tools.monkey.exits import Exits
from simulator.tools.monkey.moves.held_fingers import GrabMove
from simulator.tools.monkey.moves.kind import MoveKind
from simulator.tools.monkey.moves.table import move_kinds
from simulator.tools.monkey.situation import Option, Situation
from simulator.tools.trial import StepRunner

T = TypeVar("T")

TEMPOS = ((1, 4), (5, 12), (13, 30))  # the least and most frames that a move lasts or is followed by
REPEAT_CHANCES = (0, 0.2, 0.5, 0.8)  # of making the last move again, as to run or to pump. Each run has one of them
SAME_KIND_FACTOR = 2  # for the last move's kind, in a run that repeats moves

# Random play
RANDOM_REPEAT_CHANCES = (0, 0, 0.2)
EMPHASES = (0.1, 1, 1, 2)  # each run has one for each kind: one that never rotates gets further than one that does all
EVEN_KINDS = ("tap", "network")  # as likely in every run
HELD_INTERRUPT_FACTOR = 6  # an interruption finds most faults while a finger is down
GRABBED_INTERRUPT_FACTOR = 30  # and a drag that has just begun is over with the next touch

# Exploring
FAVOURITE_CHANCE = 0.8
TRIED_POWER = 3  # the same move from the same state has the same result, so its weight falls steeply


class Move(NamedTuple):
    """An input and the wait after it."""

    kind: str  # such as "tap" or "lean"
    label: str  # what it is aimed at, or its direction
    args: tuple[Any, ...] = ()
    tempo: int = 0  # an index into TEMPOS
    place: str = ""  # tells apart targets with one label

    @property
    def identity(self) -> tuple[str, str, str]:
        """Equal for moves that probably have the same effect."""
        return self.kind, self.label, self.place

    def choices(self, layer: str) -> dict[Hashable, Hashable]:
        """What was chosen in making it on this layer, by the group of alternatives."""
        return {
            (layer, "kind"): self.kind,
            (layer, "label", self.kind): self.label,
            (layer, "tempo", self.kind): self.tempo,
        }


@dataclass(frozen=True)
class Advice:
    """What the explorer has learnt, for one run."""

    factors: Mapping[Hashable, Mapping[Hashable, float]] = field(default_factory=dict)
    """How well each choice has paid, by the groups of `Move.choices`."""
    tried: Mapping[Hashable, int] = field(default_factory=dict)
    """How often each move has been made from the state that the run begins in, by its identity."""
    last: Move | None = None
    """The move that led to that state."""
    words: Sequence[str] = ()
    """What might be worth typing."""
    favourite: str = ""
    """A kind of move to make most of the time."""


class MoveGenerator:
    """Each move is chosen by looking at the game, so make its steps before asking for the next.

    With `advice` it plays to make progress. Without, it plays to find faults: it makes rare and interrupting moves
    more often, and aims at what it has tried least. `without` names kinds of move to leave out.
    """

    def __init__(
        self, runner: StepRunner, random: Random, advice: Advice | None = None, *, without: Collection[str] = ()
    ) -> None:
        self._runner = runner
        self._random = random
        self._kinds = {name: kind for name, kind in move_kinds().items() if name not in without}
        self._is_exploring = advice is not None
        self._advice = advice or Advice()
        self._last = self._advice.last
        self._tried_here = self._advice.tried  # it holds only for the first move
        self._aimed_at: Counter[tuple[str, str]] = Counter()  # in random play, by the top layer and the label
        self._exits = None if self._is_exploring else Exits(random)
        self._repeat_chance = random.choice(REPEAT_CHANCES if self._is_exploring else RANDOM_REPEAT_CHANCES)
        self._emphasis = dict.fromkeys(self._kinds, 1.0)
        if not self._is_exploring:
            self._emphasis |= {name: random.choice(EMPHASES) for name in self._kinds if name not in EVEN_KINDS}

    def __iter__(self) -> Iterator[Step]:
        """The steps of an endless run of moves."""
        now = Situation(self._runner.sim.session.device, self._runner.held, self._advice.words, self._random)
        opening = self._urgent_move(now)  # such as for a request that was made at launch
        yield from self._kinds[opening.kind].steps(now, opening.args, 1) if opening else [wait(1)]
        while True:
            _, steps = self.next_move()
            yield from steps

    def next_move(self) -> tuple[Move, Iterator[Step]]:
        """A move for what is on the screen now, and the steps that make it. At least one frame passes in them."""
        now = Situation(self._runner.sim.session.device, self._runner.held, self._advice.words, self._random)
        if self._exits and self._exits.note_result(now):
            self._last = None  # its target has gone with the screen
        move = self._urgent_move(now) or self._repeated_move() or self._fresh_move(now)
        if self._exits and move.place:
            self._exits.note_aim(now, move.label)
        self._last = move
        self._tried_here = {}
        frames = self._random.randint(*TEMPOS[move.tempo])
        return move, self._kinds[move.kind].steps(now, move.args, frames)

    def _urgent_move(self, now: Situation) -> Move | None:
        """Such as resuming the game. The explorer gains nothing behind a lock screen, so it always does that."""
        for kind in self._kinds.values():
            chance = kind.urgency(now)
            if self._is_exploring:
                is_due = chance > 0 and kind.interrupts
            else:
                is_due = chance > 0 and self._random.random() < chance
            if is_due:
                return Move(kind.name, "")
        return None

    def _repeated_move(self) -> Move | None:
        last = self._last
        if last is None or not self._kinds[last.kind].repeats:
            return None
        chance = self._repeat_chance / (1 + self._tried_here.get(last.identity, 0))
        return last if self._random.random() < chance else None

    def _fresh_move(self, now: Situation) -> Move:
        kind = self._choose_kind(now)
        options = kind.options(now)
        if self._is_exploring:
            weights = [self._advised_weight(now, kind, option) for option in options]
        else:
            weights = self._least_tried_first(now, options)
        [option] = self._random.choices(options, weights)
        if now.is_settled:  # a touch during a transition tries nothing
            self._aimed_at[now.top, option.label] += 1
        tempo = self._choose((now.top, "tempo", kind.name), dict.fromkeys(range(len(TEMPOS)), 1.0))
        return Move(kind.name, option.label, now.args_of(option), tempo, option.place)

    def _choose_kind(self, now: Situation) -> MoveKind:
        weights = {name: self.kind_weight(now, kind) for name, kind in self._kinds.items()}
        favourite = self._advice.favourite
        if weights.get(favourite) and self._random.random() < FAVOURITE_CHANCE:
            return self._kinds[favourite]
        if self._last and self._repeat_chance:
            weights[self._last.kind] *= SAME_KIND_FACTOR
        return self._kinds[self._choose((now.top, "kind"), weights)]

    def kind_weight(self, now: Situation, kind: MoveKind) -> float:
        """How often to make a kind of move, before what the explorer has learnt."""
        if self._is_exploring:
            return kind.weight(now)
        weight = kind.random_weight(now) * self._emphasis[kind.name]
        if not kind.interrupts or not now.held:
            return weight
        has_grabbed = self._last is not None and self._last.kind == GrabMove.name
        return weight * (GRABBED_INTERRUPT_FACTOR if has_grabbed else HELD_INTERRUPT_FACTOR)

    def _least_tried_first(self, now: Situation, options: list[Option]) -> list[float]:
        """The least tried target keeps its weight, as does an option that is aimed at nothing."""
        tries = {option.label: 1 + self._aimed_at[now.top, option.label] for option in options if option.place}
        fewest = min(tries.values(), default=1)
        weights = []
        for option in options:
            factor = self._exits.factor(now, option.label) if self._exits and option.place else 1
            weights.append(option.weight * factor * fewest / tries.get(option.label, fewest))
        return weights

    def _advised_weight(self, now: Situation, kind: MoveKind, option: Option) -> float:
        if self._tried_here:  # a target that paid elsewhere says little where the likely moves were tried in vain
            tries = self._tried_here.get((kind.name, option.label, option.place), 0)
            return option.weight / (1 + tries) ** TRIED_POWER
        factor = self._advice.factors.get((now.top, "label", kind.name), {}).get(option.label, 1)
        is_direction = not option.place  # which way to go changes along the way, so its record counts less
        return option.weight * (factor**0.5 if is_direction else factor)

    def _choose(self, group: Hashable, weights: Mapping[T, float]) -> T:
        factors = self._advice.factors.get(group, {})
        corrected = [weight * factors.get(choice, 1) for choice, weight in weights.items()]
        return self._random.choices(list(weights), corrected)[0]
