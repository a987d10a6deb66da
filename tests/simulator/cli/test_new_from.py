"""`pocketsim examples`, and `pocketsim new --from`."""

import subprocess
import sys
from pathlib import Path

import pytest

from simulator import Simulator
from simulator.session.loader import bundled_examples, bundled_games, find_game


def test_examples_describes_each_one(pocketsim):
    code, output, _ = pocketsim("examples")
    assert code == 0
    assert all(name in output for name in bundled_examples())
    assert "Particles with no rate" in output


@pytest.mark.parametrize("original", ["examples/layout", "layout", "hopper"])
def test_a_copy_has_its_own_title_and_id_and_keeps_the_other_settings(pocketsim, original):
    title = "Zoë's {game} #1"
    assert pocketsim(f'new "{title}" --from {original}')[0] == 0
    assert pocketsim(f"new other --from {original}")[0] == 0
    with Simulator(title) as sim, Simulator("other") as other:
        game = sim.module.game
        assert game.title == title
        assert game.id not in (None, other.module.game.id)
        assert "landscape_left" in game.orientations


def test_a_copy_of_a_game_has_all_its_art(pocketsim):
    pocketsim("new mine --from cavern")
    folder = find_game("cavern").folder
    for path in (folder / "assets").rglob("*.*"):
        assert Path("mine", path.relative_to(folder)).read_bytes() == path.read_bytes()


def test_a_copy_of_an_example_has_its_own_files_and_no_other_example_s(pocketsim):
    pocketsim("new mine --from languages")
    assert [path.name for path in Path("mine").iterdir() if path.is_dir()] == ["languages_files"]
    with Simulator("mine", language="es-MX") as sim:
        assert "1 gema" in sim.texts


@pytest.mark.parametrize("original", ["examples/firewrks", "../gems", ""])
def test_an_unknown_original_is_refused_and_nothing_is_made(pocketsim, original):
    code, _, errors = pocketsim(f"new mine --from '{original}'")
    assert code == 2
    assert "is not an example or a bundled game" in " ".join(errors.split())
    assert not Path("mine").exists()


@pytest.mark.slow
def test_the_tests_of_every_copy_pass(pocketsim):
    originals = [*bundled_games(), *bundled_examples()]
    for original in originals:
        assert pocketsim(f"new my_{Path(original).name} --from {original}")[0] == 0
    result = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True, check=False)
    assert f"{2 * len(originals)} passed" in result.stdout, result.stdout
