"""A divergence says what changed, in the game's terms."""

import pickle
import platform
import textwrap

import pytest

from simulator import DivergenceError, Simulator
from simulator.replay.playback import Playback
from tests.simulator.recording.takes import lines_of, record, rewrite, write_game
from tests.spies import write_picture, write_sound

GAME = """
class Play(Layer):
    def on_add(self):
        self.coin, self.map = Sprite("coin", 100, 100), TileMap(["#" * 5] * 5, {"#": "wall"})
        self.bag = self.storage.setdefault("bag", [])

    def on_click(self):
        CLICK

    def on_render(self, c):
        frame = self.device.frame
        c.circle((frame, 400), 5)  # so that no two frames are alike
DRAW
"""
COIN, MAP = "c.draw(self.coin)", "c.draw(self.map)"


def source(draw="pass", click="pass"):
    return GAME.replace("DRAW", textwrap.indent(draw, " " * 8)).replace("CLICK", click)


def divergence(folder, before, after):
    for name, color in (("coin", "red"), ("wall", "gray")):
        write_picture(folder / "assets" / f"{name}.png", color=color)
    write_sound(folder / "assets" / "pop.wav")
    path = record(folder, before)
    write_game(folder, after)
    with pytest.raises(DivergenceError) as caught:
        Simulator.replay(path)
    return caught.value


def coin(options):
    return f"c.draw(Sprite('coin', 100, 100, {options}))"


DRAWN = [
    ("c.text('Quit', 258, 438)", "c.text('Quit', 24, 22)", '"Quit" moved from (258, 438) to (24, 22)'),
    ("c.text('Score 10', 9, 9)", "c.text('Score 20', 9, 9)", '"Score 10" became "Score 20"'),
    (COIN, "pass", 'sprite "coin" is missing from (100, 100)'),
    ("pass", COIN, 'sprite "coin" is new at (100, 100)'),
    (COIN, "c.draw(Sprite('wall', 100, 100))", 'sprite "coin" became sprite "wall"'),
    (COIN, coin("scale=2"), 'sprite "coin" changed size from 32×32 to 64×64'),
    (COIN, coin("rotation=30"), 'sprite "coin" turned from 0° to 30°'),
    (COIN, coin("flip_x=True"), 'sprite "coin" is flipped'),
    (COIN, coin("color='red'"), 'sprite "coin" changed colour from #ffffff to #ff0000'),
    (COIN, coin("alpha=0.4"), 'sprite "coin" changed opacity from 1 to 0.4'),
    (COIN, coin("blend='additive'"), 'sprite "coin" changed blend from normal to additive'),
    (COIN, coin("smooth=False"), 'sprite "coin" changed its picture, smoothing or borders'),
    ("c.arc((99, 99), 50, 0, 90)", "c.arc((99, 99), 50, 0, 80)", "an arc changed its form, outline or gradient"),
    (
        "c.text('Go', 9, 9, shadow=(2, 2, 'red'))",
        "c.text('Go', 9, 9, shadow=(2, 2, 'blue'))",
        '"Go" changed its font, style or line breaks',
    ),
    (
        f"with c.composite(mask=self.coin): {COIN}",
        f"with c.composite(mask=self.coin, invert=True): {COIN}",
        "a composite changed its mask",
    ),
    (COIN, f"with c.clip((0, 0, 100, 200)): {COIN}", 'sprite "coin" is clipped differently'),
    (f"{MAP}\n{COIN}", f"{COIN}\n{MAP}", 'a tile map is drawn over sprite "coin", not under it'),
    (MAP, f"self.map[1, 1] = None\n{MAP}", "a tile map changed its content"),
    (f"if 95 < frame < 99: {COIN}", "pass", 'sprite "coin" is missing from (100, 100)'),
    ("pass", f"if 95 < frame < 99: {COIN}", 'sprite "coin" is new at (100, 100)'),
    (COIN, f"self.coin.x = 100 + (frame > 130)\n{COIN}", 'sprite "coin" moved from (100, 100) to (101, 100)'),
    (
        "c.draw(SpriteBatch('coin', 500, x=9, y=9))",
        "c.draw(SpriteBatch('coin', 400, x=9, y=9))",
        'sprite "coin" is drawn 400 times, not 500',
    ),
]


@pytest.mark.parametrize(("before", "after", "message"), DRAWN, ids=[row[2] for row in DRAWN])
def test_a_change_to_the_picture_is_named(tmp_path, before, after, message):
    error = divergence(tmp_path, source(before), source(after))
    assert [difference.message for difference in error.differences] == [message]
    assert f"\n  {message}\n" in str(error)


