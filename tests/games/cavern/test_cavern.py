"""playthrough.jsonl, beside this file, is a scripted flight through all five caves that pytest replays too."""

import gc
import itertools
import json
from random import Random

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from engine import CollisionMap, Vec, load_image
from games.cavern.caves import CAVES
from simulator.cli.main import app
from simulator.testing.monkey import run_monkey
from tests.conftest import ROOT
from tests.games.cavern.pilot import TURNS, fly, lean, route

pytestmark = pytest.mark.filterwarnings("error::engine.PocketsimWarning")  # such as for a PVRTC with no mask

ASSETS = ROOT / "games" / "cavern" / "assets"


@pytest.fixture
def take_off(launch):
    def take_off(number=0, **options):
        sim = launch("cavern", storage={cave.name: 99 for cave in CAVES[:number]}, **options)
        sim.tap("Fly")
        sim.tap("Tap to launch")
        return sim, sim.top

    return take_off


def finish(sim, flight, seconds):
    """Visit each crystal and then the gate, at once."""
    for piece in [*flight.world.crystals, flight.world.gate]:
        flight.ship.position, flight.seconds = piece.position, seconds
        sim.step()
    sim.wait_for("Result")
    sim.wait(0.2)


def test_the_art_suits_the_first_iphone_and_the_caves_are_pvrtc():
    report = json.loads(CliRunner().invoke(app, ["check", "cavern", "--json"]).stdout)
    [device] = report["devices"]
    assert report["ok"] and not device["notes"]
    assert [texture["format"] for texture in device["textures"] if "caves/" in texture["file"]] == ["pvrtc4"] * 5


@pytest.mark.parametrize("cave", CAVES, ids=lambda cave: cave.name)
def test_the_mask_follows_the_plan_and_all_is_within_reach(cave):
    solid = np.asarray(Image.open(ASSETS / f"{cave.rock}.mask.png"), bool)
    assert all(solid[int(y), int(x)] for x, y in cave.places("#"))
    assert solid[[0, -1]].all() and solid[:, [0, -1]].all()
    for goal in cave.places("*G"):
        for start, end in itertools.pairwise(route(cave.plan, *cave.places("S"), [goal])):
            x, y = map(int, start.lerp(end, 0.5))
            assert not solid[y - 18 : y + 18, x - 18 : x + 18].any()


def test_plants_are_in_the_texture_but_do_not_collide(take_off):
    _, flight = take_off()
    image = load_image(ASSETS / "caves/moss_hollow.pvr.gz")
    plants = np.argwhere((image.pixels[..., 3] == 255) & ~CollisionMap.from_image(image).solid)
    assert len(plants) > 2000
    assert not any(flight.world.rock.contains((x + 0.5, y + 0.5)) for y, x in plants[::100].tolist())


@pytest.mark.parametrize("orientation", TURNS)
def test_the_ship_flies_the_way_that_the_screen_leans(take_off, orientation):
    sim, flight = take_off(orientation=orientation)
    for way in (Vec(1, 0), Vec(-1, 0), Vec(0, 1), Vec(0, -1)):
        flight.ship.position, flight.ship.velocity = flight.world.start, Vec()
        lean(sim, *way)
        sim.step(15)
        assert (flight.ship.position - flight.world.start).normalized() == pytest.approx(way)


@pytest.mark.parametrize(("level", "forward"), [((0, 0, -1), (0, 0.4, -0.9)), ((0, -0.7, -0.7), (0, -0.4, -0.9))])
def test_however_the_phone_is_held_counts_as_level(launch, level, forward):
    sim = launch("cavern")
    sim.tilt(*level)
    sim.tap("Fly")
    sim.tap("Tap to launch")
    sim.step(20)
    assert sim.top.ship.velocity == (0, 0)
    sim.tilt(*forward)
    sim.step(20)
    assert sim.top.ship.velocity.y < -60


def test_a_key_held_at_the_launch_does_not_count_as_level(launch):
    sim = launch("cavern")
    sim.tap("Fly")
    lean(sim, 0, 1)
    sim.tap("Tap to launch")
    sim.step(10)
    assert sim.top.ship.velocity.y > 40


def test_rock_hurts_only_at_speed_and_never_traps_the_ship(take_off):
    sim, flight = take_off()
    lean(sim, -0.25, 0)
    sim.wait(4)
    resting = flight.ship.position
    assert flight.ship.hull == 1 and flight.world.rock.contains(resting - (28, 0))
    lean(sim, 1, 0)
    sim.wait(1)
    assert flight.ship.x > resting.x + 80
    lean(sim, -1, 0)
    sim.wait_for(lambda: "sounds/bump" in sim.sounds)
    assert 0.85 < flight.ship.hull < 1 and flight.ship.velocity.x > 0 and sim.vibrations == 1


def test_no_flying_takes_the_ship_into_the_rock(take_off):
    (_, flight), random = take_off(2), Random(0)
    ship, rock = flight.ship, flight.world.rock
    for _ in range(40):  # the ship alone, for speed, and with the wind behind it
        thrust = Vec.polar(random.uniform(0, 360))
        for _ in range(40):
            ship.fly(1 / 60, thrust, thrust * 260, rock)
            assert not rock.contains(ship)


@pytest.mark.parametrize(("number", "kind"), [(1, "hazards"), (3, "hazards"), (4, "vents")])
def test_a_hazard_hurts_once_and_then_spares_the_ship_a_moment(take_off, number, kind):
    sim, flight = take_off(number)
    hazard = getattr(flight.world, kind)[0]
    flight.world.crystals = flight.world.crystals[-1:]

    def hover():
        flight.ship.position = hazard.position - (0, 30 * (kind == "vents"))
        return flight.ship.hull < 1

    sim.wait_for(hover)
    for _ in range(30):
        hover()
        sim.step()
    assert flight.ship.hull == 0.8


