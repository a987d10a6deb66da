import pytest

from engine import Camera, InvalidValueError, Layer, PauseOverlay, Pinch, UsageError
from tests.spies import play


def launch(coast=True, **options):
    class Map(Layer):
        def on_add(self):
            self.camera = Camera(1000, 1000, **options)

        def on_pan(self, pan):
            self.camera.drag(pan, coast=coast)

        def on_pinch(self, pinch):
            self.camera.pinch(pinch)

    sim = play(Map)
    return sim, sim.top.camera


@pytest.mark.parametrize(("scale", "zoom"), [(2, 2), (0.6, 0.6), (0.1, 0.5), (6, 4)])
def test_a_pinch_keeps_the_world_between_the_fingers(scale, zoom):
    sim, camera = launch()
    before = camera.to_world((100, 150))
    sim.pinch((100, 150), scale)
    sim.wait(1)
    assert camera.zoom == pytest.approx(zoom, rel=0.01)
    assert camera.to_screen(before) == pytest.approx((100, 150), abs=1)


def test_a_pinch_stays_in_bounds_and_does_not_jump_into_its_limits():
    sim, camera = launch(zoom=8, bounds=(980, 970, 1000, 1000))
    sim.pinch((250, 300), 0.75)
    assert camera.zoom == pytest.approx(6, rel=0.01)
    assert (camera.x, camera.y) == pytest.approx(camera.rect.center, abs=0.2)
    assert camera.rect.x == pytest.approx(980)


def test_a_flick_coasts_to_a_stop():
    sim, camera = launch()
    sim.swipe((250, 200), (160, 200))
    sim.wait(5)
    assert camera.x == pytest.approx(1000 + 90 + 10 / (1 - 0.9672), abs=5)
    rested = camera.x
    sim.wait(1)
    assert (camera.x, camera.y) == (rested, 1000)


@pytest.mark.parametrize("cause", ["finger", "follow", "pause", "option"])
def test_what_stops_it(cause):
    sim, camera = launch(coast=cause != "option")
    sim.swipe((250, 200), (160, 200))
    if cause == "finger":
        sim.tap(50, 50)
    elif cause == "follow":
        camera.follow((5, 5))
    elif cause == "pause":
        sim.top.stack.push(PauseOverlay())
    stopped = camera.x
    sim.wait(1)
    assert camera.x == stopped < 1120


def test_mistakes_are_named():
    _, camera = launch()
    with pytest.raises(UsageError, match="needs a Pan"):
        camera.drag((1, 2), coast=True)
    with pytest.raises(UsageError, match="takes a Pinch"):
        camera.pinch(2)
    with pytest.raises(InvalidValueError, match="limits is"):
        camera.pinch(Pinch(0, 0, "began", 1, 1), limits=(4, 1))


CLEAR = (20, 50, 280, 300)


@pytest.mark.parametrize("zoom", [1, 2.5])
def test_the_bounds_reach_the_edges_of_the_screen_rect(zoom):
    _, camera = launch(zoom=zoom, bounds=(0, 0, 2000, 2000), screen_rect=CLEAR)
    assert camera.to_screen((1000, 1000)) == pytest.approx((160, 200), abs=0.5)
    assert camera.rect.size == pytest.approx((320 / zoom, 480 / zoom))
    camera.drag(9000, 9000)
    assert camera.to_screen((0, 0)) == pytest.approx((20, 50), abs=0.5)
    camera.drag(-9000, -9000)
    assert camera.to_screen((2000, 2000)) == pytest.approx((300, 350), abs=0.5)


def test_a_small_world_is_centred_in_the_screen_rect():
    _, camera = launch(bounds=(0, 0, 100, 100), screen_rect=CLEAR)
    assert camera.to_screen((50, 50)) == (160, 200)


def test_a_pinch_within_a_screen_rect_keeps_the_point_between_the_fingers():
    sim, camera = launch(screen_rect=CLEAR)
    point = camera.to_world((120, 280))
    sim.pinch((120, 280), 2)
    assert camera.zoom > 1.5
    assert camera.to_screen(point) == pytest.approx((120, 280), abs=1)


def test_an_impossible_screen_rect_is_refused():
    _, camera = launch(screen_rect=(0, 0, float("nan"), 100))
    with pytest.raises(InvalidValueError, match="screen_rect"):
        camera.to_world((0, 0))
