import gc
import os
import sys
import weakref

import pytest

from engine import Game, Layer, PocketsimError
from simulator import Simulator
from tests.spies import write, write_picture

GAME = """
from engine import Game, Layer, Sprite
{imports}
class Battle(Layer):
    pass
class Play(Layer):
    def on_add(self):
        self.ship = Sprite("ship")
game = Game(Play)
"""


def make(path, imports="", art="assets/ship.png"):
    write_picture(path.parent / art)
    return write(path, GAME.format(imports=imports))


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("play.py", "play.py"),
        ("play.py", "play"),
        ("mine/game.py", "mine"),
        ("mine/main.py", "mine/"),
        ("mine/other.py", "mine"),
        ("games/mine/__init__.py", "games.mine"),
        ("games/mine.py", "games.mine"),
        ("mes jeux/été v1.2.py", "mes jeux/été v1.2.py"),
        ("~draft/game.py", "~draft"),
        ("engine.py", "engine.py"),
        ("random.py", "random.py"),
    ],
)
def test_a_game_is_a_file_a_folder_or_a_dotted_module(tmp_path, file, name):
    make(tmp_path / file, "import random\nrandom.choice('a')")
    assert Simulator(name).layer_names == ["Play"]


def test_assets_may_lie_directly_beside_the_game(tmp_path):
    assert Simulator(make(tmp_path / "game.py", art="ship.png")).top.ship.width == 32


@pytest.mark.parametrize(
    "imports",
    [
        "import state",
        "from . import state",
        "from parts import state",
        "import importlib.util\nimportlib.util.find_spec('os')\nstate = importlib.import_module('state')",
        "from importlib import import_module, util\nstate = import_module('parts.state')",
    ],
)
def test_sibling_modules_are_each_launch_s_own(tmp_path, imports):
    for folder in ("one", "two"):
        make(tmp_path / folder / "game.py", imports)
        for place in ("state.py", "parts/state.py"):
            write(tmp_path / folder / place, f"seen = [{folder!r}]")
    first, again, second = Simulator("one"), Simulator("one"), Simulator("two")
    first.module.state.seen.append("changed")
    assert (again.module.state.seen, second.module.state.seen) == (["one"], ["two"])
    assert "state" not in sys.modules


def test_an_edit_is_seen_at_once(tmp_path):
    for number in range(3):
        assert Simulator(make(tmp_path / "game.py", f"number = {number}")).module.number == number


def test_a_finished_launch_leaves_nothing_behind(tmp_path):
    with Simulator(make(tmp_path / "game.py")) as sim:
        sim.screenshot()
        name, layer_class = sim.module.__name__, weakref.ref(type(sim.top))
    del sim
    gc.collect()
    gc.collect()
    assert name not in sys.modules and layer_class() is None


def test_a_launch_that_was_never_closed_is_released_by_the_next_and_not_by_a_collection(tmp_path):
    """A collection can start anywhere, even inside another library's `list(sys.modules.items())`."""
    game = make(tmp_path / "game.py")
    sim = Simulator(game)
    name = sim.module.__name__
    session = weakref.ref(sim.session)
    del sim
    with Simulator(Game(Layer)):  # the latest launch stays in use, so there must be a later one
        gc.collect()
    assert session() is None
    assert name in sys.modules
    with Simulator(game):
        assert name not in sys.modules


def test_start_begins_at_a_layer(tmp_path):
    game = make(tmp_path / "game.py", "Cell = tuple[int, int]")
    assert Simulator(game, start="Battle").layer_names == ["Battle"]
    with pytest.raises(ValueError, match="Did you mean 'Battle'"):
        Simulator(game, start="battle")


@pytest.mark.parametrize(
    ("files", "name", "message"),
    [
        ({"shooter.py": ""}, "shoter.py", "no game at 'shoter.py'. Did you mean 'shooter.py'"),
        ({"a.py": "import engine\nclass Menu(engine.Layer): ..."}, "a.py", r"has no `game`.*Game\(Menu\)"),
        ({"a.py": "game = 3"}, "a.py", "is a int, not a Game"),
        ({"d/notes.txt": ""}, "d", "holds no game"),
        ({"d/a.py": "game = 1", "d/b.py": "game = 2"}, "d", "several games: a.py, b.py"),
        ({"run.jsonl": ""}, "run.jsonl", "pocketsim replay"),
    ],
)
def test_what_is_not_a_game_says_why(tmp_path, files, name, message):
    for file, text in files.items():
        write(tmp_path / file, text)
    with pytest.raises(PocketsimError, match=message):
        Simulator(name)


@pytest.mark.parametrize("statement", ["import dice_{0} as dice", "from dice_{0} import roll as dice"])
def test_a_library_that_uses_random_when_imported_gives_each_launch_the_same_numbers(tmp_path, monkeypatch, statement):
    name = statement.split()[0]
    source = "import random, numpy\nFIRST = random.random(), numpy.random.rand()"
    write(tmp_path / "lib" / f"dice_{name}" / "__init__.py", source)
    write(tmp_path / "lib" / f"dice_{name}" / "roll.py", source)
    monkeypatch.syspath_prepend(tmp_path / "lib")
    imports = f"import random, numpy\n{statement.format(name)}\nrolls = random.random(), numpy.random.rand()"
    game = make(tmp_path / "game" / "game.py", imports)
    first, second = Simulator(game, seed=1).module, Simulator(game, seed=1).module
    for module in [module for module in sys.modules if module.startswith("dice_")]:
        del sys.modules[module]
    other_seed = Simulator(game, seed=2).module
    assert first.rolls == second.rolls != other_seed.rolls
    assert first.dice is not other_seed.dice and first.dice.FIRST == other_seed.dice.FIRST


def test_a_sibling_in_another_letter_case_is_not_imported_on_a_disk_that_ignores_case(tmp_path, monkeypatch):
    def is_file(path):
        return os.path.isdir(path.parent) and path.name.lower() in map(str.lower, os.listdir(path.parent))

    write(tmp_path / "Random.py", "raise SystemExit")
    game = make(tmp_path / "game.py", "import random")
    monkeypatch.setattr(type(game), "is_file", lambda path: is_file(path) and not os.path.isdir(path))
    assert Simulator(game).module.random is sys.modules["random"]


def test_import_module_finds_siblings_for_the_game_alone(tmp_path, monkeypatch):
    write(tmp_path / "lib" / "optional_user.py", "try:\n    import levels\nexcept ImportError:\n    levels = None")
    monkeypatch.syspath_prepend(tmp_path / "lib")
    write(tmp_path / "game" / "levels.py", "")
    imports = "import importlib, optional_user\nimport levels\nagain = importlib.import_module('levels')"
    module = Simulator(make(tmp_path / "game" / "game.py", imports)).module
    assert module.again is module.levels and module.importlib.reload is sys.modules["importlib"].reload
    assert sys.modules.pop("optional_user").levels is None and "levels" not in sys.modules


@pytest.mark.parametrize("name", ["mine/Game.PY", "mine"])
def test_the_extension_may_be_in_capitals(tmp_path, name):
    make(tmp_path / "mine" / "Game.PY")
    sim = Simulator(name)
    sim.step()
    assert Simulator.replay(sim.save_recording("run.jsonl")).layer_names == ["Play"]
