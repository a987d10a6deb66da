import gc
import tracemalloc
import weakref

import numpy as np
import pytest

from engine import Button, Camera, Gradient, Layer, Mesh, PocketsimError, Sprite, SpriteBatch, render_image
from engine.frame.scene import Scene
from engine.graphics import reference
from simulator import HardwareLimitError
from simulator.recording.checksums.v2 import Version2
from simulator.window.views.collision_overlay import collision_overlay
from tests.engine.graphics.pictures import BLACK, BLUE, FLAG, GREEN, RED, WHITE, assert_only, opaque, showing
from tests.spies import drawing, play, spy


def squares(canvas):
    canvas.rect((10, 10, 30, 20), "red")
    canvas.rect((20, 10, 30, 20), "lime")


def composed(draw=squares, **options):
    def render(canvas):
        with canvas.composite(**options):
            draw(canvas)

    return render


def pixels(draw, **options):
    return drawing(draw, **options).screenshot().astype(int)


def left_part(canvas):
    canvas.rect((0, 0, 15, 100))


def test_a_group_fades_as_one_picture():
    assert pixels(composed(alpha=0.5))[15, [15, 25, 55]].tolist() == [[128, 0, 0], [0, 128, 0], BLACK]


def test_a_fade_around_it_fades_its_picture_and_one_within_it_fades_each_item():
    def outside(canvas):
        with canvas.transform(alpha=0.5):
            composed()(canvas)

    def inside(canvas):
        with canvas.composite(), canvas.transform(alpha=0.5):
            squares(canvas)

    assert pixels(outside)[15, 25].tolist() == [0, 128, 0]
    assert pixels(inside)[15, 25].tolist() == [64, 128, 0]


def test_a_group_blends_as_one_picture():
    def render(canvas):
        canvas.clear("blue")
        composed(blend="additive")(canvas)

    assert pixels(render)[15, [15, 25, 55]].tolist() == [[255, 0, 255], [0, 255, 255], BLUE]


def test_a_mask_keeps_or_removes_what_it_covers():
    assert pixels(composed(mask=left_part))[15, [12, 17, 45]].tolist() == [RED, BLACK, BLACK]
    assert pixels(composed(mask=left_part, invert=True))[15, [12, 17, 45]].tolist() == [BLACK, RED, GREEN]
    assert not pixels(composed(mask=[])).any()
    half = Sprite(opaque(FLAG), 10, 10, anchor="top_left", alpha=0.5)
    assert pixels(composed(mask=half))[15, [12, 25, 35]].tolist() == [[128, 0, 0], [0, 128, 0], BLACK]


def test_composites_nest_in_each_other_and_in_masks():
    render = composed(composed(alpha=0.5), alpha=0.5, mask=composed(left_part, alpha=0.5))
    assert pixels(render)[15, [12, 17]].tolist() == [[32, 0, 0], BLACK]


@pytest.mark.parametrize("options", [{}, {"size": (200, 200), "fit": "letterbox"}, {"device": "iphone-4"}])
def test_a_plain_composite_changes_no_pixel(options):
    flag = Sprite(opaque(FLAG), 150, 30, rotation=40)
    camera = Camera(x=90, y=110)
    parts = [
        lambda canvas: canvas.draw(flag),
        lambda canvas: canvas.polyline([(20, 60), (80, 70), (20, 95)], "gold", width=10),
        lambda canvas: canvas.text("Hello", 60, 120),
        lambda canvas: canvas.arc((190, 190), 40, 100, 300, "teal"),
        lambda canvas: canvas.circle((-5, 150), 20, Gradient("red", "blue")),
    ]

    def scene(wrap):
        def render(canvas):
            for part in parts:
                wrap(part)(canvas)
            with camera.view(canvas), canvas.clip((0, 0, 140, 200)), canvas.transform(30, 0, scale=0.5):
                wrap(lambda canvas: [wrap(part)(canvas) for part in parts])(canvas)

        return pixels(render, **options)

    assert np.abs(scene(composed) - scene(lambda part: part)).max() <= 2


