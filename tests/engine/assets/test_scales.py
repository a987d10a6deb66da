import numpy as np
import pytest

from engine import Animation, Mesh, NineSlice, Sprite, SpriteBatch, TileMap, load_sheet
from engine.assets.library import AssetLibrary
from engine.errors import AssetError
from tests.engine.assets.samples import FONT, atlas, flat, put
from tests.spies import play, spy, write_picture

SCALES = {"": 1, "-hd": 2, "@2x": 2, "@3x": 3}


def provide(folder, marks):
    for mark in marks:
        side = 4 * SCALES[mark]
        for name in ("coin1", "sheet", "small page"):
            put(folder / f"{name}{mark}.png", flat(4 * side, 4 * side))
        atlas(folder / f"sheet{mark}.json", "sheet.png", gem=(0, 0, side, side))
        put(folder / f"small{mark}.fnt", FONT)


@pytest.mark.parametrize(
    ("scale", "sized", "marks", "best"),
    [
        (1, False, SCALES, ""),
        (2, False, SCALES, "@2x"),
        (2, False, ["", "-hd", "@3x"], "-hd"),
        (2, False, ["", "@3x"], ""),
        (3, False, SCALES, "@3x"),
        (3, False, ["", "-hd"], "-hd"),
        (2, True, ["", "@3x"], "@3x"),
        (0.5, True, SCALES, ""),
        (1, True, ["@2x", "@3x"], "@2x"),
        (1.2, True, SCALES, "@2x"),
        (2.34, True, SCALES, "@3x"),
        (4.8, True, ["", "@2x"], "@2x"),
    ],
)
def test_the_best_art_for_a_scale(tmp_path, scale, sized, marks, best):
    provide(tmp_path, marks)
    library = AssetLibrary(tmp_path, scale, sized=sized)
    coin, gem, font = library.frame("coin1"), library.frame("gem"), library.font("small")
    images = coin.image, gem.image, font.pages[0]
    assert [image.name for image in images] == [f"{name}{best}.png" for name in ("coin1", "sheet", "small page")]
    assert coin.scale == gem.scale == font.scale == SCALES[best]
    assert library.frame("sheet/gem").image is gem.image and library.names("coin*") == ["coin1"]


def test_without_a_design_size_hd_and_3x_can_still_be_part_of_a_name(tmp_path):
    provide(tmp_path, ["-hd"])
    for scale in (1, 2):
        library = AssetLibrary(tmp_path, scale)
        found = library.frame("coin1-hd"), library.frame("gem"), library.frame("sheet-hd/gem"), library.font("small-hd")
        assert [each.scale for each in found] == [1] * 4
    assert AssetLibrary(tmp_path, 1, sized=True).frame("gem").scale == 2
    with pytest.raises(AssetError, match="only -hd art for 'coin1'"):
        AssetLibrary(tmp_path).frame("coin1")


def test_a_frames_base_is_what_a_screen_of_scale_1_would_use(tmp_path):
    provide(tmp_path, ["", "@3x"])
    library = AssetLibrary(tmp_path, 3, sized=True)
    base = library.base_frame(library.frame("coin1").part(4, 8, 4, 4, "part"))
    assert (base.image.name, base.x, base.y, base.width, base.scale) == ("coin1.png", 4, 8, 4, 1)
    assert library.base_frame(base) is base


@pytest.mark.parametrize(
    "make",
    [
        lambda: Sprite("coin", 8, 8),
        lambda: Sprite(load_sheet("coin", (8, 8))[0], 4, 4),
        lambda: Animation(["coin", "coin"], 8, 8),
        lambda: SpriteBatch("coin", 1),
        lambda: NineSlice("coin", (0, 0, 30, 30), 2),
        lambda: TileMap("#", {"#": "coin"}),
        lambda: Mesh("coin", [(0, 0), (30, 0), (0, 30)], [(0, 1, 2)], uvs=[(0, 0), (1, 0), (0, 1)]),
    ],
)
def test_what_exists_already_gets_other_art_after_a_resize(tmp_path, make):
    write_picture(tmp_path / "coin.png", (16, 16), "red")
    write_picture(tmp_path / "coin@3x.png", (48, 48), "lime")
    layer = spy(
        add=lambda layer, _: setattr(layer, "thing", make()), render=lambda layer, canvas: canvas.draw(layer.thing)
    )
    sim = play(layer, assets=tmp_path, size=(320, 480))
    for scale, color in [(1, (255, 0, 0)), (3, (0, 255, 0)), (1, (255, 0, 0))]:
        sim.resize(320, 480, scale=scale)
        sim.step()
        assert tuple(np.array(sim.screenshot())[5, 5]) == color
