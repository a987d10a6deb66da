"""A recording that follows its targets, on a changed game and on other screens."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulator import RecordingError, Simulator
from simulator.recording.reader import read_recording
from simulator.replay.update import UpdateError, update_recording
from tests.simulator.recording.takes import record, write_game
from tests.spies import write, write_picture

GAME = """
from engine import *

GOODS = ["Sword", "Shield", "Potion"]

class Title(Screen):
    transition_off = 0
    def on_render(self, canvas):
        canvas.draw(Button("Shop", lambda: self.stack.replace(Shop()), rect=(60, 100, 200, 50)))
        canvas.draw(Button("Wipe", self.storage.clear, rect=(60, 200, 200, 50)))

class Shop(Screen):
    transition_on = 0
    def on_add(self):
        self.view = ScrollView((0, 0, 320, 300), (320, 60 * len(GOODS)))
    def on_render(self, canvas):
        with self.view.content(canvas):
            for row, name in enumerate(GOODS):
                canvas.text(name, 10, 60 * row + 15)
                canvas.draw(Button("Buy", lambda name=name: self.buy(name), rect=(200, 60 * row, 100, 50)))
        count = self.storage.get("count", 0)
        canvas.draw(Slider("Count", count, self.count, rect=(10, 320, 300, 44), maximum=4, step=1))
        canvas.draw(Button("Fight 10", lambda: self.stack.replace(Field()), anchor="bottom_right"))
    def buy(self, name):
        self.storage["bought"] = name
    def count(self, value):
        self.storage["count"] = value

class Field(Layer):
    def on_add(self):
        self.ship = Sprite("ship", 50, 60)
        self.dock = Rect(200, self.viewport.height - 90, 80, 60)
        self.is_held = False
    def on_render(self, canvas):
        canvas.rect(self.dock, "navy")
        canvas.text("Dock", rect=self.dock, align="center")
        canvas.draw(self.ship)
    def on_touch_began(self, touch):
        self.is_held = self.ship.contains(touch)
    def on_touch_moved(self, touch):
        if self.is_held:
            self.ship.position = touch.position
    def on_touch_ended(self, touch):
        self.storage["docked"] = self.is_held and self.dock.contains(touch)

class Tutorial(Screen):
    def on_render(self, canvas):
        canvas.draw(Button("Next", lambda: self.stack.replace(Shop())))