def test_the_wind_carries_the_ship(take_off):
    sim, flight = take_off(2)
    flight.ship.position = start = CAVES[2].places(">")[1]
    sim.wait(1)
    assert flight.ship.x > start.x + 60


def test_a_wreck_saves_nothing_and_can_be_tried_again(take_off):
    sim, flight = take_off()
    flight.ship.hull = 0.01
    lean(sim, -1, 0)
    sim.wait_for("Wrecked")
    sim.tap("Try again")
    assert sim.layer_names == ["Title", "Flight", "Briefing"] and sim.layer("Flight").ship.hull == 1
    assert dict(sim.storage) == {}


def test_the_gate_is_shut_while_a_crystal_is_left(take_off):
    sim, flight = take_off()
    flight.ship.position = flight.world.gate.position
    sim.wait(0.2)
    assert not flight.over


def test_an_escape_opens_the_next_cave_and_the_best_time_is_kept(launch):
    sim = launch("cavern")
    sim.tap(">")
    sim.tap("Fly")
    assert sim.layer_names == ["Title"] and "Escape Moss Hollow first" in sim.texts
    sim.swipe((60, 150), (260, 150))
    sim.tap("Fly")
    for seconds, verdict in ((70, "1:10.0 · a new best"), (80, "1:20.0 · best 1:10.0"), (20, "0:20.0 · a new best")):
        sim.tap("Tap to launch")
        finish(sim, sim.top, seconds)
        assert verdict in sim.texts
        sim.tap("Try again")
    sim.relaunch()
    sim.tap("Fly")
    assert sim.layer("Flight").cave.name == "Urchin Grotto" and dict(sim.storage) == {"Moss Hollow": 20}


def test_stars_follow_the_time():
    assert [CAVES[0].stars(seconds) for seconds in (None, 60, 30, CAVES[0].par)] == [0, 1, 2, 3]


@pytest.mark.parametrize(("interruption", "device"), [("call", "iphone"), ("lock", "iphone"), ("home", "iphone-4")])
def test_an_interruption_pauses_once_and_stops_the_clock(take_off, interruption, device):
    sim, flight = take_off(device=device)
    lean(sim, 1, 0)
    sim.step(20)
    before = flight.seconds, flight.ship.position
    for _ in range(2):
        getattr(sim, interruption)()
        sim.resume()
        sim.step(20)
    assert sim.layer_names == ["Title", "Flight", "Pause"] and (flight.seconds, flight.ship.position) == before
    sim.tap("Resume")
    sim.step(5)
    assert flight.ship.x > before[1].x and sim.music == "sounds/theme"


def test_a_pinch_zooms_between_a_close_look_and_the_whole_cave(take_off):
    sim, flight = take_off()
    camera = flight.world.camera
    for scale, width in ((2, 320 / 2.2), (4, 320 / 3), (0.05, 1024)):
        sim.pinch(sim.viewport.center, scale)
        assert camera.rect.width == pytest.approx(width)


def test_a_pinch_during_the_briefing_shows_every_crystal(launch):
    sim = launch("cavern")
    sim.tap("Fly")
    sim.pinch(sim.viewport.center, 0.05)
    assert len(sim.find_all("crystal")) == len(CAVES[0].places("*"))


def test_dust_fills_the_view_wherever_it_goes_and_rides_the_wind(take_off):
    sim, flight = take_off(2)
    for place in (CAVES[2].places("G")[0], CAVES[2].places(">")[1]):
        for _ in range(240):
            flight.ship.position, flight.ship.hull = place, 1
            sim.step()
        assert len(sim.find_all("spark")) > 40
    assert (flight.world.dust.motes.velocities[:, 0] > 80).sum() > 10  # in still air, none is faster than 30


@pytest.mark.parametrize("device", ["iphone", "ipad", "iphone-x"])
@pytest.mark.parametrize("orientation", ["portrait", "landscape"])
def test_every_screen_fits_and_the_depths_fill_it(launch, device, orientation):
    sim = launch("cavern", device, orientation=orientation)

    def check():
        sim.step(10)
        for text in sim.texts:
            for drawn in sim.find_all(text):
                assert sim.safe_area.inset(8).intersection(drawn.rect) == pytest.approx(drawn.rect), text
        assert sim.find_all("depths")[0].rect == pytest.approx(sim.viewport, abs=1e-3)

    for label in ("Fly", "Tap to launch", "II", "Resume"):
        check()
        sim.tap(label)
    sim.top.world.camera.zoom = 3
    sim.top.world.camera.follow((0, 1024))
    check()
    finish(sim, sim.top, 20)
    check()


def test_memory_stays_flat(take_off):
    sim, _ = take_off()

    def usage():
        for _ in range(3):
            fly(sim, seconds=1)
            for label in ("II", "Restart", "Tap to launch"):
                sim.tap(label)
        gc.collect()
        worlds = sum(type(thing) is type(sim.top.world) for thing in gc.get_objects())
        return sim.texture_bytes, worlds

    assert usage() == usage()


def test_it_survives_the_monkey():
    report = run_monkey("cavern", seed=2, frames=1500)
    assert (report.fault, report.warnings) == (None, [])
    assert report.layers >= {"Title", "Briefing", "Flight", "Pause"}
