import ast
import os
import runpy
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from typer.testing import CliRunner

import simulator
from engine import PocketsimError, Sprite
from simulator.cli.main import app
from simulator.testing.monkey import run_monkey
from tests.systems import IS_WINDOWS, last_argument, symlink

AWKWARD = [
    "Zoë's \"Game\" $HOME `x`", '"; raise SystemExit #', "back\\slash {0} %s", "<b>*bold*", "Игра 🚀", "-dash", "@list",
    "~tilde", "Play", "New game", "gems", "test_game", "class", "!!!", "deep/er/down", "x" * 200,
]  # fmt: skip
if IS_WINDOWS:  # which forbids some characters, and paths over 260
    AWKWARD = ["Zoë's&Game^(1);x", *(name for name in AWKWARD if len(name) < 99 and not set(name) & set('"<*'))]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def new(name):
    """The two commands that it prints."""
    output = CliRunner().invoke(app, ["new", "--", name], catch_exceptions=False).output
    return [line.partition(":")[2].strip() for line in output.splitlines() if line.startswith(("Play it", "Test it"))]


def tree():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def shell(command):
    result = subprocess.run(command, shell=True, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_the_printed_commands_can_be_pasted_even_with_no_environment_active(monkeypatch):
    monkeypatch.setenv("PATH", "")
    play, test = new(AWKWARD[0])
    assert "Sky › MainMenu" in shell(f"{play} --headless")
    assert "3 passed" in shell(test)


def test_the_commands_are_short_in_an_active_environment(monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"))
    quoted = '"my game"' if IS_WINDOWS else "'my game'"
    assert new("my game") == [f"pocketsim run {quoted}", f"pytest {quoted}"]


@pytest.mark.parametrize("name", AWKWARD)
def test_the_name_stays_text(name, launch):
    paths = [last_argument(command) for command in new(name)]
    assert all(os.path.samefile(path, name) and path[0] not in "-@~" for path in paths)
    sim = launch(Path(name).absolute())
    assert Path(name).name == sim.module.game.title and Path(name).name in sim.texts
    sim.tap("Play")
    assert "Score 0" in sim.texts
    [test] = Path(name).glob("test_*.py")
    assert test.stem.isidentifier() and ast.parse(test.read_bytes())


@pytest.mark.skipif(IS_WINDOWS, reason="no folder there can have such a name")
def test_the_readme_names_the_game_and_its_files():
    new("<b>*my_game*")
    text = Path("<b>*my_game*/README.md").read_text(encoding="utf-8")
    assert text.startswith("# \\<b\\>\\*my_game\\*\n") and "`test_b_my_game.py`" in text


def test_two_games_are_tested_together_on_any_device_and_either_way_up():
    new("one"), new("two")
    options = "--pocketsim-device=iphone-4,ipad --pocketsim-orientation=portrait,landscape"
    assert "24 passed" in shell(f'"{sys.executable}" -m pytest {options}')


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("", "empty"), ("  ", "empty"), ("engine", "hide"), ("a/Simulator", "hide"), ("game.py", "folder"),
        ("a[1]", "pytest"), ("a::b", "pytest"), ("two\nlines", "not text"), ("bad\udcff", "not text"),
        ("a/b/" + "x" * 300, "Cannot make .*x{300}"),
    ],
)  # fmt: skip
def test_an_impossible_name_is_refused_and_leaves_nothing(name, reason):
    with pytest.raises(PocketsimError, match=reason) as caught:
        new(name)
    assert caught.value.exit_code == 2 and tree() == {}


@pytest.mark.parametrize("name", ["mine", "mine/notes.txt", "mine/notes.txt/inside", "link", "."])
def test_nothing_is_overwritten(name):
    Path("mine").mkdir()
    Path("mine/notes.txt").write_text("keep")
    if name == "link":
        symlink(Path(name), "nowhere")
    before = tree()
    with pytest.raises(PocketsimError, match="Choose another name"):
        new(name)
    assert tree() == before


def test_a_fresh_repository_takes_the_game_and_keeps_its_own_files(launch):
    Path(".git").mkdir()
    Path(".gitignore").write_text("mine")
    new(".")
    assert Path(".gitignore").read_text() == "mine"
    assert "Play" in launch(Path.cwd()).texts


def test_an_editors_run_button_opens_the_game(monkeypatch):
    new("stars")
    opened = []
    monkeypatch.setitem(vars(simulator), "run", opened.append)
    runpy.run_path("stars/game.py", run_name="__main__")
    with simulator.Simulator(*opened) as sim:
        assert "stars" in sim.texts


def test_the_game_pauses_once_for_calls_and_keeps_its_best_score(launch):
    new("stars")
    sim = launch(Path("stars").absolute())
    sim.tap("Play")
    sim.top.falling.append(Sprite("star", *sim.top.ship.position))
    sim.step()
    for _ in range(2):
        sim.call()
        sim.resume()
    assert sim.layer_names == ["Sky", "Play", "PauseOverlay"]
    sim.relaunch()
    sim.wait_for("Best 1")


def test_the_game_suits_the_phone_and_survives_the_monkey():
    new("stars")
    assert CliRunner().invoke(app, ["check", "stars"]).exit_code == 0
    report = run_monkey("stars", seed=1, frames=2000)
    assert (report.fault, report.warnings, report.unreached) == (None, [], set())


def test_each_new_game_has_an_id_of_its_own(pocketsim, tmp_path):
    ids = set()
    for folder in ("a/Stars", "b/Stars"):
        pocketsim(f"new {folder}")
        ids.add(runpy.run_path(str(tmp_path / folder / "game.py"))["game"].id)
    assert len(ids) == 2 and all(id.startswith("stars-") for id in ids)
