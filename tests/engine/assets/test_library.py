import os
import unicodedata
from pathlib import Path

import pytest

from engine.assets.library import AssetLibrary
from engine.errors import AssetError, UsageError
from tests.engine.assets.samples import FONT, atlas, flat, put, pvr2
from tests.systems import symlink


@pytest.fixture
def game(tmp_path):
    for name in ("assets/ship.png", "assets/Backgrounds/Paused.PNG", "beside.png", "assets/sheets/hero.png"):
        put(tmp_path / name, flat(8, 8))
    atlas(tmp_path / "assets/sheets/hero.json", "hero.png", hero10=(0, 0, 2, 2), hero2=(2, 0, 3, 3))
    return tmp_path


def test_names_with_or_without_extension_share_one_image(game):
    library = AssetLibrary(game)
    ship = library.frame("ship")
    assert library.frame("ship") is ship
    assert library.frame("ship.png").image is library.frame("assets/ship").image is ship.image
    assert library.frame("ship.png").name == "ship"
    assert library.frame(Path("Backgrounds/Paused")).name == "Backgrounds/Paused"
    assert library.frame("beside").image is not ship.image  # though their content is the same
    assert library.used == {game / "assets/ship.png", game / "assets/Backgrounds/Paused.PNG", game / "beside.png"}


@pytest.mark.parametrize("name", ["hero2", "hero2.png", "hero/hero2", "sheets/hero/hero2", "sheets/hero2"])
def test_atlas_frames(game, name):
    library = AssetLibrary(game)
    frame = library.frame(name)
    assert (frame.name, frame.x, frame.width) == (name.removesuffix(".png"), 2, 3)
    assert frame.image is library.frame("hero10").image is library.frame("sheets/hero").image
    assert library.used == {game / "assets/sheets/hero.json", game / "assets/sheets/hero.png"}


def test_a_name_in_two_atlases_must_say_which(game):
    atlas(game / "assets/rival.json", "ship.png", hero2=(0, 0, 1, 1))
    with pytest.raises(AssetError, match=r"Both .*rival\.json and .*hero\.json .*'rival/hero2'"):
        AssetLibrary(game).frame("hero2")
    assert AssetLibrary(game).frame("rival/hero2").width == 1


def test_other_and_broken_files_do_not_get_in_the_way(game):
    put(game / "assets/level.json", '{"frames": [1, 2, 3]}')
    put(game / "assets/notes.xml", "<a>")
    put(game / "assets/Info.plist", b"\xff\xfe\0")
    put(game / "assets/torn.json", '{"frames": {"boss.png": ')
    atlas(game / "assets/orphan.json", "gone.png", lost=(0, 0, 1, 1))
    library = AssetLibrary(game)
    assert library.frame("hero2").width == 3
    assert library.names("hero?") == ["hero2"]
    with pytest.raises(AssetError, match=r"no image 'boss'.*\n.*skipped: .*torn\.json is damaged") as error:
        library.frame("boss")
    assert "notes.xml" not in str(error.value)
    with pytest.raises(AssetError, match=r"needs the picture gone\.png"):
        library.frame("lost")


def test_retina_art(game):
    put(game / "assets/ship@2x.png", flat(16, 16))
    put(game / "assets/sharp@2x.png", flat(16, 16))
    put(game / "assets/sheets/hero@2x.png", flat(16, 16))
    atlas(game / "assets/sheets/hero@2x.json", "hero@2x.png", hero2=(4, 0, 6, 6))

    def facts(scale):
        frames = map(AssetLibrary(game, scale).frame, ("ship", "hero/hero2", "beside"))
        return [(frame.name, frame.width, frame.scale) for frame in frames]

    assert facts(1) == [("ship", 8, 1), ("hero/hero2", 3, 1), ("beside", 8, 1)]
    assert facts(2) == [("ship", 16, 2), ("hero/hero2", 6, 2), ("beside", 8, 1)]
    assert (AssetLibrary(game).names("sh*"), AssetLibrary(game, 2).names("sh*")) == (["ship"], ["sharp", "ship"])
    with pytest.raises(AssetError, match="only @2x art for 'sharp'"):
        AssetLibrary(game).frame("sharp")


def test_a_pvr_wins_over_the_png_that_it_was_made_from(game):
    put(game / "assets/ship.pvr", pvr2(1, 1, 0x12, bytes([64, 0, 0, 128])))
    library = AssetLibrary(game)
    assert (library.frame("ship").image.container, library.frame("ship.png").image.container) == ("pvr", "png")
    assert (library.frame("ship").pixels[0, 0, 0], library.frame("ship", True).pixels[0, 0, 0]) == (64, 128)


