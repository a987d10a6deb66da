"""The asset library, the loader, the pipeline and the export agree on which files are a game's."""

import pytest

from engine.assets.folders import RESULTS, SITE_MANIFEST, Folders, files_under
from engine.assets.library import AssetLibrary
from engine.assets.names import ASSET_SUFFIXES, has_suffix, is_code
from simulator.pipeline.inventory import Inventory
from simulator.session.loader import InstalledGame
from simulator.web.export.game_files import walk
from tests.spies import write
from tests.systems import symlink

OWN = {"assets/level.TXT", "assets/#1.txt", "assets/deep/er/words.txt"}
OTHERS = {
    "assets/.hidden.txt",
    "assets/.cache/a.txt",
    "assets/level.txt~",
    "assets/#level.txt#",
    "assets/THUMBS.DB",
    "assets/__MACOSX/level.txt",
    "assets/game.egg-info/a.txt",
    f"assets/{RESULTS}/a.txt",
    f"assets/site/{SITE_MANIFEST}",
    "assets/site/a.txt",
    "assets/env/pyvenv.cfg",
    "assets/env/lib/a.txt",
}
LISTERS = {
    "library": lambda folder: Folders(folder).scan().values(),
    "loader": lambda folder: [folder / name for name in InstalledGame(folder / "game.py").fingerprints([])],
    "pipeline": lambda folder: Inventory(AssetLibrary(folder)).files.values(),
    "export": walk,
}


@pytest.mark.parametrize("lister", LISTERS.values(), ids=LISTERS)
def test_each_tool_lists_the_games_own_files_and_no_others(tmp_path, lister):
    for name in ("game.py", *OWN, *OTHERS):
        write(tmp_path / name, "")
    assert {path.relative_to(tmp_path).as_posix() for path in lister(tmp_path)} - {"game.py"} == OWN


def test_a_circle_of_links_ends_and_only_the_export_follows_every_link(tmp_path):
    write(tmp_path / "art" / "a.txt", "")
    symlink(tmp_path / "art" / "up", tmp_path)
    symlink(tmp_path / "same", tmp_path / "art")
    assert files_under(tmp_path) == [tmp_path / "art" / "a.txt"]
    assert list(walk(tmp_path)) == [tmp_path / "art" / "a.txt", tmp_path / "same" / "a.txt"]


def test_suffixes_are_known_in_any_letter_case():
    assert all(has_suffix(name, ASSET_SUFFIXES) for name in ("a.FLAC", "a.Tmx.GZ", "a.PEX", "a.Yml", "a.TSX"))
    assert is_code("Game.PYW")
    assert not is_code("game.pyc")
