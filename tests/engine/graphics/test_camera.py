import numpy as np
import pytest

from engine import Camera, Group, Image, PauseOverlay, Sprite, UsageError, Vec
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


def test_a_shake_and_following_hold_still_under_a_pause():
    camera = Camera()

    def render(layer, canvas):
        camera.follow((5000, 0), 0.001)
        with camera.view(canvas):
            pass

    sim = play(spy(render=render))
    camera.shake(20, 0.5)
    sim.step(3)
    before, pause = camera.rect, PauseOverlay()
    sim.top.stack.push(pause)
    sim.wait(1)
    assert camera.rect == before
    pause.stack.pop()
    assert len({sim.step() or camera.rect.y for _ in range(10)}) > 3


def following(speed, zoom, device, fraction, kind="sprite"):
    camera, hero = Camera(zoom=zoom), Sprite(Image(np.full((9, 9, 3), 255, np.uint8)))
    if kind.startswith("group"):
        hero = Group(Group(hero, x=3, rotation=20))

    def update(layer, dt):
        hero.position += Vec(speed, -speed / 3) / 60
        points = {
            "point": hero.position,
            "ahead": hero.position + Vec(20.3, 5),
            "group ahead": hero.position + Vec(9, 0),
        }
        camera.follow(points.get(kind, hero), fraction)

    def render(layer, canvas):
        with camera.view(canvas):
            canvas.draw(hero)

    return play(spy(update=update, render=render), device=device), camera, hero


@pytest.mark.parametrize(
    ("fraction", "kind"),
    [(0.1, "sprite"), (1, "sprite"), (0.2, "point"), (0.2, "group"), (0.2, "ahead"), (0.2, "group ahead")],
)
@pytest.mark.parametrize(
    ("speed", "zoom", "device"), [(37, 1, "iphone"), (-7, 1.5, "iphone"), (211, 0.7, "iphone-4"), (30, 3, "iphone-4")]
)
def test_a_followed_sprite_does_not_tremble(speed, zoom, device, fraction, kind):
    sim, _, hero = following(speed, zoom, device, fraction, kind)
    sim.step(180)
    first = np.array(sim.screenshot())
    assert first.any()
    for _ in range(8):
        sim.step()
        assert np.array_equal(sim.screenshot(), first)
    assert hero.x == pytest.approx(speed * 188 / 60)


def test_following_along_one_axis_steadies_the_hero_and_leaves_the_scenery():
    camera = Camera(y=240)
    hero = Sprite(Image(np.full((9, 9, 3), (255, 0, 0), np.uint8)), y=200)

    def update(layer, dt):
        hero.position += Vec(37, 11) / 60
        camera.follow((hero.x + 30, 240), 0.2)

    def render(layer, canvas):
        with camera.view(canvas):
            canvas.rect((100, 400, 9, 9), (0, 255, 0))
            canvas.draw(hero)

    sim = play(spy(update=update, render=render), device="iphone")
    sim.step(120)
    columns = set()
    for _ in range(12):
        sim.step()
        pixels = np.array(sim.screenshot())
        columns.add(pixels[..., 0].max(axis=0).tobytes())
        assert np.flatnonzero(pixels[404, :, 1])[0] == camera.to_screen((100, 0)).x
    assert len(columns) == 1


def test_while_the_camera_catches_up_the_scenery_moves_one_way_by_whole_pixels():
    sim, camera, _ = following(37, 1, "iphone", 0.02)
    lefts = [sim.step() or camera.rect.x for _ in range(200)]
    assert lefts == sorted(lefts) == [round(left) for left in lefts]
    assert lefts[-1] == pytest.approx(camera.x - 160, abs=1.5)


def test_following_by_a_fraction_that_is_no_number_is_named():
    with pytest.raises(UsageError, match="takes a point and a fraction"):
        Camera().follow((1, 2), "slowly")
