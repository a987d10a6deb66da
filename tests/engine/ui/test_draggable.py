from random import Random

import pytest

from engine import Draggable, Layer, PauseOverlay, Rect, ScrollView, Sprite, UsageError, Vec
from simulator import Simulator
from simulator.testing.monkey import run_monkey
from simulator.tools.codegen import generate_test
from simulator.tools.monkey.moves.table import move_kinds
from simulator.tools.monkey.situation import Situation
from simulator.tools.trace import write_trace
from simulator.tools.trial import StepRunner
from tests.spies import play, spy, write, write_picture

SHOP = """
from engine import Draggable, Game, Layer, Rect, ScrollView

class Shop(Layer):
    def on_add(self):
        self.view = ScrollView((0, 400, 320, 80), (800, 80))
        self.built = []

    def build(self, name, point):
        if point.y > 300:
            return False
        self.built.append((name, point))
        return True

    def on_render(self, canvas):
        with self.view.content(canvas):
            names = ["Bow", "Cannon", "Frost", "Wall", "Wall", "Mine", "Moat", "Keep"]
            for name, cell in zip(names, Rect(0, 0, 800, 80).columns(8)):
                canvas.draw(Draggable(name, "tower", lambda point, name=name: self.build(name, point), rect=cell))
        canvas.text(f"Built {len(self.built)}", 10, 40)

class Roof(Layer):
    def on_render(self, canvas):
        canvas.rect((0, 100, 320, 100), "blue")

game = Game(Shop, Roof, size=(320, 480), fit="letterbox")
"""


@pytest.fixture
def shop(tmp_path):
    write_picture(tmp_path / "assets" / "tower.png")
    sim = Simulator(write(tmp_path / "game.py", SHOP))
    sim.step()
    return sim


def towers(sim):
    return [tuple(item.rect.center) for item in sim.session.device.scene.select("sprite", hidden=True)]


def carry(sim, start, *points):
    finger = sim.touch_down(*start)
    for point in points:
        sim.step()
        finger.move(*point)
    sim.step()
    return finger


@pytest.mark.parametrize("name", ["Cannon", "Keep"])
@pytest.mark.parametrize("place", [(150, 50), (5, 290), (315, 299)])
def test_a_test_drags_by_name_out_of_a_list(shop, name, place):
    shop.drag(name, place)
    assert shop.layers[0].built == [(name, pytest.approx(place, abs=0.01))]
    assert {y for _, y in towers(shop)} == {440}


def test_it_is_drawn_unclipped_above_every_layer_and_keeps_its_hold(shop):
    carry(shop, (140, 450), (140, 400), (100, 160))
    assert towers(shop)[-1] == pytest.approx((110, 150), abs=0.01)
    assert len(towers(shop)) == 8
    pixels = shop.screenshot()
    assert pixels.shape[:2] == (480, 320)
    assert tuple(pixels[150, 110]) == (255, 0, 0)
    assert tuple(pixels[150, 140]) == (0, 0, 255)


@pytest.mark.parametrize("end", ["refused", "paused"])
def test_it_springs_back(shop, end):
    finger = carry(shop, (150, 440), (150, 400), (150, 320))
    if end == "paused":
        shop.top.stack.push(PauseOverlay())
    else:
        finger.up()
    heights = []
    for _ in range(17):
        shop.step()
        heights.append(min(y for _, y in towers(shop)))
    assert heights == sorted(heights)
    assert 320 < heights[3] < heights[-1] == 440
    assert shop.layers[0].built == []


def test_a_drag_along_the_list_scrolls_unless_the_finger_rested_first(shop):
    finger = shop.touch_down(250, 440)
    shop.wait(0.4)
    finger.move(100, 440)
    shop.step()
    assert towers(shop)[-1] == pytest.approx((100, 440), abs=0.01)
    assert shop.layers[0].view.offset.x == 0
    finger.up()
    shop.drag((250, 440), (100, 430))
    assert shop.layers[0].view.offset.x > 100


def test_of_two_with_one_label_only_the_touched_one_moves(shop):
    shop.layers[0].view.offset = (300, 0)
    shop.step()
    carry(shop, (150, 440), (150, 400), (150, 350))
    assert [x for x, y in towers(shop) if y < 400] == [pytest.approx(150, abs=0.01)]
    assert (50, 440) in towers(shop)


def test_a_tap_drops_nothing_and_a_kept_one_knows_its_finger():
    dropped = []

    class Table(Layer):
        def on_add(self):
            self.card = Draggable("Ace", lambda canvas: canvas.circle((0, 0), 9), dropped.append, rect=(0, 0, 40, 40))

        def on_render(self, canvas):
            with canvas.transform(100, 100, scale=2):
                canvas.draw(self.card)

    sim = play(Table)
    sim.tap("Ace")
    assert (dropped, sim.top.card.point) == ([], None)
    finger = carry(sim, (140, 140), (30, 300))
    assert sim.top.card.point == Vec(30, 300)
    finger.up()
    sim.step()
    assert (dropped, sim.top.card.point) == ([(30, 300)], None)


