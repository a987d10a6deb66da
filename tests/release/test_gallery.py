"""Every drawable and control keeps the pixels, texts and version 2 checksums of 0.2.

The gallery has a page for each kind, and a recording of each page on the first iPhone. The recordings named all-… go
through the pages on other screens. screens.json holds what some frames of each recording showed.
"""

import pytest

from simulator import DivergenceError, Simulator
from tests.release.pinned import FILES, pixel_digest, play_input, read_json

GALLERY = FILES / "0.2" / "gallery"
SCREENS = read_json(GALLERY / "screens.json")
NAMES = [pytest.param(name, marks=[pytest.mark.slow] if name.startswith("all-") else []) for name in SCREENS]
# A page, and an edit to pages.py that its recording must notice.
EDITS = [
    ("Sprites", '"wall", 280 + t / 32', '"rock", 280 + t / 32'),
    ("Sprites", "280 + t / 32", "280.25 + t / 32"),
    ("Blends", "blend=blend, scale=2", "scale=2"),
    ("Animations", "stripes(10)", "stripes(11)"),
    ("Groups", "alpha=0.8, scale=1.5", "alpha=0.7, scale=1.5"),
    ("Batches", "steps % 4 / 2", "steps % 4 / 3"),
    ("Texts", "size=28, bold=True", "size=28"),
    ("BitmapTexts", "size=48, smooth=False", "size=48"),
    ("Shapes", "3 + t / 4", "5 + t / 4"),
    ("Polygons", "(80, 90)]", "(80, 95)]"),
    ("Meshes", "+= 0.03", "+= 0.06"),
    ("Panels", "(3, 6, 5, 4)", "(3, 6, 5, 7)"),
    ("Emitters", "seed=3", "seed=4"),
    ("Clips", "(20.4, 20.6, 200, 150)", "(20.4, 20.6, 190, 150)"),
    ("TileMaps", "self.tiles[t % 9, 4]", "self.tiles[t % 9, 5]"),
    ("Orthogonal", 'self.map.find("tree").visible = False', "pass"),
    ("Buttons", 'color="maroon"', 'color="olive"'),
    ("Settings", '"Locked", True', '"Locked", False'),
    ("Lists", "(900, 60)", "(700, 60)"),
    ("Menus", "Timer(0.25", "Timer(0.3"),
    ("Effects", "self.tick.play(0.25)", "self.tick.play(0.5)"),
    ("Effects", "third=1 / 3", "third=0.333"),
]


# The page of texts has Hebrew, which the bundled font lacks.
@pytest.mark.filterwarnings("error::engine.PocketsimWarning", "ignore:The text .* none of its fonts can draw")
@pytest.mark.parametrize("name", NAMES)
def test_a_recording_verifies(name):
    with Simulator.replay(GALLERY / "recordings" / f"{name}.jsonl") as sim:
        assert sim.frame == SCREENS[name]["length"]


@pytest.mark.parametrize("name", NAMES)
def test_the_pixels_and_texts_are_those_of_the_release(name):
    pinned = SCREENS[name]
    shown = {}
    with Simulator(GALLERY / pinned["game"], **pinned["options"]) as sim:
        for frame in map(str, play_input(sim, GALLERY / "recordings" / f"{name}.jsonl")):
            if frame in pinned["frames"]:
                page = pinned["frames"][frame]["page"]
                shown[frame] = {"page": page, "pixels": pixel_digest(sim.screenshot()), "texts": sim.texts}
    assert shown == pinned["frames"]


@pytest.mark.parametrize(("name", "old", "new"), EDITS)
def test_a_recording_still_notices_a_change(copy_of, name, old, new):
    gallery = copy_of("0.2/gallery")
    source = (gallery / "pages.py").read_text(encoding="utf-8")
    assert source.count(old) == 1
    (gallery / "pages.py").write_text(source.replace(old, new), encoding="utf-8")
    with pytest.raises(DivergenceError):
        Simulator.replay(gallery / "recordings" / f"{name}.jsonl")
