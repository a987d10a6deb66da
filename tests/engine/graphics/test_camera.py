import pytest

from engine import Camera, Vec
from tests.spies import play, spy


def test_parallax_scrolls_at_a_fraction_of_the_speed():
    camera = Camera(560, 440)

    def render(layer, canvas):
        for parallax in (1, 0.5, (0, 1)):
            with camera.view(canvas, parallax):
                canvas.rect((0, 0, 1000, 1000))
                layer.seen.append(camera.to_screen((0, 0), parallax))

    sim = play(layer := spy(render=render))
    layer.seen = []
    sim.step()
    assert layer.seen == [(-400, -200), (-200, -100), (0, -200)]
    assert camera.to_world((10, 10), 0.5) == (210, 110)


def test_a_drag_stops_at_the_bounds_and_comes_back_at_once():
    camera = Camera(zoom=2, bounds=(0, 0, 400, 1000))
    sim = play(spy(pan=lambda layer, pan: camera.drag(pan)))
    sim.drag((300, 200), (200, 200))
    assert camera.rect.x == pytest.approx(50, abs=1)
    for _ in range(3):
        sim.drag((310, 200), (10, 200))
    assert camera.rect.right == 400
    sim.drag((100, 200), (160, 200))
    assert camera.rect.right == pytest.approx(370, abs=1)


def test_a_shake_dies_away_and_is_the_same_on_every_run():
    def offsets():
        sim, camera = play(spy()), Camera(160, 240)
        camera.shake(10, 0.5)
        return [sim.step() or Vec(*camera.rect[:2]) for _ in range(40)]

    first = offsets()
    assert first == offsets()
    assert 3 < max(max(map(abs, offset)) for offset in first[:10]) <= 10
    assert len(set(first[:10])) > 5 and not any(first[29:])
