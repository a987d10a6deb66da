"""Each of the explorer's heuristics has a test here, named after it, that fails when it is turned off."""

import re
from collections import Counter
from random import Random

import pytest

from benchmarks.explore import GAMES, GATED
from benchmarks.heuristics import HEURISTICS, without
from engine import Game, Layer
from simulator import Simulator
from simulator.device.steps import call
from simulator.session.observers import no_progress
from simulator.tools.monkey import MonkeyReport
from simulator.tools.monkey.explore import archive
from simulator.tools.monkey.explore.archive import Cell, CounterPick, Family, Pick
from simulator.tools.monkey.explore.observation import Observation
from simulator.tools.monkey.explore.rollout import Improvise, MoveResult, Rollout
from simulator.tools.monkey.explore.search import Explorer, Preferences
from simulator.tools.monkey.generator import Advice, Move, MoveGenerator
from simulator.tools.trial import StepRunner
from tests.conftest import ROOT

STACK = ("Play",)


class Model:
    """The real explorer on a game that is only a dict of values. `rule(values, tapped, random)` makes one move."""

    def __init__(self, first, rule, moves=500, lines=lambda values: []):
        self.first = {name: value + 0.0 for name, value in first.items()}
        self.rule = rule
        self.lines = lines
        self.random = Random(0)
        self.tasks = []
        self.explorer = Explorer(0, MonkeyReport())
        self.explorer.follow([(None, [])], self.submit, no_progress)
        self.explorer.explore(10 * moves, 1, self.submit, no_progress)
        self.archive = self.explorer.archive.stacks[STACK]

    def submit(self, node, task):
        if not isinstance(task, Improvise):
            return lambda: Rollout([self.result(None, self.first, 0)], None, set(), [])
        self.tasks.append(task)
        results = []
        values = values_at(node)
        for number in range(1, task.moves + 1):
            kind = self.random.choice(("tap", "tap", "wait"))
            values = dict(values)
            self.rule(values, kind == "tap", self.random)
            results.append(self.result(Move(kind, ""), values, node.frame + 10 * number))
        return lambda: Rollout(results, None, set(), [])

    def result(self, move, values, frame):
        observation = Observation(STACK, (1,), {"Play": values}, [])
        return MoveResult(move, [call("send", values)], frame, observation, self.lines(values))

    def picks(self):
        return [self.explorer.archive.choose(self.random) for _ in range(300)]

    def picked(self, family):
        """The values at the states that are picked from a family."""
        return [values_at(pick.node) for pick in self.picks() if isinstance(pick, Pick) and pick.family.name == family]

    def grids(self, family):
        return {grid for group in self.archive.families[family].groups.values() for grid in group.grids}


def values_at(node):
    return node.steps[0].args[0]


def paths(variables):
    return {variable.path for variable in variables}


def walk(values, tapped, random):
    """A hero in a corridor of 30 places."""
    if tapped:
        x = values["hero"].real + random.choice((-16, 16))
        values["hero"] = complex(min(max(x, 0), 29 * 16), 0)


def turn_dial(values, tapped, random):
    if tapped:
        values["dial"] += random.choice((-1, 1))


def climb(values, tapped, random):
    if tapped and values["level"] < 3 and random.random() < 0.05:
        values["level"] += 1


# Where to go on from


def test_code_cells():
    model = Model({"dial": 0}, turn_dial, lines=lambda values: [("game.py", values["dial"] == 2)])
    assert 2 in [values["dial"] for values in model.picked("code")]


def test_value_cells():
    model = Model({"dial": 0}, turn_dial)
    assert len({values["dial"] for values in model.picked("value")}) > 5


def test_stage_cells():
    assert 3 in [values["level"] for values in Model({"level": 0}, climb).picked("stage")]


def test_group_weights():
    model = Model({"level": 0}, climb, moves=150)
    stages = model.archive.families["stage"]
    for group in stages.groups.values():
        group.picks = 0
        group.failures = 0
    by_progress = zip(stages.groups.values(), model.archive.group_weights(stages), strict=True)
    weights = {group.progress: weight for group, weight in by_progress}
    assert weights[max(weights)] > 2 * weights[min(weights)]


def test_counter_search():
    def rule(values, tapped, random):
        if tapped and random.random() < 0.1:
            values["left"] -= 1

    picks = Model({"left": 40}, rule, moves=150).picks()
    assert "tap" in [pick.kind for pick in picks if isinstance(pick, CounterPick)]


def test_family_learning():
    paying = Family("value")
    barren = Family("value")
    for _ in range(10):
        paying.note_pick(1)
        barren.note_pick(0)
    assert paying.weight > 10 * barren.weight > 0


