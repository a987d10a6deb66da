"""Which files go into a site."""

import os

import pytest

from simulator.web.errors import ExportError
from simulator.web.export import game_files
from simulator.web.export.game_files import FileChooser
from tests.spies import write, write_picture
from tests.systems import symlink

RECORDING = '{"format":"pocketsim-recording","version":1}'
KEY = "-----BEGIN " + "PRIVATE KEY-----"
MAP = """<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
    <tileset firstgid="1" source="{}"/><layer name="Ground"><data encoding="csv">1</data></layer></map>"""
TILESET = '<tileset name="cave" tilewidth="8" tileheight="8"><image source="{}"/></tileset>'
ATLAS = '{"frames": {"a.png": {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}}}, "meta": {"image": "pages/sheet.png"}}'


def select(folder, files, assets=None, include=()):
    for name, text in files.items():
        if name.endswith(".png") and not text:
            write_picture(folder / name)
        else:
            write(folder / name, text)
    return FileChooser(folder / "game.py", include).choose(assets)


def named(folder, paths):
    return {path.relative_to(folder.parent).as_posix().removeprefix(f"{folder.name}/") for path in paths}


def chosen(folder, files, assets=None, include=()):
    return named(folder, select(folder, files, assets, include).files)


def test_only_code_and_assets_are_packed(tmp_path):
    wanted = {
        "game.py": "open(f'levels/{1}.txt'); words = 'words.csv'",
        "levels/1.txt": "",
        "words.csv": "",
        "ship@2x.png": "",
        "sheet.json": ATLAS,
        "pages/sheet.png": "",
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
        "level.tmx": MAP.format("sets/cave.tsx"),
        "sets/cave.tsx": TILESET.format("../pictures/rock.png"),
        "pictures/rock.png": "",
        "pictures/rock@2x.png": "",
        "packed/sheet.json": ATLAS,
        "packed/pages/sheet.png": "",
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
        chosen(tmp_path, {"game.py": "", "big.png": "1234567890" * 3, "small.png": "1"})


@pytest.mark.parametrize(
    ("word", "name"),
    [("server", "server.json"), ("data", "data/users.db"), ("Makefile", "Makefile"), ("me", "me/a.png")],
)
def test_a_string_that_matches_a_stem_or_a_folder_publishes_nothing_and_is_reported(tmp_path, word, name):
    selection = select(tmp_path, {"game.py": f"storage[{word!r}] = 1", name: "text"})
    assert named(tmp_path, selection.files) == {"game.py"}
    lines = game_files.describe_left_out(selection.left_out, tmp_path)
    assert name in lines[1] and lines[-1].endswith(f"--include {os.path.normpath(name)}")


@pytest.mark.parametrize(
    "code",
    [
        "HERE / 'levels' / f'{n}.csv'",
        "os.path.join(HERE, 'levels', name + '.csv')",
        "(HERE / 'levels').glob('*.csv')",
        "'levels/%02d.csv' % n",
        "LEVELS = HERE / 'levels'; LEVELS / '01.csv'",
    ],
)
def test_a_path_that_the_code_puts_together_is_packed(tmp_path, code):
    files = {"game.py": code, "levels/01.csv": "", "levels/notes.md": "", "sales/01.csv": ""}
    assert chosen(tmp_path, files) == {"game.py", "levels/01.csv"}


def test_a_credential_is_packed_only_by_its_own_name(tmp_path):
    private = {"server.pem": "", ".env": "", "assets/notes.txt": KEY, "assets/ship.png": KEY, "assets/a.p12": ""}
    files = {"game.py": "open('server.pem'); open('.env')"} | private
    selection = select(tmp_path, files)
    assert named(tmp_path, selection.files) == {"game.py"} and named(tmp_path, selection.left_out) == set(private)
    assert chosen(tmp_path, files, include=["*", "assets"]) == {"game.py"}
    assert chosen(tmp_path, files, include=["server.pem"]) == {"game.py", "server.pem"}


def test_what_git_ignores_needs_include_unless_it_is_art_or_sound(tmp_path):
    art = {"assets/ship.png": "", "assets/pop.wav": "", "assets/sheet.json": ATLAS, "assets/pages/sheet.png": ""}
    files = {
        "game.py": "try:\n    import local\nexcept ImportError:\n    pass",
        "../.gitignore": "assets/\nlocal.py",
        "local.py": "import helper",
        "helper.py": "",
        "assets/users.csv": "",
    }
    folder = tmp_path / "game"
    assert chosen(folder, files | art) == {"game.py", *art}
    more = {"local.py", "helper.py", "assets/users.csv"}
    assert chosen(folder, {}, include=["local.py", "assets/*.csv"]) == {"game.py", *art, *more}
    with pytest.raises(ExportError, match=r"(?s)local.py: ignored by git.*--include local.py"):
        chosen(folder, {"game.py": "import local"})


def test_a_link_brings_art_from_outside_but_no_data(tmp_path):
    write_picture(tmp_path / "outside" / "ship.png")
    diary = write(tmp_path / "outside" / "diary.txt", "")
    hidden = write(tmp_path / "game" / ".git" / "config", "")
    (tmp_path / "game" / "assets").mkdir()
    for name, target in {"shared": diary.parent, "a.txt": diary, "b.png": diary, "c.txt": hidden}.items():
        symlink(tmp_path / "game" / "assets" / name, target)
    assert chosen(tmp_path / "game", {"game.py": ""}) == {"game.py", "assets/shared/ship.png"}


def test_a_parent_as_the_assets_folder_gives_its_art_and_not_the_project(tmp_path):
    files = {"game.py": "", "../ship.png": "", "../assets/words.txt": "", "../plans.txt": "", "../server/users.db": ""}
    assert chosen(tmp_path / "src", files, tmp_path) == {"game.py", "ship.png", "assets/words.txt"}


def test_a_map_brings_its_files_from_outside_unless_it_names_them_by_a_full_path(tmp_path):
    files = {
        "game.py": "",
        "assets/level.tmx": MAP.format("../../shared/cave.tsx"),
        "../shared/cave.tsx": TILESET.format("rock.png"),
        "../shared/rock.png": "",
        "../shared/other.png": "",
    }
    assert chosen(tmp_path / "game", files) == {"game.py", "assets/level.tmx", "shared/cave.tsx", "shared/rock.png"}
    with pytest.raises(ExportError, match="by its full path"):
        chosen(tmp_path / "game", {"assets/level.tmx": MAP.format((tmp_path / "shared/cave.tsx").as_posix())})


@pytest.mark.parametrize(
    "code", ["open(name)", "open(file=name)", "(HERE / name).read_text()", "path.open('rb')", "np.load(name)"]
)
def test_files_that_a_computed_name_may_mean_are_listed(tmp_path, code):
    selection = select(tmp_path, {"game.py": code, "story/ending.txt": "The end", "test_game.py": ""})
    assert named(tmp_path, selection.files) == {"game.py"}
    assert named(tmp_path, selection.left_out) == {"story/ending.txt"}
    assert "story/ending.txt: the game opens files by" in game_files.describe_left_out(selection.left_out, tmp_path)[1]


@pytest.mark.parametrize("code", ["json.load(open('a.json'))", "(HERE / 'a.json').read_text('utf-8')", "x = 1"])
def test_nothing_is_listed_if_every_name_is_spelled_out(tmp_path, code):
    assert not select(tmp_path, {"game.py": code, "a.json": "{}", "story/ending.txt": "The end"}).left_out


FONT = """info face="Score" size=8
common lineHeight=8 base=8 scaleW=8 scaleH=8 pages=1
page id=0 file="page.png"
chars count=1
char id=65 x=0 y=0 width=4 height=4 xoffset=0 yoffset=0 xadvance=4 page=0
"""
EMITTER = """<particleEmitterConfig><texture name="page.png"/><maxParticles value="10"/>
    <particleLifeSpan value="1"/></particleEmitterConfig>"""


NEED_A_PICTURE = [("score.fnt", FONT), ("fire.pex", EMITTER)]


@pytest.mark.parametrize(("name", "text"), NEED_A_PICTURE)
def test_a_font_or_an_emitter_outside_the_folder_is_packed_with_its_picture(tmp_path, name, text):
    files = {"game.py": f"load('../art/{name}')", f"../art/{name}": text, "../art/page.png": "", "../art/other.png": ""}
    assert chosen(tmp_path / "game", files) == {"game.py", f"art/{name}", "art/page.png"}


@pytest.mark.parametrize(("name", "text"), NEED_A_PICTURE)
def test_a_font_or_an_emitter_whose_picture_the_engine_cannot_reach_is_reported(tmp_path, name, text):
    files = {"game.py": "", f"assets/{name}": text.replace("page.png", "../../art/page.png"), "../art/page.png": ""}
    (problem,) = select(tmp_path / "game", files).problems
    assert "page.png" in problem
    assert f"The game will fail if it uses {name}" in problem
