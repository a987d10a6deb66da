import math

import numpy as np
import pytest

from engine import Layer, PocketsimError, Rect, Sprite
from tests.spies import drawing, play, spy, write_picture

RED, BLUE, WHITE, BLACK = [255, 0, 0], [0, 0, 255], [255, 255, 255], [0, 0, 0]


def lit(draw, **options):
    """The box around all that is not black, as left, top, right and bottom."""
    rows, columns = np.nonzero(drawing(draw, **options).screenshot().any(axis=2))
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def test_a_frame_starts_black():
    sim = play(spy(render=lambda layer, canvas: layer.device.frame == 1 and canvas.clear("red")))
    sim.step()
    assert (sim.screenshot() == RED).all()
    sim.step()
    assert not sim.screenshot().any()


@pytest.mark.parametrize("color", ["red", "Red", "#ff0000", "#F00", (255, 0, 0), [255, 0, 0, 255], np.array(RED)])
def test_colours_are_names_hex_or_tuples(color):
    assert drawing(lambda canvas: canvas.clear(color)).screenshot()[0, 0].tolist() == RED


@pytest.mark.parametrize(("device", "scale"), [("iphone", 1), ("iphone-4", 2)])
def test_a_rectangle_covers_exactly_its_points(device, scale):
    box = lit(lambda canvas: canvas.rect((10, 20, 30, 40), "red"), device=device)
    assert box == tuple(scale * edge for edge in (10, 20, 40, 60))


@pytest.mark.parametrize(
    ("draw", "area"),
    [
        (lambda canvas: canvas.circle((100, 100), 40), math.pi * 1600),
        (lambda canvas: canvas.circle((100.3, 100.6), 40, outline=4), math.pi * (1600 - 36**2)),
        (lambda canvas: canvas.rect((10, 10, 100, 60), radius=20), 6000 - (4 - math.pi) * 400),
        (lambda canvas: canvas.rect((10, 10, 100, 60), outline=3), 6000 - 94 * 54),
        (lambda canvas: canvas.rect((10, 10, 100, 60), outline=6, radius=2), 6000 - 88 * 48 - (4 - math.pi) * 4),
        (lambda canvas: canvas.line((10, 10), (130, 170), width=3), 600),
        (lambda canvas: canvas.line((10, 10), (10, 110)), 100),
    ],
)
def test_shapes_cover_their_area(draw, area):
    assert drawing(draw).screenshot()[..., 0].sum() / 255 == pytest.approx(area, rel=0.02)


def test_a_translucent_shape_has_no_seams():
    pixels = drawing(lambda canvas: canvas.rect((10.4, 10.7, 100, 60), radius=12.5, alpha=0.5)).screenshot()
    assert pixels.max() == 128
    assert (pixels[14:66, 20:100] == 128).all()


def test_a_clip_holds_its_drawing_and_then_ends():
    def draw(canvas):
        with canvas.clip((10, 10, 50, 50)), canvas.clip((30, 0, 100, 40)):
            canvas.clear("red")
        canvas.rect((0, 0, 1, 1), "blue")

    pixels = drawing(draw).screenshot()
    assert (pixels[10:40, 30:60] == RED).all()
    assert (pixels == RED).all(axis=2).sum() == 900
    assert pixels[0, 0].tolist() == BLUE


def test_transforms_nest_and_carry_the_clip():
    def draw(canvas):
        with canvas.transform(100, 50, rotation=90), canvas.transform(10, 0, scale=2), canvas.clip((0, 0, 10, 5)):
            canvas.rect((0, 0, 50, 50))

    assert lit(draw) == (90, 60, 100, 80)


def test_an_exception_inside_a_transform_leaves_the_next_frame_plain():
    def draw(layer, canvas):
        if layer.device.frame == 1:
            with canvas.transform(50, 50):
                raise KeyError
        canvas.rect((0, 0, 1, 1))

    sim = play(spy(render=draw))
    with pytest.raises(KeyError):
        sim.step()
    sim.step()
    assert sim.screenshot()[0, 0].tolist() == WHITE