game = Game(Title)
"""
STORED = {"bought": "Shield", "count": 3, "docked": True}


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_picture(tmp_path / "assets" / "ship.png")
    with Simulator(write(tmp_path / "game.py", GAME)) as sim:
        sim.step(5)
        sim.tap(150, 120)
        sim.step(5)
        sim.tap(250, 85)
        sim.drag(sim.find_all("Count")[0].rect.center + (100, 0), (235, 342), seconds=0.1)
        sim.tap("Fight 10")
        sim.step(5)
        sim.drag((50, 60), (215, 400), seconds=0.2)
        sim.step(5)
        assert dict(sim.storage) == STORED
        return sim.save_recording("run.jsonl")


def edit(*changes):
    source = Path("game.py").read_text()
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    Path("game.py").write_text(source)


def without_targets(path):
    lines = [json.loads(line) for line in path.read_text().splitlines()]
    path.write_text("".join(json.dumps({k: v for k, v in line.items() if k != "targets"}) + "\n" for line in lines))


SWAPPED = [
    ("(60, 100, 200, 50)", "FIRST"),
    ("(60, 200, 200, 50)", "(60, 100, 200, 50)"),
    ("FIRST", "(60, 200, 200, 50)"),
]
FOLLOWED = {
    "swapped buttons": (SWAPPED, 're-aimed touch 1 at the Button "Shop" of Title'),
    "a longer transition": ([("transition_on = 0", "transition_on = 1")], "waited"),
    "a later layer": ([("self.stack.replace(Field())", "Timer(2, lambda: self.stack.replace(Field()))")], "for Field"),
    "reordered rows": ([('["Sword", "Shield",', '["Shield", "Sword",')], 'beside "Shield"'),
    "a row out of view": ([("GOODS = [", "GOODS = [f'Hat {n}' for n in range(20)] + [")], "scrolled to"),
    "a moved slider": ([("(10, 320, 300, 44)", "(0, 370, 300, 44)")], 'the Slider "Count"'),
    "another price": ([("Fight 10", "Fight 25"), ("bottom_right", "bottom_left")], '"Fight 10"'),
    "a moved sprite": ([('"ship", 50, 60', '"ship", 250, 100')], 'the sprite "ship"'),
    "a moved destination": ([("Rect(200, self", "Rect(10, self")], 'let go over the text "Dock"'),
}


@pytest.mark.parametrize("name", FOLLOWED)
def test_an_update_does_what_the_player_did(path, name):
    changes, words = FOLLOWED[name]
    edit(*changes)
    assert words in update_recording(path).message
    assert dict(Simulator.replay(path).storage) == STORED
    assert not update_recording(path).is_written


REFUSED = {
    "an added screen": (
        [('"Shop", lambda: self.stack.replace(Shop', '"Shop", lambda: self.stack.replace(Tutorial')],
        "goes to Tutorial",
    ),
    "a renamed button": (
        [('Button("Shop"', 'Button("Store"')],
        'touch 1 .* is on the Button "Shop" of Title, which is not drawn',
    ),
    "a removed row": ([('"Shield", ', "")], 'beside "Shield" of Shop, which is not drawn'),
    "a disabled button": ([('anchor="bottom_right"', 'anchor="bottom_right", enabled=False')], "which is disabled"),
    "a sprite off the screen": ([('"ship", 50, 60', '"ship", 900, 60')], "which is not on the screen"),
    "a removed destination": ([('"Dock"', '"Mine"')], 'let go over the text "Dock"'),
    "a button over the sprite": (
        [("canvas.draw(self.ship)", "canvas.draw([self.ship, Button('Menu', rect=(0, 0, 99, 99))])")],
        '"Menu" is there now',
    ),
}


@pytest.mark.parametrize("name", REFUSED)
def test_an_update_that_cannot_is_refused_with_the_step_and_a_picture(path, name):
    changes, words = REFUSED[name]
    before = path.read_bytes()
    edit(*changes)
    with pytest.raises(UpdateError, match=words) as caught:
        update_recording(path)
    assert caught.value.exit_code == 1 and path.read_bytes() == before
    assert "run-update.png" in str(caught.value) and Path("pocketsim-results/run-update.png").stat().st_size


def test_a_plain_replay_follows_nothing(path):
    edit(*SWAPPED)
    assert Simulator.replay(path, verify=False).layer_names == ["Title"]


def test_a_recording_without_targets_is_refused_if_it_goes_astray_and_gains_them_when_it_verifies(path):
    targets = list(read_recording(path).targets())
    without_targets(path)
    edit(*SWAPPED)
    with pytest.raises(UpdateError, match="stays in Title, where it went to Shop"):
        update_recording(path)
    edit(*SWAPPED)
    assert update_recording(path).is_written
    assert list(read_recording(path).targets()) == targets


def test_an_edited_touch_is_not_moved_back_to_its_old_target(path):
    path.write_text(path.read_text().replace('"x":250,"y":85', '"x":250,"y":145'))
    update_recording(path)
    assert Simulator.replay(path).storage["bought"] == "Potion"


def test_a_comment_stays_above_a_touch_that_is_moved(path):
    path.write_text(path.read_text().replace('{"frame":5,"event":"down"', '# To the shop\n{"frame":5,"event":"down"'))
    edit(*SWAPPED)
    update_recording(path)
    assert '# To the shop\n{"frame":5,"event":"down","finger":0,"x":150,"y":220}' in path.read_text()


def test_targets_are_kept_by_a_session_that_plays_on_from_a_replay(path):
    sim = Simulator.replay(path)
    sim.tap("Dock")
    longer = list(read_recording(sim.save_recording("longer.jsonl")).targets())
    assert longer[:-1] == list(read_recording(path).targets()) and longer[-1].locator.name in ("Dock", "ship")


@pytest.mark.parametrize("has_targets", [True, False])
@pytest.mark.parametrize("device", ["ipad", "iphone-15"])
def test_the_journey_is_made_on_another_screen(path, device, has_targets):
    if not has_targets:
        without_targets(path)
    assert dict(Simulator.replay(path, device=device).storage) == STORED


def test_targets_are_read_from_a_tool_that_writes_3_as_3_point_0(path):
    lines = [json.loads(line, parse_int=float) for line in path.read_text().splitlines()]
    rewritten = write(Path("rewritten.jsonl"), "".join(json.dumps(line) + "\n" for line in lines))
    targets = list(read_recording(rewritten).targets())
    assert targets and targets == list(read_recording(path).targets())


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4), st.lists, max_leaves=5
)


@given(key=st.sampled_from(["frame", "role", "panel", "box", "layer", "ordinal", "points_per_unit", "x"]), value=JSON)
def test_a_damaged_target_is_read_or_named(path, key, value):
    lines = [json.loads(line) for line in path.read_text().splitlines()]
    next(line for line in lines if "targets" in line)["targets"][0][key] = value
    damaged = write(Path("damaged.jsonl"), "".join(json.dumps(line) + "\n" for line in lines))
    try:
        assert len(list(read_recording(damaged).targets())) == len(list(read_recording(path).targets()))
    except RecordingError as error:
        assert '"targets" are damaged' in str(error)


TYPING = """
    class Play(Layer):
        name = ""

        def on_add(self):
            Timer(0.1, self.device.keyboard.show)

        def on_text(self, text):
            self.name += text

        def on_render(self, canvas):
            canvas.text(self.name, 10, 10)
"""


def test_typing_waits_for_a_keyboard_that_comes_later(tmp_path):
    path = record(tmp_path, TYPING, lambda sim: sim.type("Ada"))
    write_game(tmp_path, TYPING.replace("0.1", "1.1"))
    assert "waited 1.00 s for the keyboard" in update_recording(path).message
    assert Simulator.replay(path).top.name == "Ada"


def test_typing_with_no_keyboard_is_refused_unless_it_was_recorded_so(tmp_path, monkeypatch):
    def script(sim):
        sim.send("text", text="lost")
        sim.type("Ada")

    monkeypatch.chdir(tmp_path)
    path = record(tmp_path, TYPING, script)
    assert Simulator.replay(path, device="ipad").top.name == "Ada"
    write_game(tmp_path, TYPING.replace("keyboard.show", "keyboard.hide"))
    with pytest.raises(UpdateError, match=r"text is typed at frame 6 .* the keyboard is not up in Play"):
        update_recording(path)
