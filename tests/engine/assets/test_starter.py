"""The art that any game can use as "starter/NAME"."""

import json

import PIL.Image
import pytest

from engine import AssetError
from engine.assets.folders import STARTER_FOLDER
from simulator import Simulator
from simulator.web.export.starter_art import starter_files


def write_game(folder, expression):
    (folder / "game.py").write_text(
        "from engine import Animation, Game, Layer, Music, Sound, Sprite\n"
        f"class Play(Layer):\n    def on_add(self):\n        self.thing = {expression}\n"
        "game = Game(Play)\n"
    )
    return folder / "game.py"


def made(folder, expression, measure=lambda thing: thing.width):
    with Simulator(write_game(folder, expression)) as sim:
        return measure(sim.top.thing)


def test_a_game_with_no_files_has_pictures_animations_and_sounds(tmp_path):
    assert made(tmp_path, 'Sprite("starter/ship")') == 48
    assert made(tmp_path, 'Animation("starter/coin_*")') == 32
    assert made(tmp_path, 'Music("starter/music")', lambda music: music.duration) == pytest.approx(6.4)


@pytest.mark.parametrize(
    ("name", "message"),
    [("ship", "no image 'ship'"), ("starter/shp", "Did you mean 'starter/ship'"), ("Starter/ship", "'starter/ship'")],
)
def test_a_wrong_name_is_an_error(tmp_path, name, message):
    with pytest.raises(AssetError, match=message):
        made(tmp_path, f'Sprite("{name}")')


@pytest.mark.parametrize("kind", ["folder", "atlas"])
def test_a_game_with_such_names_of_its_own_gets_none_of_ours(tmp_path, kind):
    if kind == "folder":
        (tmp_path / "starter").mkdir()
        PIL.Image.new("RGBA", (8, 8)).save(tmp_path / "starter/ship.png")
    else:
        PIL.Image.new("RGBA", (8, 8)).save(tmp_path / "starter.png")
        frames = {"ship": {"frame": {"x": 0, "y": 0, "w": 8, "h": 8}}}
        (tmp_path / "starter.json").write_text(json.dumps({"frames": frames, "meta": {"image": "starter.png"}}))
    assert made(tmp_path, 'Sprite("starter/ship")') == 8
    with pytest.raises(AssetError, match="starter art is not used"):
        made(tmp_path, 'Sprite("starter/rock")')
    assert starter_files(tmp_path, [b'"starter/rock"']) == []


@pytest.mark.parametrize(
    ("text", "stems"),
    [
        (b'Sprite("ship")', set()),
        (b'Sprite("starter/coin")', {"coin"}),
        (b'"[img=starter/gem]"', {"gem"}),
        (b'{"picture": "starter\\/tree.png"}', {"tree"}),
        (b'f"starter/coin_{n}"', {f"coin_{n}" for n in range(6)}),
        (b'"starter/" + kind', {path.stem.partition("@")[0] for path in STARTER_FOLDER.iterdir()}),
    ],
)
def test_what_a_text_may_ask_for(tmp_path, text, stems):
    assert {path.stem.partition("@")[0] for path in starter_files(tmp_path, [text])} == stems
