"""Outlines, shadows and `reveal`."""

import numpy as np
import pytest

from engine import Game, InvalidValueError
from simulator import DivergenceError, Simulator
from tests.engine.text.conftest import text_of, where, write_font
from tests.spies import drawing, spy, write

RED = (255, 0, 0)
WHITE = (255, 255, 255)


@pytest.fixture
def bar(tmp_path):
    """The options that draw "a" as a bar from (20, 30) to (50, 100)."""
    write_font(tmp_path / "bar.ttf", "a")
    return {"x": 20, "y": 20, "font": "bar", "size": 100, "assets": tmp_path}


@pytest.mark.parametrize(("device", "scale"), [("iphone", 1), ("iphone-4", 2)])
def test_an_outline_is_as_thick_as_asked_and_has_no_blur(bar, device, scale):
    pixels = text_of("a", outline=4, outline_color="red", device=device, **bar).screenshot()
    assert where(pixels, RED) == tuple(scale * edge for edge in (16, 26, 54, 104))
    assert where(pixels, WHITE) == tuple(scale * edge for edge in (20, 30, 50, 100))
    assert {tuple(pixel) for pixel in pixels[60 * scale].tolist()} == {(0, 0, 0), RED, WHITE}
    assert not pixels[26 * scale, 16 * scale].any()  # the corner is round


def test_an_outline_stays_sharp_when_magnified():
    def magnified(canvas):
        with canvas.transform(scale=4):
            canvas.text("Go", 2, 2, size=10, outline=1, outline_color="red", shadow=(1, 1, "blue"))

    large = text_of("Go", 8, 8, size=40, outline=4, outline_color="red", shadow=(4, 4, "blue"))
    assert np.array_equal(drawing(magnified).screenshot(), large.screenshot())


def test_no_letter_lies_under_its_neighbours_outline(bar):
    assert text_of("aa", outline=30, outline_color="red", **bar).screenshot()[60, 49].tolist() == [255] * 3


def test_an_outline_does_not_show_through_translucent_letters(bar):
    pixels = text_of("a", outline=4, outline_color="red", color="blue", alpha=0.5, **bar).screenshot()
    assert (pixels[60, 18].tolist(), pixels[60, 30].tolist()) == ([128, 0, 0], [0, 0, 128])


def test_a_shadow_is_cast_by_the_letters_and_their_outline(bar):
    assert where(text_of("a", shadow=(5, 7, "red"), **bar).screenshot(), RED) == (25, 37, 55, 107)
    assert where(text_of("a", shadow=[5, 7, RED], outline=2, **bar).screenshot(), RED)[2:] == (57, 109)


def test_a_bitmap_font_has_an_outline(fonts):
    sim = text_of("a", 20, 20, font="blocks", size=16, smooth=False, outline=2, outline_color="red", assets=fonts)
    assert where(sim.screenshot(), RED) == (18, 18, 38, 38)


def test_a_decorated_text_is_one_item_of_its_own_colour_and_place():
    (plain,) = text_of("Go", 20, 20, color="gold").find_all("Go")
    sim = text_of("Go", 20, 20, color="gold", outline=2, shadow=(0, 3))
    (item,) = sim.find_all("Go")
    assert (sim.texts, item.color) == (["Go"], plain.color)
    assert item.rect == plain.rect.inset(-2, -3.5).moved(0, 1.5)


@pytest.mark.parametrize(
    "options",
    [
        {"outline": -1},
        {"outline": "black"},
        {"outline": 1e9},
        {"outline": float("nan")},
        {"shadow": "black"},
        {"shadow": (1,)},
        {"shadow": (1, float("inf"))},
        {"reveal": "3"},
        {"reveal": float("nan")},
    ],
    ids=str,
)
def test_a_wrong_effect_is_named(options):
    with pytest.raises(InvalidValueError, match=next(iter(options))):
        text_of("Go", **options)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("outline=2", "outline=3"),
        ("outline=2", "outline=2, outline_color='red'"),
        ("shadow=2", "shadow=(2, 2, 'red')"),
        ("reveal=4", "reveal=5"),
        ("[color=red]", "[color=blue]"),
        ("[color=red]Go[/color] on", "[color=red]Go on[/color]"),
    ],
)
def test_a_recording_notices_a_changed_effect(tmp_path, before, after):
    source = """
        from engine import Game, Layer
        class Play(Layer):
            def on_render(self, canvas):
                canvas.text("[color=red]Go[/color] on", 20, 40, markup=True, outline=2, shadow=2, reveal=4)
        game = Game(Play)
    """
    with Simulator(write(tmp_path / "game.py", source)) as sim:
        sim.step(2)
        sim.save_recording(tmp_path / "run.jsonl")
    Simulator.replay(tmp_path / "run.jsonl").close()
    write(tmp_path / "game.py", source.replace(before, after))
    with pytest.raises(DivergenceError):
        Simulator.replay(tmp_path / "run.jsonl")