DONE = [
    ("self.storage['stars'] = 3", "pass", 'storage["stars"] was not written'),
    ("pass", "self.storage['stars'] = 3", 'storage["stars"] was written as 3, which is new'),
    ("self.storage['a'] = {'b': [1, 2]}", "self.storage['a'] = {'b': [1, 3]}", 'storage["a"]["b"][1] is 3, not 2'),
    ("self.bag.append('key')", "pass", 'storage["bag"] was not written'),
    ("del self.storage['bag']", "pass", 'storage["bag"] was not deleted'),
    ("Sound('pop').play()", "pass", 'sound "pop" was not played'),
    (
        "Sound('pop').play()",
        "Sound('pop').play(0.5)",
        'sound "pop" was played once at volume 0.5, not once at volume 1',
    ),
    ("self.device.vibrate()", "pass", "the device did not vibrate"),
    ("self.device.keyboard.show()", "pass", "the keyboard was not shown"),
]


@pytest.mark.parametrize(("before", "after", "message"), DONE, ids=[row[2] for row in DONE])
def test_a_change_to_what_the_game_does_is_named(tmp_path, before, after, message):
    error = divergence(tmp_path, source(click=before), source(click=after))
    assert (error.frame, error.differences[0].message) == (72, message)


def test_differences_are_filled_in_as_a_stepwise_replay_goes_on(tmp_path):
    error = divergence(tmp_path, source(COIN), source(f"self.coin.x = 100 + 20 * (frame > 100)\n{COIN}"))
    playback = Playback(error.recording)
    with pytest.raises(DivergenceError) as caught:
        while True:
            playback.advance(1)
    assert (playback.frame, caught.value.differences) == (101, [])
    playback.advance(30)
    (difference,) = caught.value.differences
    assert (caught.value.differences_frame, difference.recorded_rect) == (120, (84, 84, 32, 32))
    assert difference.rect == (104, 84, 32, 32)


def test_an_item_that_fades_in_is_shown_once_it_can_be_seen(tmp_path):
    draw = "c.text('Quit', X, 9, alpha=min(max(frame - 80, 0) / 30, 1))"
    error = divergence(tmp_path, source(draw.replace("X", "9")), source(draw.replace("X", "50")))
    assert (error.frame, error.differences_frame) == (81, 120)
    assert 'At frame 120:\n  "Quit" moved from (9, 9) to (50, 9)' in str(error)


def test_a_divergence_can_come_back_from_a_worker_process(tmp_path):
    error = divergence(tmp_path, source(COIN), source())
    copy = pickle.loads(pickle.dumps(error))
    assert (copy.frame, copy.differences, str(copy)) == (error.frame, error.differences, str(error))


def test_another_system_is_named_and_not_the_clock(tmp_path):
    header, first, *rest = lines_of(path := record(tmp_path))
    system = header["system"] | {"os": "FreeBSD amd64", "python": "3.99.0"}
    rewrite(path, [header | {"system": system}, first, *rest])
    assert Simulator.replay(path).frame == 150
    rewrite(path, [header | {"system": system}, first | {"checks": "0" * 480}, *rest])
    with pytest.raises(DivergenceError) as caught:
        Simulator.replay(path)
    assert f"on FreeBSD amd64, Python 3.99.0, and this is {platform.system()}" in str(caught.value)
    assert "clock" not in str(caught.value) and "numpy" not in str(caught.value)


@pytest.mark.parametrize("detail", ["[]", '[{"1":[0,0,0,0,0,0]},{}]', '[{},{"1":[5]}]'])
def test_detail_that_makes_no_sense_does_not_hide_the_divergence(tmp_path, detail):
    import base64
    import zlib

    header, first, *rest = lines_of(path := record(tmp_path))
    encoded = base64.b64encode(zlib.compress(detail.encode())).decode()
    rewrite(path, [header, first | {"checks": "0" * 480, "detail": encoded}, *rest])
    with pytest.raises(DivergenceError, match="diverges at frame 1 "):
        Simulator.replay(path)


def test_differences_that_read_alike_are_listed_once_with_their_number(tmp_path):
    error = divergence(tmp_path, source(f"for _ in range(3): {COIN}"), source())
    assert str(error).count('sprite "coin" is missing') == 1
    assert 'sprite "coin" is missing from (100, 100) (3 times)' in str(error)
