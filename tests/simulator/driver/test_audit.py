import numpy as np
import pytest

from engine import Button, Camera, Draggable, Game, Image, Joystick, Layer, Screen, ScrollView, Sprite
from simulator import Simulator


def audit(draw, device="iphone", **options):
    class Play(Layer):
        def on_render(self, canvas):
            draw(canvas)

    sim = Simulator(Game(Play, **options), device)
    sim.step()
    return sim.audit()


def found(*arguments, **options):
    return [(finding.kind, finding.target) for finding in audit(*arguments, **options)]


def button(*rect, text="Go"):
    return lambda canvas: canvas.draw(Button(text, rect=rect))


def test_a_small_control_is_found_with_its_size_and_the_fix():
    (finding,) = audit(button(10, 100, 60, 30))
    assert (finding.kind, finding.target, finding.layer, finding.rect) == (
        "small_target",
        "Go",
        "Play",
        (10, 100, 60, 30),
    )
    assert (
        str(finding) == 'The Button "Go" is 60×30 points, and a finger needs 44×44. Make each side at least 44 units.'
    )
    assert found(button(10, 100, 44, 44)) == []


def test_a_controls_size_is_in_physical_points():
    assert found(button(10, 100, 60, 60), size=(640, 960)) == [("small_target", "Go")]
    assert "at least 88 units" in audit(button(10, 100, 60, 60), size=(640, 960))[0].message
    assert found(button(10, 100, 30, 30), "ipad", size=(320, 480)) == []

    def shrunk(canvas):
        with canvas.transform(scale=0.5):
            button(10, 100, 60, 60)(canvas)

    assert found(shrunk) == [("small_target", "Go")]


def test_a_control_under_the_notch_is_found_once_and_not_again_for_its_label():
    assert found(button(100, 0, 100, 44)) == []
    (finding,) = audit(button(100, 0, 100, 44), "iphone-x")
    assert (finding.kind, finding.target) == ("unsafe_area", "Go")
    assert "44 points past the top edge" in finding.message


def test_anchored_controls_and_backgrounds_are_clean_on_every_edge():
    def draw(canvas):
        canvas.rect((-10, -10, 2000, 2000), "navy")
        canvas.draw([Joystick(), *(Button("A", anchor=anchor) for anchor in ("top_left", "top_right", "bottom"))])

    for orientations in "portrait", "landscape":
        assert found(draw, "iphone-15", orientations=orientations, size=(320, 480)) == []


def test_the_bars_of_a_letterbox_keep_a_game_clear_of_the_notch():
    assert found(button(0, 0, 100, 44), "iphone-x", size=(320, 480), fit="letterbox") == []
    assert found(button(0, 0, 100, 44), "iphone-x", size=(320, 480)) == [("unsafe_area", "Go")]


@pytest.mark.parametrize(
    ("place", "device", "expected"),
    [
        ({"x": 10, "y": 10}, "iphone", None),
        ({"x": 0, "y": 0}, "iphone", None),
        ({"x": 10, "y": 10}, "iphone-x", "unsafe_area"),
        ({"x": 10, "y": 790}, "iphone-x", "unsafe_area"),
        ({"x": 290, "y": 100}, "iphone", "clipped_text"),
        ({"x": 350, "y": 10}, "iphone-x", "clipped_text"),
        ({"x": 400, "y": 100}, "iphone", None),
        ({"x": 290, "y": 100, "alpha": 0}, "iphone", None),
        ({"rect": (10, 100, 60, 20)}, "iphone", "clipped_text"),
        ({"rect": (10, 100, 60, 60)}, "iphone", None),
    ],
)
def test_text(place, device, expected):
    def with_a_shadow(canvas):
        canvas.text("High score", color="black", **place)
        canvas.text("High score", **place)

    assert found(with_a_shadow, device) == ([(expected, "High score")] if expected else [])