_CALLS = {
    "rect": lambda canvas, bad: canvas.rect((bad, 0, 10, 10)),
    "width": lambda canvas, bad: canvas.rect((0, 0, bad, 10)),
    "corner": lambda canvas, bad: canvas.rect((0, 0, 10, 10), radius=bad),
    "circle": lambda canvas, bad: canvas.circle((0, bad), 5),
    "radius": lambda canvas, bad: canvas.circle((0, 0), bad),
    "line": lambda canvas, bad: canvas.line((0, 0), (bad, 5)),
    "text": lambda canvas, bad: canvas.text("a", bad, 0),
    "size": lambda canvas, bad: canvas.text("a", size=bad),
    "wrap": lambda canvas, bad: canvas.text("a", rect=(0, 0, bad, 10)),
    "clip": lambda canvas, bad: canvas.clip((0, 0, 10, bad)),
    "transform": lambda canvas, bad: canvas.transform(rotation=bad),
}


@pytest.mark.parametrize("call", _CALLS)
@pytest.mark.parametrize("bad", [math.nan, -math.inf, 1e30, 10**400, "ten", [1]], ids=lambda bad: str(bad)[:6])
def test_an_impossible_number_is_one_clear_error(call, bad):
    with pytest.raises(PocketsimError, match=r"must be a number|takes points|is not a point"):
        drawing(lambda canvas: _CALLS[call](canvas, bad))


def test_very_large_shapes_are_drawn():
    assert drawing(lambda canvas: canvas.circle((160, 240), 50_000)).screenshot().all()
    assert lit(lambda canvas: canvas.line((-50_000, 10), (50_000, 10), width=2)) == (0, 9, 320, 11)


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda canvas: canvas.clear("gren"), "Did you mean 'green'"),
        (lambda canvas: canvas.clear((1, 2)), "not a colour"),
        (lambda canvas: canvas.draw("ship"), "Make a sprite in on_add"),
        (lambda canvas: canvas.draw(Rect(0, 0, 1, 1)), "cannot draw"),
        (lambda canvas: canvas.rect(5), "not a rectangle"),
        (lambda canvas: canvas.circle(10, 10, 5), r"not a point"),
        (lambda canvas: canvas.text("a", (10, 10)), r"x and y separately"),
        (lambda canvas: canvas.text("a", anchor="middle"), "Unknown anchor"),
    ],
)
def test_a_wrong_argument_says_what_to_give(draw, message):
    with pytest.raises((TypeError, ValueError), match=message):
        drawing(draw)


def test_a_kept_canvas_cannot_be_drawn_on_later():
    class Play(Layer):
        canvas = None

        def on_update(self):
            if self.canvas:
                self.canvas.clear("red")

        def on_render(self, canvas):
            self.canvas = canvas

    with pytest.raises(TypeError, match="only during on_render"):
        play(Play).step(2)


def test_a_sprite_s_own_draw_is_called_once_however_it_is_drawn(tmp_path):
    class Enemy(Sprite):
        def draw(self, canvas):
            canvas.draw(self)
            canvas.text("hp")

    class Boss(Enemy):
        pass

    def draw(canvas):
        boss = Boss(write_picture(tmp_path / "boss.png"))
        canvas.draw(boss)
        canvas.draw([Sprite(tmp_path / "boss.png"), boss])
        boss.draw(canvas)

    sim = drawing(draw)
    assert (sim.texts, len(sim.find_all("boss"))) == (["hp"] * 3, 4)


def test_a_negative_corner_radius_is_no_radius():
    assert lit(lambda canvas: canvas.rect((10, 10, 20, 20), radius=-4)) == (10, 10, 30, 30)


def test_measuring_at_a_width_that_is_no_number_is_named():
    with pytest.raises(PocketsimError, match="width to wrap at is '5'"):
        drawing(lambda canvas: canvas.measure("Go on", width="5"))
