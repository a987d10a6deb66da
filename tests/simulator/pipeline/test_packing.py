import numpy as np
import pytest

from engine.assets.atlases.atlas import load_atlas
from engine.assets.images.masks import load_mask
from engine.assets.library import AssetLibrary
from engine.errors import AssetError, PocketsimError, PocketsimWarning
from simulator.device.profile import load_profile
from simulator.pipeline import pack, write_pvr
from simulator.pipeline.checking import check
from tests.engine.assets.samples import BLUE, CLEAR, FONT, RED, atlas, flat, hero, noise, put

pytestmark = pytest.mark.filterwarnings("error")

ART = {"ship": noise(20, 30), "boy/walk1": hero()[0], "boy/walk2": flat(7, 7, BLUE), "nothing": flat(9, 9, CLEAR)}


@pytest.fixture
def game(tmp_path):
    for name, pixels in ART.items():
        put(tmp_path / "assets" / f"{name}.png", pixels)
    return tmp_path


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def solid(frame):
    """The frame's part of its page's mask, at the frame's untrimmed size."""
    result = np.zeros(frame.pixels.shape[:2], bool)
    part = load_mask(frame.image)[frame.y :, frame.x :][: frame.height, : frame.width]
    result[frame.top : frame.top + frame.height, frame.left : frame.left + frame.width] = part
    return result


def test_the_game_gets_the_same_pictures_from_one_page(game):
    before = snapshot(game)
    assert pack(game).atlases == [game / "assets/packed/assets-1.json"]
    assert before.items() <= snapshot(game).items()
    library = AssetLibrary(game)
    for name, pixels in ART.items():
        frame = library.frame(name)
        assert (frame.name, frame.image.path) == (name, game / "assets/packed/assets-1.png")
        assert np.array_equal(frame.pixels, pixels)
    assert library.names("boy/*") == ["boy/walk1", "boy/walk2"]
    assert library.frame("ship.png").image is library.frame("ship").image


def test_frames_are_trimmed_and_extruded(game):
    frames = load_atlas(pack(game).atlases[0])
    assert (frames["boy/walk1.png"].width, frames["boy/walk1.png"].height) == (4 + 2, 3 + 2)
    blue = frames["boy/walk2.png"]
    around = blue.image.pixels[max(blue.y - 1, 0) : blue.y + 8, max(blue.x - 1, 0) : blue.x + 8]
    assert around.shape[0] * around.shape[1] > 49 and (around == BLUE).all()


@pytest.mark.parametrize("format", ["8888", "4444", "5551", "565", "pvrtc", "pvrtc2"])
def test_every_format_suits_the_device(game, format):
    pack(game, format=format)
    frame = AssetLibrary(game).frame("boy/walk2")
    assert format in frame.image.format
    assert np.abs(frame.pixels - np.array(BLUE)).max() < 20
    report = check(game, load_profile("iphone"))
    assert (len(report.textures), report.breaches, report.notes) == (1, [], [])


def test_compressed_pages_get_the_exact_mask_of_their_sources(game):
    pack(game, format="pvrtc")
    assert np.array_equal(solid(AssetLibrary(game).frame("ship")), ART["ship"][..., 3] >= 128)


def test_a_painted_mask_is_carried_over_even_beyond_the_drawing(game):
    painted = flat(10, 8, CLEAR)
    painted[7, 9] = 255
    put(game / "assets/boy/walk1.mask.png", painted)
    assert set(load_atlas(pack(game).atlases[0])) == {f"{name}.png" for name in ART}
    library = AssetLibrary(game)
    assert np.argwhere(solid(library.frame("boy/walk1"))).tolist() == [[7, 9]]
    assert np.array_equal(solid(library.frame("ship")), ART["ship"][..., 3] >= 128)


@pytest.mark.parametrize("edited", ["ship.png", "ship.mask.png"])
def test_stale_art_is_not_shown(game, edited):
    pack(game)
    put(game / "assets" / edited, flat(20, 30))
    with pytest.warns(PocketsimWarning, match=r"ship\.png .*has changed since it was packed.*pocketsim pack"):
        assert AssetLibrary(game).frame("ship").image.name == "ship.png"
    pack(game)
    assert AssetLibrary(game).frame("ship").image.name == "assets-1.png"