def test_what_is_inside_is_found_and_touched_but_a_mask_is_not():
    class Card(Layer):
        def on_add(self):
            self.pressed = []
            self.alpha = 0.5
            self.button = Button("Buy", lambda: self.pressed.append("buy"), rect=(20, 20, 100, 50))
            self.stencil = Button("Stencil", lambda: self.pressed.append("stencil"), rect=(0, 0, 300, 300))

        def on_render(self, canvas):
            with canvas.composite(alpha=self.alpha, mask=self.stencil):
                canvas.draw(self.button)

    sim = play(Card())
    sim.step()
    assert sim.texts == ["Buy"]
    sim.tap("Buy")
    sim.tap(200, 200)
    assert sim.top.pressed == ["buy"]
    sim.top.alpha = 0
    sim.step()
    assert sim.texts == []


def test_targets_are_charged_by_their_size_while_they_are_drawn():
    layer = spy(render=lambda layer, canvas: layer.draw(canvas))
    layer.draw = squares
    sim = play(layer)
    for draw, count in [(composed(), 1), (composed(mask=left_part, invert=True), 2), (squares, 0)]:
        layer.draw = draw
        sim.step(2)
        assert sim.texture_bytes == count * 64 * 32 * 4


def test_targets_obey_the_devices_limits():
    def render(canvas):
        for _ in range(100):
            composed(lambda canvas: canvas.clear("red"))(canvas)

    with pytest.raises(HardwareLimitError, match="composite's target"):
        drawing(render)
    with pytest.raises(HardwareLimitError, match="drawn image is 2000×10"):
        showing(lambda: Sprite(render_image((2000, 10), squares)))


def flag_image():
    return render_image((20, 10), lambda canvas: canvas.draw(Sprite(opaque(FLAG), anchor="top_left")))


@pytest.mark.parametrize(
    "make",
    [
        lambda: Sprite(flag_image(), 15, 25),
        lambda: SpriteBatch([flag_image()], 1, x=15, y=25),
        lambda: Mesh(flag_image(), [(5, 20), (25, 20), (25, 30), (5, 30)], [(0, 1, 2), (0, 2, 3)], smooth=False),
        lambda: Sprite(render_image((20, 10), lambda canvas: canvas.draw(Sprite(flag_image(), 10, 5))), 15, 25),
    ],
)
def test_a_drawn_image_serves_as_any_other(make):
    assert_only(showing(make).screenshot(), FLAG, 5, 20)


def test_a_drawn_image_is_sharp_clear_around_its_drawing_and_collides():
    sim = showing(lambda: Sprite(render_image((60, 40), squares), anchor="top_left"), "white", device="iphone-4")
    sprite = sim.top.thing
    assert (sprite.width, sprite.height, sim.texture_bytes) == (60, 40, 120 * 80 * 4)
    assert sim.screenshot()[30, 19:21].tolist() == [WHITE, RED]
    assert sprite.contains((15, 15))
    assert not sprite.contains((5, 5))


def test_nothing_is_rasterised_until_somebody_looks(monkeypatch):
    monkeypatch.setattr(reference, "_draw", None)
    sim = showing(lambda: Sprite(render_image((60, 40), composed(mask=left_part))))
    sim.step(70)
    assert checksum(sim)
    assert sim.texts == []


def test_drawing_over_an_image_again_and_again_keeps_only_the_last_few():
    sim = drawing(squares)
    image = render_image((30, 1), lambda canvas: None)
    first = weakref.ref(image)
    for x in range(30):

        def add_dot(canvas, image=image, x=x):
            canvas.draw(Sprite(image, anchor="top_left"))
            canvas.rect((x, 0, 1, 1), (x, 0, 0))

        image = render_image((30, 1), add_dot)
    sim.step()
    gc.collect()
    assert first() is None
    assert image.pixels[0, :, 0].tolist() == list(range(30))


def checksum(sim):
    return sim.session.recorder.checksum.visible_items([sim.session.device.scene]).checksums()[0]


