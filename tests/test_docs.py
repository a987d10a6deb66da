"""Runs the code in the README and the manual, and checks their links and the list of names."""

import inspect
import re
import sys
import types
from pathlib import Path

import pytest

import engine
import simulator
from engine import Game, Layer
from simulator import Simulator
from tests.spies import write

ROOT = Path(__file__).parent.parent
# Members that the engine and the simulator need of each other, and that api.md does not promise.
INTERNAL = {
    "DivergenceError": "explain summary what", "Finding": "amount", "Frame": "cut parent part whole",
    "Image": "cached_source container density digest from_stored revision stored texels", "Music": "tween_limits",
    "Simulator": "from_session session", "Sound": "tween_limits", "Storage": "peek_changes take_changes",
    "StrokeRecognizer": "outlines", "TileLayer": "draw_view load_pictures", "Timer": "advance",
    "Script": "advance", "Tween": "advance",
}  # fmt: skip
PAGES = {page.name: page for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]}


def text_of(page):
    return PAGES[page].read_text(encoding="utf-8")


def python_blocks(page):
    return re.findall(r"^```python\n(.*?)^```", text_of(page), re.MULTILINE | re.DOTALL)


def exercise(game):
    with Simulator(game) as sim:
        sim.step(30)
        sim.tap(sim.viewport.center)
        sim.swipe(sim.viewport.at(0.3, 0.3), sim.viewport.at(0.7, 0.3))
        sim.pinch(sim.viewport.center)
        sim.rotate("landscape")
        sim.step(90)
        assert sim.running and sim.screenshot().shape[2] == 3


def run_tests(pytester, path):
    result = pytester.runpytest_inprocess(path, "-p", "no:cacheprovider", "--pocketsim-update-screenshots")
    assert result.ret == 0 and result.parseoutcomes()["passed"]


def run_script(block, path, monkeypatch):
    """Runs a block as a module of its own, and plays each layer and game in it that is not its `game`."""
    module = types.ModuleType("page")
    module.__file__ = str(path)
    monkeypatch.setitem(sys.modules, "page", module)
    exec(compile(block, path.name, "exec"), vars(module))
    for name, value in list(vars(module).items()):
        is_own_layer = isinstance(value, type) and issubclass(value, Layer) and value.__module__ == "page"
        if isinstance(value, Game) and name != "game":
            exercise(value)
        elif is_own_layer and len(inspect.signature(value.__init__).parameters) == 1:
            exercise(Game(Layer, value, assets=path.parent))


@pytest.mark.parametrize("page", [page for page in PAGES if python_blocks(page)])
def test_the_code_on_a_page_runs(page, pytester, monkeypatch):
    """Each block runs as it is pasted, with no names from another. One that starts with `# name.py` is that file.

    The folder starts empty, as a reader's does, and keeps the files of the page's earlier blocks.
    """
    for number, block in enumerate(python_blocks(page)):
        named = re.match(r"# (\S+\.py)\n", block)
        is_test = re.search(r"^def test_", block, re.MULTILINE)
        unnamed = f"test_pasted_{number}.py" if is_test else "pasted.py"
        path = write(pytester.path / (named[1] if named else unnamed), block)
        if is_test:
            run_tests(pytester, path)
            continue
        if re.search(r"^game = ", block, re.MULTILINE):
            exercise(path)
        if not named:
            run_script(block, path, monkeypatch)


def test_the_minimal_game_takes_at_most_15_lines():
    lines = [line for line in python_blocks("README.md")[0].splitlines()[1:] if line.strip()]
    assert lines[-1] == "game = Game(Play)" and len(lines) <= 15


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)", text_of(page)):
        path = PAGES[page].parent / target if target else PAGES[page]
        assert path.exists(), target
        if heading:
            headings = re.findall(r"^#+ (.+)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w-]", "", text.lower().replace(" ", "-")) for text in headings]


def test_the_readme_links_to_every_page():
    paths = [page.relative_to(ROOT).as_posix() for name, page in PAGES.items() if name != "README.md"]
    assert [path for path in paths if f"({path})" not in text_of("README.md")] == []


def public_classes():
    return [(name, getattr(package, name)) for package in (engine, simulator) for name in package.__all__]


def members_of(value):
    own = [base for base in getattr(value, "__mro__", ()) if base.__module__.startswith(("engine.", "simulator."))]
    return {member for base in own for member in vars(base) if not member.startswith("_")}


def test_the_api_page_has_every_public_name():
    documented = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]+)`", text_of("api.md")))))
    missing = {
        name: {name, *members_of(value)} - documented - {"exit_code", *INTERNAL.get(name, "").split()}
        for name, value in public_classes()
    }
    assert {name: members for name, members in missing.items() if members} == {}


def test_everything_public_has_a_docstring():
    things = [(name, value) for name, value in public_classes()]
    things += [(f"{name}.{member}", getattr(value, member)) for name, value in things for member in members_of(value)]
    describable = (types.FunctionType, types.MethodType, property, type)
    assert [name for name, value in things if isinstance(value, describable) and not inspect.getdoc(value)] == []