def test_names_are_in_natural_order_and_leave_out_masks_and_sheets(game):
    for name in ("walk10.png", "walk9.jpg", "walk9.mask.png", "walk1.png", "walk1.pvr", "walk2.txt", "walks/3.png"):
        put(game / "assets/boy" / name, flat(1, 1))
    library = AssetLibrary(game)
    assert library.names("boy/walk*") == library.names("b*/walk*.png") == ["boy/walk1", "boy/walk9", "boy/walk10"]
    assert library.names("hero*") == ["hero2", "hero10"]
    assert library.names("sheets/*") == ["sheets/hero2", "sheets/hero10"]
    assert library.names("Boy/*") == []


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Ship", r"the file ship\.png.*case-sensitive.*write 'ship'"),
        ("backgrounds/paused", r"Backgrounds/Paused\.PNG.*write 'Backgrounds/Paused'"),
        ("Hero2", r"the frame hero2\.png of hero\.json.*write 'hero2'"),
        ("shpi", r"no image 'shpi' .* in .*assets or .*Did you mean 'ship'"),
        ("Paused", "Did you mean 'Backgrounds/Paused'"),
        ("xyzzy", r"There is xyzzy\.txt"),
        ("ship.mask", "collision mask"),
        ("../ship", "leads out of the game's folder"),
        ("/ship", "leads out of the game's folder"),
        ("Backgrounds\\Paused", "Write 'Backgrounds/Paused'"),
        ("", "empty"),
        ("a\0b", "no image"),
    ],
)
def test_wrong_names(game, name, message):
    put(game / "assets/ship.mask.png", flat(8, 8))
    put(game / "assets/xyzzy.txt", b"GIF89a")
    with pytest.raises(AssetError, match=message):
        AssetLibrary(game).frame(name)


@pytest.mark.parametrize("name", [None, 3, ["ship"]])
def test_a_name_is_a_string(game, name):
    with pytest.raises(UsageError, match="must be a string"):
        AssetLibrary(game).frame(name)


@pytest.mark.parametrize(("stored", "asked"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_accents_match_however_they_are_composed(game, stored, asked):
    put(game / unicodedata.normalize(stored, "été/café.png"), flat(5, 5))
    assert AssetLibrary(game).frame(unicodedata.normalize(asked, "été/café")).width == 5


def test_a_frame_wins_over_the_sheet_of_its_name(game):
    atlas(game / "assets/ship.json", "ship.png", ship=(0, 0, 3, 3))
    assert [AssetLibrary(game).frame(name).width for name in ("ship", "ship.png")] == [3, 8]


def test_a_file_made_while_the_game_runs_is_found(game):
    library = AssetLibrary(game)
    library.frame("hero2")
    put(game / "assets/late.png", flat(3, 3))
    assert library.frame("late").width == 3
    assert put(game / "late.wav", b"") == library.file("late", (".wav",), "sound")


def test_fonts(game):
    for name in ("small.fnt", "small@2x.fnt"):
        put(game / "assets" / name, FONT)
    put(game / "assets/small page.png", flat(16, 16))
    put(game / "assets/small page@2x.png", flat(32, 32))
    put(game / "Title.ttf", b"")
    library, retina = AssetLibrary(game), AssetLibrary(game, 2).font("small")
    assert library.font("small") is library.font("small")
    assert library.font("small").pages[0] is library.frame("small page").image
    assert (library.font("small").scale, retina.scale, retina.pages[0].width) == (1, 2, 32)
    assert (library.font("Title"), library.font("absent")) == (game / "Title.ttf", None)
    with pytest.raises(AssetError, match="write 'Title'"):
        library.font("title")


def test_other_files(game):
    path, library = put(game / "assets/pop.wav", b""), AssetLibrary(game)
    assert library.file("pop", (".caf", ".wav"), "sound") == library.file("pop.wav", (".wav",), "sound") == path
    assert library.used == {path}
    with pytest.raises(AssetError, match=r"no sound 'pip' \(\.wav\).*Did you mean 'pop'"):
        library.file("pip", (".wav",), "sound")


def test_a_search_keeps_out_of_large_trees(tmp_path, monkeypatch):
    for name in (".git/x", "env/pyvenv.cfg", "env/lib/x", "node_modules/a/x", "a/b/c/d/x"):
        put(tmp_path / name, b"")
    put(tmp_path / "a/b/c/d/far.png", flat(2, 2))
    atlas(tmp_path / "a/b/c/d/far.json", "far.png", dot=(0, 0, 1, 1))
    symlink(tmp_path / "a/loop", tmp_path)
    listed, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: listed.append(path) or scandir(path))
    library = AssetLibrary(tmp_path)
    assert listed == []
    with pytest.raises(AssetError):
        library.frame("dot")
    assert {path.relative_to(tmp_path).as_posix() for path in listed} == {".", "a", "a/b", "env"}
    assert library.frame("a/b/c/d/far/dot").width == 1