def test_rare_cells():
    fresh = Cell(None, 0, found=0)
    assert fresh.weight > 10 * Cell(None, 0, found=0, visits=10).weight
    assert fresh.weight > 10 * Cell(None, 0, found=0, picks=10).weight


def test_frontier():
    cells = list(Model({"hero": 0j}, walk, moves=150).archive.cells("stage"))
    furthest = max(values_at(cell.node)["hero"].real for cell in cells)
    frontier = [values_at(cell.node)["hero"].real for cell in cells if cell.is_frontier]
    assert furthest in frontier
    assert len(frontier) < len(cells) / 2


def test_recency():
    assert archive.recency(1) > 5 * archive.recency(0.5)


# What the variables are


def test_hero():
    def rule(values, tapped, random):
        values["cloud"] += complex(random.choice((-16, 16)), random.choice((-16, 16)))
        if tapped:
            values["hero"] += random.choice((-16, 16, -16j, 16j))

    model = Model({"cloud": 0j, "hero": 0j}, rule)
    assert paths(grid.variable for grid in model.grids("stage")) == {"hero"}


def test_coarse_grid():
    assert {grid.size for grid in Model({"hero": 0j}, walk, moves=150).grids("stage")} == {16, 64}


def test_clocks():
    def rule(values, tapped, random):
        turn_dial(values, tapped, random)
        values["blink"] = (values["blink"] + 1) % 7

    assert paths(Model({"dial": 0, "blink": 0}, rule).archive.map.clocks) == {"blink"}


def test_scores():
    def rule(values, tapped, random):
        turn_dial(values, tapped, random)
        values["score"] += tapped * random.randint(1, 9)

    assert paths(Model({"dial": 0, "score": 0}, rule).archive.map.clocks) == {"score"}


def test_ready_variables():
    def rule(values, tapped, random):
        if random.random() < 0.12:
            values["health"] -= 3

    model = Model({"health": 1000}, rule)
    assert len(model.archive.families["stage"].groups) == 1


def test_transient_variables():
    def rule(values, tapped, random):
        turn_dial(values, tapped, random)
        values.pop("spark", None)
        if random.random() < 0.5:
            values["spark"] = random.random()

    assert paths(Model({"dial": 0}, rule).archive.families["value"].groups) == {"dial"}


# Which moves to make


def test_learned_moves():
    factors = Model({"dial": 0}, turn_dial).tasks[-1].advice.factors.get(("Play", "kind"), {})
    assert factors.get("tap", 1) > 2 * factors.get("wait", 1)


def test_learned_lengths():
    preferences = Preferences()
    for _ in range(20):
        preferences.note("family", 2, cost=1, reward=1)
        preferences.note("family", 20, cost=1, reward=0)
    random = Random(0)
    chosen = Counter(preferences.choose("family", (2, 20), random) for _ in range(200))
    assert chosen[2] > 5 * chosen[20] > 0


class Swiped(Layer):
    def on_swipe(self, swipe):
        pass


class Asking(Layer):
    def on_add(self):
        self.device.keyboard.show()


def first_moves(layer, advice):
    """The first move of each of many runs from one state."""
    with Simulator(Game(layer)) as sim:
        sim.wait(1)
        generators = [MoveGenerator(StepRunner(sim.session), Random(seed), advice) for seed in range(100)]
        return [generator.next_move()[0] for generator in generators]


def test_untried_moves():
    tried = {("swipe", label, ""): 2 for label in ("0", "90", "180", "between")}
    labels = [move.label for move in first_moves(Swiped, Advice(tried=tried)) if move.kind == "swipe"]
    assert labels.count("270") > 0.6 * len(labels)


def test_repeated_moves():
    last = Move("tap", "pump", (10, 10))
    assert first_moves(Swiped, Advice(last=last)).count(last) > 20


def test_handler_weights():
    assert [move.kind for move in first_moves(Swiped, Advice())].count("swipe") > 60


def test_typed_words():
    assert "heron" in [move.label for move in first_moves(Asking, Advice(words=["heron", "crane"]))]


@pytest.mark.parametrize("name", HEURISTICS)
def test_a_heuristics_test_fails_without_it(name):
    with without(name), pytest.raises(AssertionError):
        globals()[f"test_{name}"]()


def test_the_docs_list_every_heuristic_and_every_gated_game():
    assert {path.stem for path in GATED.glob("*.py")} == {*GAMES, "common"}
    rules = (ROOT / "docs/monkey.md").read_text(encoding="utf-8")
    section = rules.partition("### How it chooses")[2].partition("###")[0]
    assert set(re.findall(r"^\| `(\w+)` \|", section, re.MULTILINE)) == set(HEURISTICS)
    results = (ROOT / "benchmarks/README.md").read_text(encoding="utf-8")
    assert [name for name in GAMES if f"| {name} " not in results] == []