def test_what_is_clipped_or_scrolled_on_purpose_is_left_out():
    view, camera = ScrollView((0, 0, 375, 812), (375, 2000)), Camera()

    def at_the_edges(canvas):
        canvas.text("Level 1", 10, -8)
        canvas.text("Level 2", 10, 20)
        button(10, 790, 100, 44)(canvas)

    def inside(scope):
        def draw(canvas):
            with scope(canvas):
                at_the_edges(canvas)

        return found(draw, "iphone-x")

    assert len(found(at_the_edges, "iphone-x")) == 3
    assert inside(view.content) == inside(camera.view) == inside(lambda canvas: canvas.clip((0, 0, 200, 800))) == []


def test_a_screen_is_left_out_until_its_transition_ends():
    class Next(Screen):
        transition_on = 0.5

        def on_render(self, canvas):
            button(10, 100, 20, 20)(canvas)

    class First(Screen):
        def on_click(self):
            self.stack += Next()

    sim = Simulator(Game(First))
    sim.step(60)
    sim.tap(5, 5)
    sim.step(3)
    assert sim.audit() == []
    sim.step(60)
    assert [finding.kind for finding in sim.audit()] == ["small_target"]


def test_too_many_draw_calls_name_the_textures_to_pack_together():
    def draw(order):
        images = [Image(np.full((4, 4, 4), 255, np.uint8), name=name) for name in ("coin.png", "bat.png", "sky.png")]
        sprites = [Sprite(images[index], 9, 9) for index in order]
        return lambda canvas: canvas.draw(sprites)

    (finding,) = audit(draw([0, 1] * 20))
    assert (finding.kind, finding.target, finding.is_note, finding.amount) == ("draw_calls", "Play", True, 40)
    assert "estimated budget is 30. Pack coin.png and bat.png into one atlas" in finding.message
    assert found(draw([0] * 20 + [1] * 20)) == found(draw([0, 1] * 20), "iphone-15") == []


def test_overdraw_is_held_to_the_profiles_budget():
    def layers(count):
        return lambda canvas: [canvas.rect((0, 0, 320, 480), "red", alpha=0.5) for _ in range(count)]

    assert found(layers(6)) == []
    (finding,) = audit(layers(7))
    assert finding.kind == "overdraw" and "fills 7.0 screens" in finding.message


def buttons(*rects):
    return lambda canvas: canvas.draw([Button("ABC"[index], rect=rect) for index, rect in enumerate(rects)])


def test_overlapping_controls_are_found_with_the_part_that_they_share():
    (finding,) = audit(buttons((10, 120, 100, 44), (90, 100, 100, 44)))
    assert (finding.kind, finding.target, finding.rect, finding.is_note) == ("overlap", "B", (90, 120, 20, 24), False)
    assert 'The Button "B" overlaps the Button "A" by 20×24 points' in finding.message
    assert found(buttons(*[(10, 100, 100, 44)] * 3)) == [("overlap", "B"), ("overlap", "C")]


def test_controls_that_touch_or_overlap_on_purpose_are_left_out():
    view = ScrollView((0, 0, 320, 480), (320, 2000))

    def over_a_list(canvas):
        with view.content(canvas):
            button(10, 100, 300, 44)(canvas)
        button(200, 110, 60, 60, text="Add")(canvas)

    def pile(canvas):
        canvas.draw([Draggable("Card", lambda canvas: None, print, rect=(10, y, 60, 90)) for y in (100, 120)])

    assert found(buttons((10, 100, 100, 44), (110, 100, 100, 44))) == []
    assert found(buttons((0, 0, 320, 480), (110, 100, 100, 44))) == []
    assert found(over_a_list) == found(pile) == []


def test_tiny_text_is_a_note_whose_advice_ends_it():
    def text(size, scale=1):
        def draw(canvas):
            with canvas.transform(scale=scale):
                canvas.text("Terms apply", 100, 200, size=size)

        return draw

    (finding,) = audit(text(3))
    assert (finding.kind, finding.target, finding.is_note) == ("small_text", "Terms apply", True)
    (finding,) = audit(text(20, scale=0.5), size=(640, 960))
    assert "at 5 points" in finding.message and "at least 32." in finding.message
    assert found(text(32, scale=0.5), size=(640, 960)) == []
