"""Which files go into a site."""

import pytest

from simulator.web import game_files
from simulator.web.errors import ExportError
from simulator.web.sources import Sources
from tests.spies import write
from tests.systems import symlink

RECORDING = '{"format":"pocketsim-recording","version":1}'


def chosen(folder, files, assets=None, include=()):
    for name, text in files.items():
        write(folder / name, text)
    paths = game_files.choose_files(folder, assets, Sources(folder / "game.py"), include)
    return {path.relative_to(folder.parent).as_posix().removeprefix(f"{folder.name}/") for path in paths}


def test_only_code_and_assets_are_packed(tmp_path):
    wanted = {
        "game.py": "open(f'levels/{1}.txt'); words = 'words.csv'",
        "levels/1.txt": "",
        "words.csv": "",
        "ship@2x.png": "",
        "sheet.json": '{"frames": {}}',
        "assets/dialogue/intro.txt": "",
        "assets/tests/exam.png": "",
    }
    unwanted = [
        ".env", ".git/config", "assets/.DS_Store", "assets/Thumbs.db", "README.md", "secrets.json", "notes.txt",
        "test_game.py", "conftest.py", "tests/levels/2.txt", "screenshot.png", "docs/cover.png", "deploy.py",
        "env/pyvenv.cfg", "env/levels/3.txt", "pocketsim-results/levels/4.txt", "__pycache__/game.pyc",
        "site/pocketsim-site.json", "site/levels/5.txt", "assets/ship.png~", "node_modules/levels/6.txt",
    ]  # fmt: skip
    recordings = dict.fromkeys(["play.jsonl", "assets/best.jsonl", "levels/run.txt"], RECORDING)
    assert chosen(tmp_path, wanted | dict.fromkeys(unwanted, "{}") | recordings) == set(wanted)


def test_art_in_other_folders_is_packed_only_if_something_refers_to_it(tmp_path):
    wanted = {
        "game.py": "Sprite(f'ships/{kind}')",
        "ships/red.png": "",
        "level.tmx": '<tileset source="sets/cave.tsx"/>',
        "sets/cave.tsx": '<image source="../pictures/rock.png"/>',
        "pictures/rock.png": "",
        "pictures/rock@2x.png": "",
        "packed/sheet.json": '{"frames": {}}',
        "packed/sheet.pvr.gz": "",
    }
    assert chosen(tmp_path, wanted | {"pictures/holiday.jpg": "", "music/album.mp3": ""}) == set(wanted)


def test_an_assets_folder_elsewhere_is_packed(tmp_path):
    files = {"game.py": "", "../art/ship.png": "", "../art/.secret": "", "../other.png": ""}
    (tmp_path / "code").mkdir()
    assert chosen(tmp_path / "code", files, tmp_path / "art") == {"game.py", "art/ship.png"}


def test_links_that_lead_in_a_circle_end(tmp_path):
    write(tmp_path / "assets" / "ship.png", "")
    symlink(tmp_path / "assets" / "again", tmp_path / "assets")
    assert chosen(tmp_path, {"game.py": ""}) == {"game.py", "assets/ship.png"}


def test_include_adds_files_and_refuses_a_pattern_that_matches_none(tmp_path):
    files = {"game.py": "", "data/a.bin": "", "more/deep/b.bin": "", "more/.hidden": "", "c.bin": ""}
    assert chosen(tmp_path, files, include=["data/*.bin", "more"]) == {"game.py", "data/a.bin", "more/deep/b.bin"}
    for pattern, complaint in (("*.dat", "matches no file"), (str(tmp_path), "inside the game's folder")):
        with pytest.raises(ExportError, match=complaint):
            chosen(tmp_path, files, include=[pattern])


@pytest.mark.parametrize(("limit", "complaint"), [("MAX_FILES", "folder of its own"), ("MAX_BYTES", "big.png")])
def test_a_game_past_a_limit_is_refused(tmp_path, monkeypatch, limit, complaint):
    monkeypatch.setattr(game_files, limit, 2)
    with pytest.raises(ExportError, match=complaint):
        chosen(tmp_path, {"game.py": "", "big.png": "123456", "small.png": "1"})
