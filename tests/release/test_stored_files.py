"""Files that the release wrote open whole. Nothing under files/ may ever change."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from engine import Game, Layer, Sprite, StrokeRecognizer, load_atlas, load_image
from simulator import DivergenceError, Simulator

FILES = Path(__file__).parent / "files" / "0.1"


@pytest.fixture
def files(tmp_path):
    return shutil.copytree(FILES, tmp_path / "files")


@pytest.mark.parametrize(("name", "length"), [("every-event.jsonl", 122), ("tall.jsonl", 70)])
def test_a_recording_verifies(name, length):
    with Simulator.replay(FILES / "sampler" / name) as sim:
        assert sim.frame == length


@pytest.mark.parametrize(
    ("old", "new"), [('"orange"', '"red"'), ("(200, 185)", "(201, 185)"), ('"# #"', '"###"'), ("Covered", "Hidden")]
)
def test_a_recording_still_notices_a_change(files, old, new):
    game = files / "sampler" / "game.py"
    game.write_text(game.read_text().replace(old, new))
    with pytest.raises(DivergenceError):
        Simulator.replay(files / "sampler" / "every-event.jsonl")


def test_a_saved_game_opens(files):
    with Simulator(Game(Layer), storage=files / "storage.json") as sim:
        assert dict(sim.storage) == {
            "best": 12,
            "name": "Zoë",
            "stars": [3, 0, 1.5],
            "options": {"on": True, "x": None},
        }


@pytest.mark.parametrize(("name", "size"), [("tall.yaml", (1136, 640)), ("whole.yaml", (480, 320))])
def test_a_profile_opens(name, size):
    with Simulator(Game(Layer), FILES / name) as sim:
        assert sim.screenshot().shape[:2] == size


def test_a_stroke_file_opens():
    recognizer = StrokeRecognizer.load(FILES / "strokes.yaml")
    assert sorted(recognizer.names) == ["bolt", "no way"]
    assert recognizer.recognize([(120, 0), (0, 110), (100, 100), (0, 200)]).name == "bolt"


def test_a_mask_decides_collisions():
    class Cave(Layer):
        def on_add(self):
            self.cave = Sprite("cave", anchor="top_left")

    with Simulator(Game(Cave, assets=FILES / "masked")) as sim:
        sim.step()
        assert sim.top.cave.contains((4, 8))
        assert not sim.top.cave.contains((12, 8))  # opaque in the picture


def test_a_packed_atlas_holds_its_sources():
    (atlas,) = (FILES / "packed" / "assets" / "packed").glob("*[0-9].json")
    frames = load_atlas(atlas)
    assert sorted(frames) == ["rock.png", "ship.png"]
    for name, frame in frames.items():
        source = load_image(FILES / "packed" / "assets" / name).pixels
        assert np.array_equal(frame.pixels[source[..., 3] > 0], source[source[..., 3] > 0])


@pytest.mark.filterwarnings("error")
def test_a_game_uses_the_packed_atlas_without_a_warning():
    class Both(Layer):
        def on_add(self):
            self.sprites = [Sprite("ship"), Sprite("rock")]

    with Simulator(Game(Both, assets=FILES / "packed" / "assets")) as sim:
        sim.step()
        both = sim.texture_bytes
        sim.top.unload("ship")
        assert sim.texture_bytes < both
        freed = sim.texture_bytes
        sim.top.unload("rock")
        assert sim.texture_bytes == freed  # they were on one page


def test_a_generated_test_passes(pytester):
    shutil.copytree(FILES / "sampler", pytester.path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.jsonl"))
    shutil.copy(FILES / "generated_test.txt", pytester.path / "test_generated.py")
    pytester.runpytest_inprocess("-p", "no:cacheprovider").assert_outcomes(passed=1)
