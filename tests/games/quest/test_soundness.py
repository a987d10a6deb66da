import ast
import gc

import numpy as np
import pytest
from typer.testing import CliRunner

from engine import measure_text
from games.quest.dialogue import WORDS
from simulator.cli.main import app
from simulator.testing.monkey import run_monkey
from tests.conftest import ROOT
from tools.art.quest.lettering import GLYPHS


def test_its_art_suits_the_first_iphone():
    result = CliRunner().invoke(app, ["check", "quest", "--device", "iphone"])
    assert result.exit_code == 0 and "world-1.pvr" in result.output


def test_every_sentence_can_be_set_in_the_font_and_fits_a_dialogue(launch):
    trees = [ast.parse((ROOT / "games/quest" / name).read_text()) for name in ("world.py", "ending.py", "title.py")]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    texts = [node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
    sentences = [text for text in texts if isinstance(text, str) and " " in text.strip()]
    assert len(sentences) > 25
    launch("quest")
    assert measure_text("1\n2\n3", size=16).y == WORDS.height
    for sentence in sentences:
        assert set(sentence) <= {" ", *GLYPHS}, sentence
        assert measure_text(sentence, size=16, width=WORDS.width).y <= WORDS.height, sentence


def test_a_retina_screen_shows_the_same_crisp_pixels(duel):
    plain, retina = (duel(device=device)[0].sim.screenshot() for device in ("iphone", "iphone-4"))
    assert np.array_equal(retina, plain.repeat(2, axis=0).repeat(2, axis=1))


def test_memory_stays_flat_over_many_battles(arrive):
    player = arrive("Overworld", (27, 25), "Bolt")

    def usage_after(battles):
        for _ in range(battles):
            player.walk_to("g")
            player.sim.tap(240, 280)
            player.sim.tap("Fight")
            player.settle()
            player.cast("Bolt")
            player.sim.tap("Flee")
            player.sim.wait_for("Battle", gone=True)
        player.sim.wait(1)  # the recorder holds the frames of the latest second, and so their layers
        gc.collect()
        ours = [thing for thing in gc.get_objects() if str(type(thing).__module__).startswith(package)]
        return player.sim.texture_bytes, len(ours)

    package = player.sim.module.__package__ + "."
    assert usage_after(1) == usage_after(3)


@pytest.mark.parametrize(
    ("storage", "reached"),
    [
        ({}, {"MainMenu", "Town", "Dialogue"}),
        (
            {"hero": {"place": "Overworld", "at": [300, 690], "found": ["Fire", "Ward", "task"]}},
            {"Overworld", "Battle"},
        ),
    ],
    ids=["new game", "beside a slime"],
)
def test_it_survives_the_monkey(storage, reached):
    report = run_monkey("quest", seed=0, frames=800, storage=storage)
    assert (report.fault, report.warnings) == (None, [])
    assert report.layers >= reached
