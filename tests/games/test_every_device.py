"""Each screen of the bundled games fills every bundled device, and passes the audit there."""

import pytest

from games.cavern.caves import CAVES
from simulator.cli.new import TEMPLATE
from simulator.device.profile import device_names
from tests.games.quest.player import SHAPES, Player


def gems(launch, device):
    scores = [{"name": "W" * 12, "score": 90_000, "level": 12}] * 4
    progress = {"level": 1, "moves": 1, "shuffles": 2, "goals": {"sapphire": 99, "ruby": 9, "amber": 9}}
    sim = launch("gems", device, storage={"game": {"gems": "", "progress": progress}, "scores": scores})
    for label in ("Help", "Back", "Credits", "Back", "Play", "pause", "Tap to resume"):
        yield sim
        sim.tap(label)
    sim.swipe(*sim.wait_for(sim.top.find_move))
    sim.wait_for("GameOver", timeout=30)
    yield sim
    sim.tap("Done")
    yield sim


def cavern(launch, device):
    sim = launch("cavern", device, storage={CAVES[0].name: 99})
    for label in ("Fly", "Tap to launch"):
        yield sim
        sim.tap(label)
    sim.step()
    check(sim)  # turning the phone would pause it
    sim.tap("II")
    yield sim
    sim.tap("Resume")
    sim.layer("Flight").end(escaped=True)
    sim.wait_for("Result")
    yield sim


def quest(launch, device):
    hero = {"place": "Overworld", "at": [880, 816], "found": ["task", "first spell", *SHAPES]}
    sim = launch("quest", device, storage={"hero": hero})
    for label in ("Continue", "Bag", "Close"):
        yield sim
        sim.tap(label)
    Player(sim).walk_to("g")
    sim.wait_for("Fight")
    yield sim
    sim.tap("Fight")
    yield sim


def hopper(launch, device):
    sim = launch("hopper", device)
    for label in ("Settings", "Done", "Meadow", "Pause"):
        yield sim
        sim.tap(label)
    yield sim


def template(launch, device):
    sim = launch(TEMPLATE / "game.py", device)
    for label in ("Play", "Pause"):
        yield sim
        sim.tap(label)
    yield sim


def touchlab(launch, device):
    yield launch("touchlab", device)


def check(sim):
    assert [finding for finding in sim.audit() if not finding.is_note] == []


@pytest.mark.slow
@pytest.mark.parametrize("device", device_names())
@pytest.mark.parametrize("tour", [gems, cavern, quest, hopper, template, touchlab])
def test_each_screen_passes_the_audit_and_the_first_reaches_the_edges(launch, tour, device):
    for index, sim in enumerate(tour(launch, device)):
        sim.wait(0.9 if tour is quest else 0.3)
        for orientation in ("landscape", "portrait"):
            sim.rotate(orientation)
            sim.step(2)
            check(sim)
        if index == 0:
            lit = sim.screenshot().any(axis=2)
            assert all(edge.all() for edge in (lit[0], lit[-1], lit[:, 0], lit[:, -1]))


@pytest.mark.slow
@pytest.mark.parametrize("tour", [gems, cavern, quest, hopper, template, touchlab])
def test_each_screen_passes_the_audit_on_an_inner_screen(launch, tour):
    for sim in tour(launch, "iphone-duo"):
        sim.wait(0.9 if tour is quest else 0.3)
        for orientation in ("landscape", "portrait"):
            sim.rotate(orientation)
            for half in (False, True):
                sim.unfold(half=half)
                check(sim)