def test_every_option_counts_in_the_checksum():
    def half_inside(canvas):
        canvas.rect((10, 10, 30, 20), "red")
        composed(lambda canvas: canvas.rect((20, 10, 30, 20), "lime"))(canvas)

    draws = [
        squares,
        half_inside,
        composed(),
        composed(alpha=0.5),
        composed(blend="screen"),
        composed(mask=left_part),
        composed(mask=squares),
        composed(mask=left_part, invert=True),
        lambda canvas: canvas.draw(Sprite(render_image((60, 40), squares))),
        lambda canvas: canvas.draw(Sprite(render_image((60, 40), left_part))),
        lambda canvas: canvas.clear(Gradient("red", "blue")),
        lambda canvas: canvas.clear(Gradient("red", "lime")),
        lambda canvas: canvas.clear(Gradient("red", "blue", 0)),
        lambda canvas: canvas.arc((50, 50), 20, 0, 90),
        lambda canvas: canvas.arc((50, 50), 20, 0, 91),
        lambda canvas: canvas.arc((50, 50), 20, 0, 90, outline=3),
        lambda canvas: canvas.polygon([(0, 0), (9, 0), (0, 9)]),
        lambda canvas: canvas.polygon([(0, 0), (9, 0), (0, 9)], smooth=True),
    ]
    sims = [drawing(draw) for draw in draws]
    checksums = [checksum(sim) for sim in sims]
    assert len(set(checksums)) == len(draws)
    assert checksums == [checksum(drawing(draw)) for draw in draws]
    scenes = [Scene(sim.session.device.scene.display_list) for sim in sims]
    assert len(set(Version2().visible_items(scenes[:10]).checksums())) == 10
    assert len(Version2().visible_items(scenes).checksums()) == len(draws)


def test_a_composite_with_nothing_in_view_is_no_part_of_the_checksum():
    def beyond_the_edge(canvas):
        canvas.rect((-50, 10, 30, 20), "red")

    def beside_squares(draw):
        return checksum(drawing(lambda canvas: [squares(canvas), draw(canvas), squares(canvas)]))

    unseen = [
        composed(beyond_the_edge, alpha=0.5),
        composed(beyond_the_edge, mask=left_part),
        composed(composed(beyond_the_edge), blend="screen"),
        composed(lambda canvas: None),
    ]
    assert {beside_squares(draw) for draw in unseen} == {beside_squares(beyond_the_edge)}


def test_the_collision_overlay_keeps_to_its_composite():
    flag = Sprite(opaque(FLAG), 10, 10, anchor="top_left")

    def render(canvas):
        canvas.draw(Sprite(flag._pocketsim.frame, 100, 10, anchor="top_left"))
        composed(lambda canvas: canvas.draw(flag), mask=left_part, alpha=0.5)(canvas)

    picture = reference.rasterise(collision_overlay(drawing(render).session.device.scene.display_list))
    assert picture[10, [12, 20, 102]].tolist() == [[128, 0, 100], BLACK, [255, 0, 200]]


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (composed(blend="destination_in"), "blend"),
        (composed(alpha=float("nan")), "alpha is nan"),
        (composed(mask="circle"), "A mask is something to draw"),
        (composed(invert=True), "no mask to invert"),
        (lambda _: render_image(64, squares), "two numbers above 0"),
        (lambda _: render_image((0, 5), squares), "two numbers above 0"),
        (lambda _: render_image((1e6, 5), squares), "Draw it in parts"),
        (lambda _: render_image((5, 5), "ship"), "function of a canvas"),
    ],
)
def test_bad_arguments_are_named(draw, message):
    with pytest.raises(PocketsimError, match=message):
        drawing(draw)


def test_a_small_drawn_image_takes_little_memory_for_its_curves():
    image = render_image((32, 32), lambda canvas: canvas.circle((16, 16), 9))
    tracemalloc.start()
    try:
        assert image.pixels[16, 16, 3] == 255
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert held < 300_000
