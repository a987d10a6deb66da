"""Keys and controllers, as a game meets them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Button, Event, Game, Joystick, Layer, TextField, Vec
from engine.errors import InvalidValueError
from simulator import Simulator


class Listener(Layer):
    keeps = ()

    def on_add(self):
        self.log = []
        self.seen = []

    def on_key_down(self, key):
        self.log.append(f"+{key}")
        return key in self.keeps

    def on_key_up(self, key):
        self.log.append(f"-{key}")

    def on_update(self):
        self.seen = list(self.device.keys)


class Pad(Listener):
    def on_add(self):
        super().on_add()
        self.shots = 0
        self.fire = Button("Fire", self.shoot, anchor="top", key=["Space", "pad_a", "f"])
        self.stick = Joystick()
        self.name = TextField("Name", rect=(20, 100, 200, 44))

    def shoot(self):
        self.shots += 1

    def on_render(self, canvas):
        canvas.draw([self.fire, self.stick, self.name])


class Blocker(Layer):
    event_filter = Event.KEYBOARD


def launch(*layers):
    sim = Simulator(Game(*layers), "iphone-15")
    sim.step()
    return sim


def test_held_keys_are_a_set_in_the_order_pressed():
    sim = launch(Listener)
    for key in ("z", "Left", "pad_x", "z"):
        sim.key_down(key)
    assert sim.top.seen == ["z", "left", "pad_x"]
    assert sim.top.device.keys == {"z", "left", "pad_x"}
    assert list(sim.top.device.keys & {"z", "left", "q"}) == ["left", "z"]
    sim.key_up("left")
    sim.key_up("left")
    assert sim.top.log == ["+z", "+left", "+pad_x", "-left"]


@pytest.mark.parametrize(
    "use",
    [
        lambda sim: sim.press("spcae"),
        lambda sim: Button("Go", key=["a", "spcae"]),
        lambda sim: "spcae" in sim.top.device.keys,
    ],
)
def test_a_misspelt_key_is_refused(use):
    with pytest.raises(InvalidValueError, match=r"no key 'spcae'. Did you mean 'space'"):
        use(launch(Listener))


def test_a_press_within_one_frame_is_seen_by_polling():
    sim = launch(Listener)
    sim.send("key_down", key="x")
    sim.key_up("x")
    assert sim.top.seen == ["x"]
    assert sim.top.log == ["+x", "-x"]


def test_a_handler_can_keep_a_key_from_lower_layers():
    sim = launch(Pad, Listener)
    sim.top.keeps = ("space", "left")
    sim.press("space")
    sim.key_down("left")
    sim.press("q")
    below = sim.layers[0]
    assert (below.shots, below.stick.vector, below.log) == (0, Vec(), ["+q", "-q"])


def test_a_filter_blocks_handlers_polling_and_controls():
    sim = launch(Pad)
    pad = sim.top
    sim.key_down("right")
    sim.key_down("space")
    pad.stack.push(Blocker())
    sim.step()
    assert (pad.log, pad.seen, pad.stick.vector, pad.fire.held) == (["+right", "-right"], [], Vec(), False)
    sim.key_up("space")
    sim.press("f")
    pad.stack.pop()
    sim.step()
    assert (pad.shots, pad.seen, pad.stick.vector) == (0, ["right"], Vec(1, 0))


def test_a_button_is_held_until_the_last_of_its_keys_is_up():
    sim = launch(Pad)
    pad = sim.top
    sim.key_down("space")
    sim.key_down("pad_a")
    sim.key_up("space")
    assert (pad.fire.held, pad.shots) == (True, 0)
    sim.key_up("pad_a")
    assert (pad.fire.held, pad.shots, pad.log) == (False, 1, [])
    pad.fire.enabled = False
    sim.press("f")
    assert pad.shots == 1


def test_a_joystick_follows_keys_and_a_stick_and_yields_to_a_finger():
    sim = launch(Pad)
    stick = sim.top.stick
    sim.key_down("right")
    sim.key_down("w")
    assert stick.vector == pytest.approx((0.7071, -0.7071), abs=1e-4)
    finger = sim.touch_down(*sim.session.device.scene.controls[1].point + (-48, 0))
    sim.step()
    assert stick.vector == (-1, 0)
    finger.up()
    sim.key_up("w")
    assert stick.vector == (1, 0)
    sim.key_up("right")
    assert stick.vector == (0, 0)
    sim.stick(0, 0.5)
    assert stick.vector == (0, 0.5)
    with pytest.raises(InvalidValueError, match="from -1 to 1"):
        sim.stick(2, 0)


def test_of_two_joysticks_the_left_has_wasd():
    class Twin(Layer):
        def on_add(self):
            self.aim = Joystick("bottom_right")
            self.walk = Joystick()

        def on_render(self, canvas):
            canvas.draw([self.aim, self.walk])

    sim = launch(Twin)
    sim.key_down("a")
    sim.key_down("up")
    assert (sim.top.walk.vector, sim.top.aim.vector) == ((-1, 0), (0, -1))


@pytest.mark.parametrize("event", ["lock", "call", "home", "release_keys"])
def test_an_interruption_releases_everything_and_calls_no_action(event):
    sim = launch(Pad)
    pad = sim.top
    sim.key_down("space")
    sim.key_down("left")
    sim.send(event)
    sim.step()
    assert (pad.fire.held, pad.stick.vector, pad.log) == (False, Vec(), ["+left", "-left"])
    sim.resume()
    sim.key_up("space")
    assert (pad.shots, pad.seen) == (0, [])


def test_typing_presses_no_button():
    sim = launch(Pad)
    pad = sim.top
    sim.key_down("d")
    sim.tap("Name")
    sim.press("f")
    sim.type("f ")
    assert (pad.name.value, pad.shots, pad.stick.vector, pad.log) == ("f ", 0, Vec(), ["+d", "-d"])
    sim.press("pad_a")
    assert pad.shots == 1


def test_a_game_keeps_its_own_key_and_on_key_down():
    class PianoKey(Button):
        def __init__(self, key):
            self.key = key
            super().__init__(key)

        def on_key_down(self, note, loudness):
            raise AssertionError

    class Piano(Layer):
        on_key_up = "a note"

        def __init__(self):
            self.on_key_down = lambda note, loudness: pytest.fail("called")
            self.first = PianoKey("a")

        def on_render(self, canvas):
            canvas.draw(self.first)

    sim = launch(Piano)
    sim.key_down("a")
    assert (sim.top.first.key, sim.top.first.held) == ("a", False)


_KEY_EVENTS = st.tuples(st.sampled_from(["key_down", "key_up"]), st.sampled_from(["left", "q", "space", "f"]))
_OTHERS = st.tuples(st.sampled_from(["step", "lock", "resume", "block", "unblock"]), st.none())


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(_KEY_EVENTS | _OTHERS, max_size=25))
def test_each_key_that_goes_down_comes_up_once(moves):
    with launch(Pad) as sim:
        pad = sim.top
        for kind, key in moves:
            if key:
                sim.send(kind, key=key)
            elif kind == "block":
                pad.stack.push(Blocker())
            elif kind != "unblock":
                getattr(sim, kind)()
            elif sim.top is not pad:
                pad.stack.pop()
        sim.send("release_keys")
        sim.step()
        for key in ("left", "q", "space", "f"):
            signs = "".join(entry[0] for entry in pad.log if entry[1:] == key)
            assert signs == "+-" * (len(signs) // 2)
        assert (pad.fire.held, pad.fire.finger, pad.stick.vector) == (False, None, Vec())


def test_two_buttons_with_one_text_each_follow_their_own_key():
    fired = []

    class Duel(Layer):
        def on_render(self, canvas):
            canvas.draw(Button("Fire", lambda: fired.append("left"), anchor="left", key="f"))
            canvas.draw(Button("Fire", lambda: fired.append("right"), anchor="right", key="j"))

    sim = Simulator(Game(Duel))
    sim.step()
    sim.key_down("f")
    sim.press("j")
    sim.key_up("f")
    assert fired == ["right", "left"]