def test_revealed_words_lie_where_they_will_stay():
    text = "Hush, some extraordinary news"
    options = {"rect": (20, 20, 150, 100), "align": "center"}
    whole = text_of(text, **options).screenshot()
    sim = text_of(text, reveal=14.9, **options)
    part = sim.screenshot()
    assert sim.texts == ["Hush, some ext"]
    assert 0 < part.sum() < whole.sum() * 0.6 and (part <= whole).all()
    assert text_of(text, reveal=0, **options).texts == text_of(text, reveal=-3, **options).texts == []


@pytest.mark.parametrize("text", ["a\tb\r\nc", "e\u0301e\u0301 x", "a\u00adb c"], ids=ascii)
def test_revealing_the_length_of_a_text_shows_all_of_it(text):
    assert np.array_equal(text_of(text, reveal=len(text)).screenshot(), text_of(text).screenshot())


def test_reveal_counts_clusters_and_not_tags():
    assert text_of("[b]e\u0301[/b]xy", markup=True, reveal=2).texts == ["e\u0301x"]


def test_a_change_of_colour_alpha_or_reveal_keeps_the_layout():
    def render(layer, canvas):
        frame = layer.device.frame + 1
        canvas.text("Critical hit", color=(frame, 0, 0), alpha=1 - frame / 100, reveal=frame, outline=frame / 10)

    layouts = []
    with Simulator(Game(spy(render=render))) as sim:
        for _ in range(10):
            sim.step()
            layouts.append(sim.find_all(sim.texts[0])[0].look.layout)
    assert len(set(map(id, layouts))) == 1


@pytest.mark.parametrize("device", ["iphone", "iphone-15"])
@pytest.mark.parametrize("options", [{"outline_color": "#ff000080"}, {"shadow": (0, 150, "#ff000080")}], ids=str)
def test_a_translucent_outline_or_shadow_is_even_where_those_of_letters_overlap(bar, device, options):
    opaque = {name: value[:7] if isinstance(value, str) else (0, 150, "red") for name, value in options.items()}
    solid, faint = (
        text_of("aaaa", outline=15, device=device, **bar, **each).screenshot() for each in (opaque, options)
    )
    covered = (solid == RED).all(axis=2)
    red_levels = faint[..., 0][faint[..., 1] == 0]
    assert covered.any() and red_levels.max() == 128
    assert np.mean(faint[covered][:, 0] == 128) > 0.999


def test_no_outline_shows_through_a_neighbouring_translucent_letter(bar):
    pixels = text_of("aa", outline=30, outline_color="red", color="blue", alpha=0.5, **bar).screenshot()
    assert {tuple(pixel) for pixel in pixels[60, :125].tolist()} == {(128, 0, 0), (0, 0, 128)}


def test_a_bitmap_font_s_translucent_outline_is_even(fonts):
    options = {"font": "blocks", "size": 16, "smooth": False, "outline": 4, "outline_color": "#ff000080"}
    pixels = text_of("a a\nb b", 21, 21, assets=fonts, **options).screenshot()
    assert {tuple(pixel) for pixel in pixels.reshape(-1, 3).tolist()} == {(0, 0, 0), (128, 0, 0), WHITE}


def test_a_very_large_translucent_text_keeps_its_outline(bar):
    pixels = text_of("a\n" * 200, outline=4, outline_color="red", color="blue", alpha=0.5, **bar).screenshot()
    assert (pixels[60, 18].tolist(), pixels[60, 30].tolist()) == ([128, 0, 0], [0, 0, 128])


def test_a_text_is_packed_again_only_when_more_of_it_is_revealed():
    def render(layer, canvas):
        canvas.text("Go", reveal=layer.device.frame / 3)
        sizes.append(len(canvas.painter.cache))

    sizes = []
    with Simulator(Game(spy(render=render))) as sim:
        sim.step(30)
    assert len(set(sizes[6:])) == 1
