"""What a stranger's recording can and cannot make us open."""

import json
from pathlib import Path

import pytest

from simulator import DivergenceError, GameError, RecordingError, Simulator
from simulator.recording.reader import read_recording
from simulator.replay.update import update_recording
from simulator.tools.audit import audit_game
from simulator.tools.codegen import generate_test
from simulator.tools.trace import write_trace
from tests.spies import write

MARK = "open('ran', 'w').close()\n"
PLAY = "from engine import Layer\nclass Play(Layer): pass\n"
APP = PLAY + "from engine import Game\ngame = Game(Play)\ndef build(): return Game(Play)\n"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def naming(game, checks="", **more):
    header = {"format": "pocketsim-recording", "version": 2, "game": game, **more}
    return write(Path("run.jsonl"), json.dumps(header) + "\n" + json.dumps({"frame": 1, "checks": checks}))


@pytest.mark.parametrize(
    "source",
    [
        "from engine import *\ngame = Game(Play)",
        "import engine\ngame: engine.Game = engine.Game(Play)",
        "import engine as e\nsize, game = 1, e.Game(Play)",
        "from engine.runtime.game import Game as G\nif True:\n    first = G(Play)\n    game = first",
        "from engine import Game\nclass Mine(Game): pass\ngame = Mine(Play)",
        "def make():\n    from engine import Game\n    return Game(Play)\ngame = make()",
        "from engine import Game\ndef make():\n    global game\n    game = Game(Play)\nmake()",
        "from engine import Game\nfrom functools import partial\ngame = partial(Game, Play)()",
        "from app import game",
        "from app import *",
        "from .app import game",
        "from . import app\ngame = app.game",
        "import parts.app\ngame = parts.app.build()",
        "from parts.app import build as make\ngame = make()",
    ],
)
def test_each_way_of_writing_a_game_replays(source):
    write(Path("mine/app.py"), APP)
    write(Path("mine/parts/app.py"), APP)
    write(Path("mine/main.py"), PLAY + source)
    assert Simulator.replay(naming("mine/main.py")).layer_names == ["Play"]


@pytest.mark.parametrize(
    "source",
    [
        "",
        "game = 'chess'",
        "# game = Game(Play)\ntext = '''\nfrom engine import Game\ngame = Game(Play)\n'''",
        "class Game: pass\ngame = Game()",
        "import sys\nfrom engine import *\ngame = sys.argv[0]",
        "from engine import Game, Layer\ndef test():\n    game = Game(Layer)",
        "from engine import Game, Layer\nif __name__ == '__main__':\n    game = Game(Layer)",
        "from engine import game",
        "from os import getcwd as game",
        "game = game.again",
        "\n".join(f"game = game.{letter}" for letter in "abcdefgh"),
        "from tool import game",
        "this is not Python",
    ],
)
@pytest.mark.parametrize("name", ["tools/tool.py", "tools"])
def test_a_script_that_is_not_a_game_is_not_run_and_nor_is_its_package(source, name):
    write(Path("tools/__init__.py"), MARK)
    write(Path("tools/tool.py"), MARK + source)
    with pytest.raises(GameError, match=r"not run, because it is not a game.*--game"):
        Simulator.replay(naming(name))
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    "tool",
    [
        update_recording,
        lambda path: write_trace(path, "trace.html"),
        lambda path: generate_test(path, Path("test_it.py")),
        lambda path: audit_game(None, read_recording(path)),
    ],
)
def test_each_tool_refuses_it(tool):
    write(Path("deploy"), MARK)
    with pytest.raises(GameError, match="not a game"):
        tool(naming("deploy"))
    assert not Path("ran").exists()


def test_a_game_with_a_syntax_error_reports_it():
    write(Path("game.py"), APP + "def (")
    with pytest.raises(SyntaxError):
        Simulator.replay(naming("game.py"))


def test_the_device_is_a_name_or_a_yaml_file_and_no_other_file():
    write(Path("game.py"), APP)
    write(Path("Wide.YAML"), "extends: iphone\nwidth: 400")
    write(Path("private"), "password123: 1")
    assert read_recording(naming("game.py", device="Wide.YAML")).header.profile.width == 400
    with pytest.raises(RecordingError, match="Unknown device 'private'"):
        Simulator.replay(naming("game.py", device="private"))


def test_its_list_of_files_cannot_probe_outside_the_game(tmp_path):
    write(Path("mine/game.py"), APP)
    files = dict.fromkeys(["../secret", str(tmp_path / "secret"), "secret\x1b[2J", "art.png"], "0")
    with pytest.raises(DivergenceError, match=r"recorded: art.png \(gone\)\."):
        Simulator.replay(naming("mine", checks="12345678", files=files))