def test_packing_again_replaces_only_its_own_files(game):
    pack(game, format="pvrtc")
    first = snapshot(game)
    pack(game, format="pvrtc")
    assert snapshot(game) == first
    put(game / "assets/packed/notes.txt", "mine")
    (game / "assets/ship.png").unlink()
    before = snapshot(game)
    with pytest.raises(PocketsimError, match=r"only copy of ship\.png.*--force"):
        pack(game)
    assert snapshot(game) == before
    assert pack(game, force=True).notes == ["No longer packed: ship.png."]
    assert {path.name for path in (game / "assets/packed").iterdir()} == {"assets-1.json", "assets-1.png", "notes.txt"}


def test_it_overwrites_neither_a_strangers_file_nor_an_edited_mask(game):
    put(game / "out/assets-1.png", flat(1, 1))
    pack(game, format="pvrtc")
    put(game / "assets/packed/assets-1.mask.png", flat(64, 64))
    before = snapshot(game)
    with pytest.raises(PocketsimError, match=r"assets-1\.png is in the way"):
        pack(game, game / "out")
    with pytest.raises(PocketsimError, match=r"assets-1\.mask\.png has been edited"):
        pack(game)
    assert snapshot(game) == before
    pack(game, force=True)
    assert not (game / "assets/packed/assets-1.mask.png").exists()


def test_pages_work_without_their_sources(game, tmp_path_factory):
    other = tmp_path_factory.mktemp("other")
    pack(game / "assets", other / "assets")
    pack(game)
    for name in ART:
        (game / "assets" / f"{name}.png").unlink()
    for library in (AssetLibrary(game), AssetLibrary(other)):
        assert np.array_equal(library.frame("boy/walk1").pixels, ART["boy/walk1"])
        assert library.names("boy/walk*") == ["boy/walk1", "boy/walk2"]


def test_a_subfolder_keeps_its_own_format(game):
    pack(game / "assets/boy", format="4444")
    assert set(load_atlas(pack(game).atlases[0])) == {"ship.png", "nothing.png"}
    assert [AssetLibrary(game).frame(name).image.format for name in ("boy/walk1", "ship")] == ["rgba4444", "rgba8888"]


def test_fonts_atlases_and_sound_pvrs_are_left_alone(game):
    put(game / "assets/small.fnt", FONT)
    put(game / "assets/small page.png", flat(16, 16))
    put(game / "assets/sheet.png", flat(8, 8))
    atlas(game / "assets/frames.json", "sheet.png", dot=(0, 0, 1, 1))
    write_pvr(game / "assets/cave.pvr", flat(16, 16), "pvrtc")
    write_pvr(game / "assets/odd.pvr", flat(5, 5))
    assert set(load_atlas(pack(game).atlases[0])) == {"odd.pvr", *(f"{name}.png" for name in ART)}


def test_retina_art_has_pages_of_its_own(game):
    put(game / "assets/ship@2x.png", noise(40, 60))
    pack(game)
    assert AssetLibrary(game, 2).frame("ship").image.name == "ship@2x.png"
    pack(game, device="iphone-4")
    frames = [AssetLibrary(game, scale).frame("ship") for scale in (1, 2)]
    assert [(frame.image.name, frame.scale) for frame in frames] == [("assets-1.png", 1), ("assets-1@2x.png", 2)]
    assert np.array_equal(frames[1].pixels, noise(40, 60))


def test_fit_keeps_the_size_in_points(game):
    put(game / "assets/boss.png", flat(1201, 333))
    with pytest.raises(
        AssetError, match=r"boss\.png is 1201×333; the iPhone's maximum texture size is 1024×1024.*--fit"
    ):
        pack(game)
    assert not (game / "assets/packed").exists()
    pack(game, fit=True)
    boss = AssetLibrary(game).frame("boss")
    assert (boss.width, boss.source_width / boss.scale, boss.source_height / boss.scale) == (1024, 1201, 333)
    assert (boss.pixels == RED).all()
    assert check(game, load_profile("iphone")).breaches == []
    pack(game, device="iphone-3gs")
    assert AssetLibrary(game).frame("boss").width == 1201


def test_bad_input_writes_nothing(game):
    put(game / "assets/torn.png", b"\x89PNG\r\n")
    (game / "empty").mkdir()
    before = snapshot(game)
    for folder, message in (("", r"torn\.png is truncated"), ("empty", "no loose pictures"), ("gone", "not a folder")):
        with pytest.raises(AssetError, match=message):
            pack(game / folder)
    assert snapshot(game) == before
