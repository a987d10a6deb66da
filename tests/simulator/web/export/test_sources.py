"""Following a game's imports, and naming those that cannot run in a browser."""

import pytest

from simulator.web.errors import ExportError
from simulator.web.export.sources import Sources
from tests.spies import write

PACKAGES = {"engine", "simulator", "numpy"}


def sources_of(folder, files, main="game.py"):
    for name, text in files.items():
        write(folder / name, text)
    return Sources(folder / main)


def found(sources):
    return sorted(path.relative_to(sources.root).as_posix() for path in sources.files)


def test_only_imported_files_are_found(tmp_path):
    files = {
        "game.py": "import hud\nfrom levels import first\nfrom rooms.cave import Cave\nimport math",
        "hud.py": "def later():\n    import score",
        "score.py": "import hud",
        "levels/__init__.py": "from . import shared",
        "levels/first.py": "from .parts.wall import Wall",
        "levels/parts/wall.py": "",
        "levels/shared.py": "",
        "rooms/cave.py": "",
        "deploy.py": "import paramiko",
    }
    sources = sources_of(tmp_path, files)
    assert found(sources) == sorted(set(files) - {"deploy.py"})
    sources.check_imports(PACKAGES)


def test_a_game_in_a_package_brings_its_package(tmp_path):
    files = {"studio/__init__.py": "", "studio/art.py": "", "studio/ball/__init__.py": "", "studio/rules.py": ""}
    files["studio/ball/game.py"] = "from .. import art\nimport studio.rules"
    assert found(sources_of(tmp_path, files, "studio/ball/game.py")) == sorted(files)


@pytest.mark.parametrize("name", ["'level' + '1'", "f'level{n}'", "'level%d' % n", "'level{}'.format(n)", "'level1'"])
def test_a_game_that_imports_by_name_brings_only_the_modules_that_fit_the_name(tmp_path, name):
    files = {
        "game.py": f"import importlib\nimportlib.import_module({name})\nimportlib.import_module(other)",
        "level1.py": "import PIL",
    }
    sources = sources_of(tmp_path, files | {"deploy.py": ""})
    assert found(sources) == sorted(files)
    sources.check_imports(PACKAGES)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("from PIL import Image", "PIL: it has no build for the browser"),
        ("import tkinter.ttk", "tkinter: "),
        ("from urllib import request", "urllib.request: a browser has no sockets"),
        ("import threading", "threading: "),
        ("import attrs", "attrs: it is not in the site. .* --package"),
        ("from simulator.window import app", "simulator.window: "),
    ],
)
def test_an_import_that_cannot_run_is_named_with_its_line(tmp_path, line, complaint):
    sources = sources_of(tmp_path, {"game.py": "import hud", "hud.py": f"import numpy\ndef later():\n    {line}"})
    with pytest.raises(ExportError, match=rf"hud\.py, line 3: {complaint}"):
        sources.check_imports(PACKAGES)


@pytest.mark.parametrize(
    "source",
    [
        "try:\n    import PIL\nexcept ImportError:\n    PIL = None",
        "import contextlib\nwith contextlib.suppress(ImportError):\n    import PIL",
        'if __name__ == "__main__":\n    import PIL',
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import PIL",
        "import sys\nif sys.platform != 'emscripten':\n    import PIL",
        "from urllib import parse\nimport numpy.random\nimport simulator\nfrom simulator import run",
    ],
)
def test_a_guarded_or_harmless_import_passes(tmp_path, source):
    sources = sources_of(tmp_path, {"game.py": source + "\nimport soundfile"})
    with pytest.raises(ExportError) as raised:
        sources.check_imports(PACKAGES)
    assert [line.split(": ")[1] for line in str(raised.value).splitlines()[1:-1]] == ["soundfile"]


def test_a_syntax_error_names_its_file(tmp_path):
    with pytest.raises(SyntaxError) as raised:
        sources_of(tmp_path, {"game.py": "import hud", "hud.py": "def ("})
    assert raised.value.filename == str(tmp_path / "hud.py")
