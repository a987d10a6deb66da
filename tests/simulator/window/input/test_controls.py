"""The mouse and the keys, as the game feels them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Game, Vec
from engine.errors import InvalidValueError
from simulator.window.app import Settings
from simulator.window.input.commands import BY_KEY, COMMANDS
from simulator.window.input.key_fingers import parse_keys
from tests.simulator.window.harness import FIXED, Harness
from tests.spies import ORIENTATIONS, TOUCHES, spy, write, write_picture


@pytest.fixture
def listen(open_window):
    def listen(*events, keys=(), **options):
        keys = parse_keys(keys)
        return open_window(Game(lambda: spy(*events)), Settings(mute=True, keys=keys), **options)

    return listen


def drag(window, *points, button="left", modifiers=(), release=True):
    window.controls.press(window.at(*points[0]), button, modifiers)
    for point in points[1:]:
        window.play()
        window.controls.move(window.at(*point), [button], modifiers)
    window.play()
    if release:
        window.controls.release(button)
        window.play()


def fingers(window):
    return sorted(window.device.touch_screen.fingers.values())


def test_a_drag_off_the_screen_stays_at_its_edge_and_ends_there(listen):
    window = listen(*TOUCHES)
    drag(window, (100, 100), (-900, 120))
    assert window.top.heard == ["touch_began", "touch_moved", "touch_ended"]
    assert window.top.log[-1][1].position == (0, 120)


def test_a_fast_mouse_keeps_its_path_but_not_every_report(listen):
    window = listen("touch_moved")
    window.controls.press(window.at(0, 100), "left")
    for x in range(1, 101):
        window.controls.move(window.at(x, 100), ["left"])
    window.play()
    assert [touch.x for touch in window.top.values("touch_moved")] == list(range(4, 101, 8))


def test_losing_focus_cancels_every_finger_and_the_tilt(listen):
    window = listen(*TOUCHES, keys=["a=10,10"])
    window.tap(50, 50, "right")
    window.controls.key_down("a")
    window.controls.key_down("left")
    drag(window, (100, 100), modifiers=["alt"], release=False)
    assert len(fingers(window)) == 4
    window.controls.lose_focus()
    window.play(10)
    assert window.top.heard == ["touch_began"] * 4 + ["touch_cancelled"] * 4
    assert window.device.sensors.gravity == (0, -1, 0)


def test_a_release_that_the_system_lost_is_noticed_at_the_next_move(listen):
    window = listen()
    drag(window, (100, 100), release=False)
    window.controls.move(window.at(120, 100))
    window.play()
    assert not fingers(window)


@pytest.mark.parametrize("modifier", ["alt", "ctrl"])
@pytest.mark.parametrize("orientation", ORIENTATIONS)
def test_alt_drag_pinches_and_twists(listen, orientation, modifier):
    window = listen("pinch", "twist", orientation=orientation)
    center = window.device.viewport.center
    drag(window, center + (50, 0), center + (60, 60), center + (0, 100), modifiers=[modifier])
    assert window.top.values("pinch")[-1].scale == pytest.approx(2)
    assert window.top.values("twist")[-1].degrees == pytest.approx(90)
    assert not fingers(window)


def test_alt_shift_drag_moves_both_fingers_and_their_pivot(listen):
    window = listen()
    drag(window, (200, 240), (210, 300), modifiers=["alt", "shift"], release=False)
    assert fingers(window) == [(130, 300), (210, 300)]
    drag(window, (170, 280), modifiers=["alt"], release=False)
    assert fingers(window) == [(170, 280), (170, 320)]


def test_the_pivot_follows_the_pointer_while_alt_and_shift_are_held(listen):
    window = listen()
    window.controls.move(window.at(100, 100))
    window.controls.key_down("alt")
    window.controls.key_down("shift")
    window.controls.move(window.at(110, 80))
    assert window.controls.fingers.pivot == (170, 220)


@pytest.mark.parametrize("notches", [1, -1])
def test_the_wheel_pinches_about_the_pointer_and_lets_go(listen, notches):
    window = listen("pinch", "click")
    for _ in range(3):
        window.controls.scroll(window.at(120, 200), notches)
        window.play(2)
    assert sum(fingers(window), Vec()) / 2 == pytest.approx((120, 200))
    window.play(30)
    assert window.top.values("pinch")[-1].scale == pytest.approx(1.12 ** (3 * notches), rel=0.01)
    assert not fingers(window) and "click" not in window.top.heard


def test_the_wheel_with_shift_twists(listen):
    window = listen("twist")
    window.controls.key_down("shift")
    for _ in range(5):
        window.controls.scroll(window.at(0, 0), 1)
        window.play()
    assert window.top.values("twist")[-1].degrees == pytest.approx(60, abs=0.1)


def test_the_wheel_puts_its_fingers_down_again_when_it_runs_out_of_screen(listen):
    window = listen("touch_began")
    for _ in range(40):
        window.controls.scroll(window.at(160, 240), 1)
        window.play()
        assert len(fingers(window)) == 2
    assert len(window.top.log) == 6


@pytest.mark.parametrize("button", ["left", "right"])
def test_a_pinned_finger_stays_can_be_dragged_and_lifts_at_a_click(listen, button):
    window = listen(*TOUCHES)
    window.tap(60, 400, "right")
    window.tap(250, 400)
    assert fingers(window) == [(60, 400)] and window.says("click to lift")
    drag(window, (65, 400), (95, 380), button=button)
    assert fingers(window) == [(90, 380)]
    window.tap(95, 385, button)
    assert not fingers(window) and not window.says("click to lift")


def test_a_sixth_finger_or_a_rotation_takes_the_pins_away(listen):
    window = listen("touch_cancelled")
    for x in range(20, 300, 50):
        window.tap(x, 100, "right")
    assert len(window.top.log) == 5 and not window.controls.fingers.down
    window.tap(20, 100, "right")
    window.do("rotate_left")
    window.play()
    assert len(window.top.log) == 6 and not window.controls.fingers.pinned


@pytest.mark.parametrize("orientation", ["landscape_left", "landscape_right"])
def test_a_key_is_a_finger_at_a_game_point_and_no_longer_a_command(listen, orientation):
    window = listen(*TOUCHES, keys=["Space=420,260", "left=10,20"], orientation=orientation)
    window.controls.key_down("space")
    window.type(" ")
    window.controls.key_down("left")
    window.play(5)
    assert [touch.position for touch in window.top.values("touch_began")] == [(420, 260), (10, 20)]
    window.controls.key_up("space")
    window.play()
    assert window.top.heard[2:] == ["touch_ended", "click"] and not window.app.device.tilt.now
    window.do("help")
    assert window.says("+P")


def test_a_key_that_comes_up_under_another_name_still_lifts(listen):
    window = listen(keys=["1=10,10"])
    window.controls.key_down("1")
    window.controls.key_up("exclam")
    window.play()
    assert not fingers(window)


def test_a_key_whose_point_is_off_the_screen_says_so(listen):
    window = listen(*TOUCHES, keys=["a=420,260"])
    window.controls.key_down("a")
    window.play()
    assert not window.top.log and window.says("--key a is off the screen")


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (["space"], "not KEY=X,Y"),
        (["a=nan,1"], "not KEY=X,Y"),
        (["spce=1,2"], "Did you mean 'space'"),
        (["a=400,400"], "off the iPhone's screen"),
        (["a=-1,4"], "off the iPhone's screen"),
        (["a=1,2", "A=3,4"], "twice"),
    ],
)
def test_bad_keys(listen, keys, words):
    with pytest.raises(InvalidValueError, match=words):
        listen(keys=keys)


def test_a_keys_point_is_in_the_games_units(open_window):
    game = Game(lambda: spy("touch_began"), size=(1000, 1000), fit="letterbox")
    window = open_window(game, Settings(mute=True, keys={"a": Vec(900, 800)}))
    window.controls.key_down("a")
    window.play()
    assert window.top.log[0][1].position == pytest.approx((900, 800), abs=0.1)


@pytest.mark.parametrize("face", [None, "face_up", "face_down"])
@pytest.mark.parametrize("orientation", ORIENTATIONS)
def test_a_ball_rolls_the_way_of_the_arrow_and_the_phone_springs_back(listen, orientation, face):
    window = listen("accelerate", orientation=orientation)
    if face:
        window.do(face)
    window.play(2)
    rest = window.top.log[-1][1]
    for key, direction in {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}.items():
        window.controls.key_down(key)
        window.play(10)
        pull = window.top.log[-1][1]
        assert pull.screen.dot(direction) >= 0.5 and pull != rest
        assert pull.x**2 + pull.y**2 + pull.z**2 == pytest.approx(1, abs=0.01)
        window.controls.key_up(key)
        window.play(10)
        assert window.top.log[-1][1] == rest
    assert window.device.orientation == orientation


def test_dragging_the_body_tilts(listen):
    window = listen(*TOUCHES)
    drag(window, (160, -20), (500, -20), release=False)
    window.play(10)
    assert window.device.sensors.gravity == (0.5, -0.866, 0) and not window.top.log
    window.controls.release("left")
    window.play(10)
    assert window.device.sensors.gravity == (0, -1, 0)


def test_quick_turns_add_up_and_a_flat_phone_is_picked_up_as_it_was(listen):
    window = listen()
    window.do("rotate_left", "rotate_left", "face_up")
    window.play()
    assert (window.device.held, window.device.orientation) == ("face_up", "portrait_upside_down")
    window.do("face_up")
    window.play()
    assert window.device.held == "portrait_upside_down"


def test_typing_goes_to_the_game_only_while_it_shows_the_keyboard(listen):
    window = listen("text")
    window.type("a")
    window.device.keyboard.show()
    window.play(20)
    window.type("é ?.\b\n")
    window.controls.key_down("m", ["ctrl"])
    window.type("\n")  # as Windows follows Ctrl+M
    window.tap(16, 290)
    assert "".join(window.top.values("text")) == "é ?.\b\nq"
    assert not window.timeline.paused and not window.says("One finger")


def test_a_dropped_picture_is_a_photo(listen, tmp_path):
    window = listen("photo")
    window.controls.drop([str(write_picture(tmp_path / "cat.png", (40, 30)))])
    window.controls.drop([str(write(tmp_path / "cat.txt", "a cat"))])
    window.play()
    assert [(image.width, image.height) for image in window.top.values("photo")] == [(40, 30)]
    assert window.says("cat.txt")


def test_a_phone_with_no_camera_says_so(listen, tmp_path):
    window = listen(device="ipod-touch")
    window.controls.drop([str(write_picture(tmp_path / "cat.png"))])
    assert window.says("has no camera")


def test_no_two_commands_share_a_key():
    assert len(BY_KEY) == sum(len(command.keys) for command in COMMANDS.values())


POINTS = st.builds(Vec, st.integers(-50, 750), st.integers(-50, 820))
BUTTONS, MODIFIERS = st.sampled_from(["left", "right"]), st.sets(st.sampled_from(["alt", "shift"]))
KEYS = st.sampled_from(["a", "left", "alt", "shift"])
ACTIONS = st.one_of(
    st.tuples(st.just("press"), POINTS, BUTTONS, MODIFIERS),
    st.tuples(st.just("press"), st.builds(Vec, st.integers(200, 480), st.integers(240, 540)), BUTTONS, MODIFIERS),
    st.tuples(st.just("move"), POINTS, st.sets(BUTTONS), MODIFIERS),
    st.tuples(st.just("release"), BUTTONS),
    st.tuples(st.just("scroll"), POINTS, st.integers(-9, 9)),
    st.tuples(st.sampled_from(["key_down", "key_up"]), KEYS),
    st.tuples(st.just("do"), st.sampled_from(sorted(COMMANDS.keys() - {"save", "screenshot", "larger", "quit"}))),
    st.tuples(st.just("play"), st.integers(0, 5)),
)


@settings(max_examples=25)
@given(st.lists(ACTIONS, min_size=15, max_size=50))
def test_whatever_the_input_no_finger_is_left_stuck(tmp_path, actions):
    window = Harness(
        write(tmp_path / "game.py", FIXED), Settings(mute=True, keys={"a": Vec(9, 9)}), device="iphone-3gs"
    )
    for name, *arguments in actions:
        getattr(window if name in ("do", "play") else window.controls, name)(*arguments)
        if name == "do":
            window.draw()
    window.controls.lose_focus()
    window.app.screen.editor = None
    window.timeline.play()
    window.play(0)
    window.play(30)
    assert window.timeline.live and not fingers(window)
    assert not any(layer.held for layer in window.device.layers)
    window.app.close()
