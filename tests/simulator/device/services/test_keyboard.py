import pytest

from engine import Layer
from simulator import TargetError
from tests.spies import play, spy


class Name(Layer):
    name, clicks = "", 0

    def on_add(self):
        self.device.keyboard.show()

    def on_click(self):
        self.clicks += 1

    def on_text(self, text):
        self.name = text.edit(self.name, limit=8)


@pytest.mark.parametrize(
    ("device", "orientation", "height"),
    [("iphone", "portrait", 216), ("iphone", "landscape", 162), ("ipad", None, 264)],
)
def test_it_slides_up_to_its_real_size(device, orientation, height):
    sim = play(Name, device=device, orientation=orientation)
    sim.step(3)
    assert 0 < sim.top.device.keyboard.rect.height < height
    sim.wait(0.5)
    assert sim.top.device.keyboard.rect.height == sim.screenshot()[:, 0].any(axis=1).sum() == height


def test_typing_reaches_on_text():
    sim = play(Name)
    sim.type("cafx\be\u0301 au lait\n")
    assert sim.top.name == "café au "


def test_its_keys_take_taps_that_the_game_never_gets():
    sim = play(Name)
    sim.wait(0.5)
    shift, q, p, numbers, delete = (20, 400), (16, 290), (304, 290), (30, 455), (300, 400)
    for key in (shift, q, p, p, delete, numbers, q):
        sim.tap(key)
    assert (sim.top.name, sim.top.clicks) == ("Qp1", 0)
    sim.tap(160, 100)
    assert sim.top.clicks == 1


def test_it_leaves_with_the_layer_that_asked_for_it():
    sim = play(Layer, Name)
    sim.wait(0.5)
    sim.top.stack.pop()
    sim.wait(0.5)
    assert not sim.keyboard_visible and not sim.screenshot().any()


def test_typing_without_a_keyboard_says_how_a_game_asks_for_it():
    with pytest.raises(TargetError, match=r"keyboard\.show\(\)"):
        play(spy("text")).type("a")


@pytest.mark.parametrize("orientation", ["portrait", "landscape_left"])
@pytest.mark.parametrize("size", [None, (160, 240)])
def test_the_keys_lie_in_the_safe_area_at_their_physical_size(orientation, size):
    layer = spy("text", add=lambda layer, _: layer.device.keyboard.show())
    sim = play(layer, device="iphone-x", orientation=orientation, size=size)
    sim.wait(1)
    keyboard, safe = layer.device.keyboard.rect, sim.safe_area
    points = 375 / min(sim.viewport.size)
    assert keyboard.height * points == pytest.approx(335 if orientation == "portrait" else 208)
    assert keyboard.bottom == pytest.approx(sim.viewport.bottom)
    pixels, mapping = sim.screenshot(), sim.session.device.mapping
    for label in ("q", "p", "123", "return"):
        key = sim.session.device.keyboard.keys()[label]
        x, y = mapping.to_pixels(*key.at(0.25, 0.3))
        assert pixels[int(y), int(x)].tolist() == ([242, 243, 245] if len(label) == 1 else [93, 102, 116])
        assert safe.intersection(key) == pytest.approx(key)
        sim.tap(key.center)
    assert layer.values("text") == ["q", "p", "\n"]
