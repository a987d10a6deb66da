"""Files that a release wrote, or that users wrote for it, open whole. test_recordings.py has the recordings."""

import json
import shutil
import subprocess
import sys
from pathlib import PurePosixPath

import numpy as np
import pytest

from engine import Game, Layer, Sprite, StrokeRecognizer, load_atlas, load_image
from simulator import Simulator
from simulator.device.services.save_file import UserSaveFile
from simulator.web.export.output import write_folder
from tests.release.pinned import COMMITS, FILES, pixel_digest, read_json
from tests.spies import write

SAVED = {"best": 12, "name": "Zoë", "stars": [3, 0, 1.5], "options": {"on": True, "x": None}}
TEXTURES = read_json(FILES / "0.2" / "textures.json")


@pytest.fixture(params=COMMITS)
def files(request):
    """Each release's folder in turn."""
    return FILES / request.param


def json_report(folder, *arguments):
    command = [sys.executable, "-m", "simulator", *arguments, "--device", "iphone", "--json"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def restricted(new, old):
    """`new` without the keys that have been added since `old`, and with any wording for a message."""
    if isinstance(old, dict):
        return {key: old[key] if key == "message" and new[key] else restricted(new[key], old[key]) for key in old}
    if isinstance(old, list):
        return [restricted(*pair) for pair in zip(new, old, strict=True)]
    return new


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("0.1/storage.json", SAVED),
        ("0.2/saves/album-514698b4.json", SAVED),
        ("0.2/saves/id-com.example.album.json", SAVED),
        ("0.2/saves/id-com.example.album.json.conflict-1", SAVED | {"best": 9}),
    ],
)
def test_a_saved_game_opens(tmp_path, name, values):
    with Simulator(Game(Layer), storage=shutil.copy(FILES / name, tmp_path)) as sim:
        assert dict(sim.storage) == values


@pytest.mark.parametrize(("source", "id"), [("/games/album/game.py", None), ("/moved/game.py", "com.example.album")])
def test_the_window_finds_a_saved_game_by_its_place_or_its_id(copy_of, monkeypatch, source, id):
    monkeypatch.setenv("POCKETSIM_DATA", str(copy_of("0.2/saves")))
    store = UserSaveFile("album", PurePosixPath(source), bundled=False)
    store.open(Game(Layer, id=id))
    assert store.read() == SAVED


@pytest.mark.parametrize(
    ("name", "size", "safe_area"),
    [
        ("0.1/tall.yaml", (1136, 640), (0, 0, 320, 568)),
        ("0.1/whole.yaml", (480, 320), (0, 0, 320, 480)),
        ("0.2/notched.yaml", (960, 540), (0, 30, 360, 590)),
        ("0.2/whole.yaml", (2556, 1179), (0, 59, 393, 759)),
    ],
)
def test_a_profile_opens(name, size, safe_area):
    with Simulator(Game(Layer), FILES / name) as sim:
        assert sim.screenshot().shape[:2] == size
        assert sim.safe_area == safe_area


def test_a_stroke_file_opens(files):
    recognizer = StrokeRecognizer.load(files / "strokes.yaml")
    assert sorted(recognizer.names) == ["bolt", "no way"]
    assert recognizer.recognize([(120, 0), (0, 110), (100, 100), (0, 200)]).name == "bolt"


def test_a_mask_decides_collisions(files):
    class Cave(Layer):
        def on_add(self):
            self.cave = Sprite("cave", anchor="top_left")

    with Simulator(Game(Cave, assets=files / "masked")) as sim:
        sim.step()
        assert sim.top.cave.contains((4, 8))
        assert not sim.top.cave.contains((12, 8))  # opaque in the picture


@pytest.mark.parametrize("name", TEXTURES)
def test_a_pvr_file_opens(name):
    image = load_image(FILES / "0.2" / "textures" / name)
    found = {"format": image.format, "mip_levels": image.mip_levels, "pixels": pixel_digest(image.pixels)}
    assert found == TEXTURES[name]


def test_a_packed_atlas_holds_its_sources(files):
    (atlas,) = (files / "packed" / "assets" / "packed").glob("*[0-9].json")
    frames = load_atlas(atlas)
    assert sorted(frames) == ["rock.png", "ship.png"]
    for name, frame in frames.items():
        source = load_image(files / "packed" / "assets" / name).pixels
        assert np.array_equal(frame.pixels[source[..., 3] > 0], source[source[..., 3] > 0])


@pytest.mark.filterwarnings("error")
def test_a_game_uses_the_packed_atlas_without_a_warning(files):
    class Both(Layer):
        def on_add(self):
            self.sprites = [Sprite("ship"), Sprite("rock")]

    with Simulator(Game(Both, assets=files / "packed" / "assets")) as sim:
        sim.step()
        both = sim.texture_bytes
        sim.top.unload("ship")
        assert sim.texture_bytes < both
        freed = sim.texture_bytes
        sim.top.unload("rock")
        assert sim.texture_bytes == freed  # they were on one page


def test_a_generated_test_passes(files, pytester):
    shutil.copytree(files / "sampler", pytester.path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.jsonl"))
    shutil.copy(files / "generated_test.txt", pytester.path / "test_generated.py")
    pytester.runpytest_inprocess("-p", "no:cacheprovider").assert_outcomes(passed=1)


def test_an_export_removes_all_that_a_sites_list_names_and_nothing_else(copy_of):
    site = copy_of("0.2/site")
    for name in [*read_json(site / "pocketsim-site.json")["files"], "CNAME"]:
        write(site / name, "earlier")
    write_folder(site, {"index.html": b"later"})
    left = [path.name for path in site.rglob("*") if path.is_file()]
    assert sorted(left) == ["CNAME", "index.html", "pocketsim-site.json"]


@pytest.mark.slow
def test_an_accept_file_opens_and_the_audits_report_keeps_its_keys(copy_of):
    pinned = read_json(FILES / "0.2" / "audit.json")
    report = json_report(copy_of("0.2/audit").parent, "audit", "audit", "--frames", "200")
    assert [finding["accepted"] for finding in report["findings"]] == [True, True]
    assert restricted(report, pinned) == pinned


def test_the_report_of_check_keeps_its_keys():
    pinned = read_json(FILES / "0.2" / "check.json")
    assert restricted(json_report(FILES / "0.2", "check", "textures"), pinned) == pinned
