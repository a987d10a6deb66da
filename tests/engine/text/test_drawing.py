import random
import tracemalloc

import numpy as np
import pytest

from engine import AssetError, Layer, PocketsimWarning
from engine.text.font_list import REGULAR
from tests.spies import drawing, play, write, write_picture

LONG = "The quick brown fox jumps over the lazy dog, twice over."


def ink(*arguments, device="iphone", **options):
    return drawing(lambda canvas: canvas.text(*arguments, **options), device=device).screenshot()


def box(pixels):
    rows, columns = np.nonzero(pixels.any(axis=2))
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def test_text_is_white_and_placed_by_its_top_left():
    pixels = ink("Hello", 50, 100)
    left, top, _, bottom = box(pixels)
    assert 50 <= left <= 53 and 100 <= top <= 106 and bottom <= 122
    assert pixels.max(axis=(0, 1)).tolist() == [255, 255, 255]


def test_size_and_colour():
    small, large = box(ink("H", size=20)), box(pixels := ink("H", size=60, color="red"))
    assert (large[3] - large[1]) / (small[3] - small[1]) == pytest.approx(3, rel=0.1)
    assert pixels.max(axis=(0, 1)).tolist() == [255, 0, 0]


@pytest.mark.parametrize(("align", "fraction"), [("left", 0), ("center", 0.5), ("right", 1)])
def test_each_line_is_aligned_about_x(align, fraction):
    pixels = ink("HH\nHHHHHH", 160, 0, align=align)
    for line in (pixels[:21], pixels[21:]):
        left, _, right, _ = box(line)
        assert left + (right - left) * fraction == pytest.approx(160, abs=2.5)


@pytest.mark.parametrize("text", [LONG, "W" * 30])
def test_text_wraps_in_its_rectangle(text):
    left, top, right, bottom = box(ink(text, rect=(20, 30, 120, 400)))
    assert left >= 19 and top >= 30 and right <= 141
    assert bottom > 30 + 3 * 20


def test_centred_text_lies_in_the_middle_of_its_rectangle():
    left, top, right, bottom = box(ink("HH\nHH", rect=(0, 0, 320, 480), align="center"))
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((160, 240), abs=3)


@pytest.mark.filterwarnings("ignore:The text .* none of its fonts can draw")
def test_accents_greek_and_cyrillic_have_glyphs_of_their_own():
    letters = "éñßøłğΩλξЖяї\ue123"
    assert len({ink(letter, size=30).tobytes() for letter in letters}) == len(letters)
    assert (ink("e\u0301") == ink("é")).all()


def test_text_is_sharp_on_a_retina_screen():
    assert (ink("Score", size=15, device="iphone-4")[:480, :320] == ink("Score", size=30)).all()


def test_measure_gives_the_size_that_is_drawn():
    sizes = []
    drawing(lambda canvas: sizes.append(canvas.measure("HHHH\nHH", size=30)))
    _, _, right, bottom = box(ink("HHHH\nHH", size=30))
    assert right <= sizes[0].x <= right + 4 and bottom <= sizes[0].y <= bottom + 12


@pytest.mark.parametrize("value", ["", " ", "\n", "\0\ud800", None, 3.5, "😀"])
@pytest.mark.filterwarnings("ignore:The text .* none of its fonts can draw")
def test_any_value_can_be_drawn(value):
    assert ink(value).any() == (value in (None, 3.5, "😀"))


def test_a_score_that_changes_each_frame_does_not_grow_memory():
    class Score(Layer):
        def on_render(self, canvas):
            canvas.text(self.device.frame)

    def peak(frames):
        tracemalloc.reset_peak()
        sim.step(frames)
        return tracemalloc.get_traced_memory()[1]

    sim = play(Score)
    tracemalloc.start()
    try:
        early, late = peak(5_000), peak(5_000)  # the caches are full within the first
    finally:
        tracemalloc.stop()
    assert late < early * 1.25
    assert sim.texts == ["10000"]


def test_text_and_curves_stay_sharp_when_magnified():
    def draw(canvas, size):
        canvas.text("Score", size=size)
        canvas.circle((3 * size, 3 * size), size)

    def magnified(canvas):
        with canvas.transform(scale=2):
            draw(canvas, 15)

    assert (drawing(magnified).screenshot() == drawing(lambda canvas: draw(canvas, 30)).screenshot()).all()


def test_a_font_with_damaged_glyphs_is_an_asset_error(tmp_path):
    sound, errors = REGULAR.read_bytes(), []
    for seed in range(12):
        data, generator = bytearray(sound), random.Random(seed)
        for _ in range(5000):
            data[generator.randrange(len(data) // 8, len(data))] = generator.randrange(256)
        (tmp_path / f"torn{seed}.ttf").write_bytes(data)
        try:
            drawing(lambda canvas, seed=seed: canvas.text(LONG, font=f"torn{seed}"), assets=tmp_path).screenshot()
        except AssetError as error:
            errors.append(f"torn{seed}.ttf" in str(error))
    assert errors and all(errors)


def test_a_bitmap_font_too_large_for_the_phone_is_drawn_white(tmp_path):
    write_picture(tmp_path / "wide.png", (2048, 8))
    source = """
        info size=8
        common lineHeight=8
        page id=0 file="wide.png"
        char id=65 x=0 y=0 width=8 height=8 xoffset=0 yoffset=0 xadvance=8 page=0
    """
    write(tmp_path / "wide.fnt", source)
    with pytest.warns(PocketsimWarning, match="draws it white"):
        sim = drawing(lambda canvas: canvas.text("A", font="wide"), assets=tmp_path, limits="warn")
    assert sim.screenshot()[4, 4].tolist() == [255, 255, 255]


@pytest.mark.parametrize("font", [None, "blocks"])
def test_crisp_text_has_no_partly_covered_pixel(fonts, font):
    def levels(smooth):
        def draw(canvas):
            with canvas.transform(3.3, 2.6, scale=2.7):
                canvas.text("ab0", font=font, size=13, smooth=smooth)

        return set(np.unique(drawing(draw, assets=fonts).screenshot()[..., :3]).tolist())

    assert levels(smooth=False) == {0, 255}
    assert font or len(levels(smooth=True)) > 20
