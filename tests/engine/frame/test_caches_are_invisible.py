"""No cache size or margin can reach a checksum: neither those of release 0.2, nor those that are recorded today."""

import pytest

from engine.graphics import painter
from engine.maps.tiled import cells, tile_layer
from simulator import Simulator
from tests.release.pinned import FILES, play_input, read_json

GALLERY = FILES / "0.2" / "gallery"
SCREENS = read_json(GALLERY / "screens.json")
QUICK = ["Orthogonal", "Lists"]
SLOW = ["Infinite", "Isometric", "Hexagonal", "MapLayers", "TileMaps", "Texts", "Shapes", "Meshes", "Animations"]
PAGES = [*QUICK, *(pytest.param(page, marks=pytest.mark.slow) for page in SLOW)]


@pytest.fixture(params=[17, 500], ids=["small", "large"])
def change_caches(request, monkeypatch):
    def change():
        monkeypatch.setattr(tile_layer, "STEP", request.param)
        monkeypatch.setattr(cells, "BLOCK", 16 if request.param < 100 else 64)
        monkeypatch.setattr(painter, "NEAR", request.param)
        monkeypatch.setattr(painter, "SPARE_CACHED", request.param // 17)
        # Below zero, the tables of looks are replaced after every frame.
        monkeypatch.setattr(painter, "SPARE_LOOKS", -(10**9) if request.param < 100 else 10**9)

    return change


@pytest.mark.parametrize("page", PAGES)
def test_version_2_verifies_with_other_caches(change_caches, page):
    change_caches()
    with Simulator.replay(GALLERY / "recordings" / f"{page}.jsonl") as sim:
        assert sim.frame == SCREENS[page]["length"]


@pytest.mark.parametrize("page", PAGES)
def test_a_new_recording_verifies_with_other_caches(change_caches, page, tmp_path):
    pinned = SCREENS[page]
    game = GALLERY / pinned["game"]
    with Simulator(game, **pinned["options"]) as sim:
        list(play_input(sim, GALLERY / "recordings" / f"{page}.jsonl"))
        recording = sim.save_recording(tmp_path / "new.jsonl")
    change_caches()
    with Simulator.replay(recording, game=game) as sim:
        assert sim.frame == pinned["length"]