def test_a_view_that_scrolls_both_ways_gives_it_up_only_to_a_resting_finger(tmp_path):
    write_picture(tmp_path / "pin.png", size=(200, 100))
    dropped = []

    class Board(Layer):
        def on_add(self):
            self.view = ScrollView((0, 0, 300, 300), (900, 900))
            self.pin = Draggable("Pin", Sprite("pin", 7, 7), dropped.append, rect=(150, 150, 50, 50))

        def on_render(self, canvas):
            with self.view.content(canvas):
                canvas.draw(self.pin)

    sim = play(Board, assets=tmp_path)
    assert sim.find_all("pin")[0].rect == Rect(150, 162.5, 50, 25)
    sim.drag((175, 175), (125, 125))
    assert sim.top.view.offset.x > 30
    sim.wait(2)
    sim.drag("Pin", (20, 20))
    assert dropped == [(20, 20)]


def test_mistakes_are_named():
    with pytest.raises(UsageError, match="cannot draw 3"):
        Draggable("Ace", 3, print, rect=(0, 0, 9, 9))
    with pytest.raises(UsageError, match="'Ace' needs a function"):
        Draggable("Ace", [], None, rect=(0, 0, 9, 9))


def test_a_drag_is_replayed_traced_and_written_as_a_test_by_name(shop, tmp_path):
    carry(shop, (150, 440), (150, 400), (120, 300), (80, 250)).up()
    shop.wait(0.5)
    path = tmp_path / "take.jsonl"
    shop.save_recording(path)
    assert "Built 1" in Simulator.replay(path).texts
    assert write_trace(path, tmp_path / "trace.html").divergence is None
    generate_test(path, tmp_path / "test_take.py")
    assert 'sim.drag("Cannon", (80, 250))' in (tmp_path / "test_take.py").read_text()


def test_the_monkey_drags_what_can_be_dragged(shop):
    runner = StepRunner(shop.session)
    dragged = set()
    for seed in range(20):
        shop.layers[0].view.offset = (0, 0)
        shop.wait(0.3)
        now = Situation(shop.session.device, {}, [], Random(seed))
        move = move_kinds()["drag"]
        assert move.random_weight(now) > 0
        for step in move.steps(now, now.random.choice(move.options(now)).args, 1):
            assert runner.attempt(step)
            assert step.start is None or not isinstance(step.start, str)
            dragged.add(step.args[0])
    assert dragged >= {"Bow", "Cannon", "Frost"}
    assert len({point for _, point in shop.layers[0].built}) >= 3


def test_the_monkey_finds_a_fault_in_a_drop(tmp_path):
    write_picture(tmp_path / "assets" / "tower.png")
    fault = run_monkey(write(tmp_path / "game.py", SHOP.replace("return True", "raise KeyError(name)")), seed=1).fault
    assert fault.gestures == 1
    assert "KeyError" in fault.crash.summary


def test_a_second_finger_cannot_drop_what_the_first_is_carrying(shop):
    first = carry(shop, (150, 440), (150, 400), (100, 60))
    second = carry(shop, (150, 440), (150, 400), (200, 60))
    second.up()
    shop.step()
    assert pytest.approx((100, 60), abs=0.01) in towers(shop)
    first.up()
    shop.step()
    assert shop.layers[0].built == [("Cannon", pytest.approx((100, 60), abs=0.01))]


def test_one_made_in_each_frame_is_not_dropped_once_it_is_disabled():
    dropped = []

    def render(layer, canvas):
        canvas.draw(Draggable("Ace", [], dropped.append, rect=(0, 0, 60, 60), enabled=layer.device.frame < 4))

    sim = play(spy(render=render))
    sim.step()
    carry(sim, (30, 30), (90, 90), (120, 120), (150, 150)).up()
    sim.step()
    assert dropped == []


def card_in_a_list(dropped, transform):
    """A list that scrolls across, with one card about (100, 400). `transform(frame)` gives the options around that."""
    view = ScrollView((0, 350, 320, 100), (900, 100))
    card = Draggable("Ace", [], dropped.append, rect=(-40, -40, 80, 80))

    def render(layer, canvas):
        with view.content(canvas), canvas.transform(100, 50), canvas.transform(**transform(layer.device.frame)):
            canvas.draw(card)

    sim = play(spy(render=render))
    sim.step()
    return sim, view


def test_the_drop_is_at_the_finger_although_the_card_slid_before_it_was_picked_up():
    dropped = []
    sim, _ = card_in_a_list(dropped, lambda frame: {"x": 5 * frame})
    carry(sim, (100, 400), (100, 399), (100, 398), (100, 300), (60, 90)).up()
    sim.step()
    assert dropped == [pytest.approx((60, 90))]


@pytest.mark.parametrize("rotation", [0, 45, 90])
def test_a_turned_card_tells_a_scroll_by_the_list_s_own_axis(rotation):
    dropped = []
    sim, view = card_in_a_list(dropped, lambda frame: {"rotation": rotation})
    sim.drag((100, 400), (100, 100))
    sim.wait(0.3)
    sim.drag((100, 400), (20, 400))
    assert dropped == [pytest.approx((100, 100))]
    assert view.offset.x > 50
