"""The mouse and the keys, as the game feels them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Game, Vec
from engine.errors import InvalidValueError
from simulator.device.profile import load_profile
from simulator.window.app import Settings
from simulator.window.commands import BY_KEY, COMMANDS
from simulator.window.key_fingers import parse_keys
from tests.simulator.window.desk import MENDED, Desk
from tests.spies import ORIENTATIONS, TOUCHES, spy, write, write_picture


@pytest.fixture
def listen(open_desk):
    def listen(*events, keys=(), **options):
        keys = parse_keys(keys, load_profile("iphone"))
        return open_desk(Game(lambda: spy(*events)), Settings(mute=True, keys=keys), **options)

    return listen


def drag(desk, *points, button="left", modifiers=(), release=True):
    desk.controls.press(desk.at(*points[0]), button, modifiers)
    for point in points[1:]:
        desk.play()
        desk.controls.move(desk.at(*point), [button], modifiers)
    desk.play()
    if release:
        desk.controls.release(button)
        desk.play()


def fingers(desk):
    return sorted(desk.device.touch_screen.fingers.values())


def test_a_drag_off_the_screen_stays_at_its_edge_and_ends_there(listen):
    desk = listen(*TOUCHES)
    drag(desk, (100, 100), (-900, 120))
    assert desk.top.heard == ["touch_began", "touch_moved", "touch_ended"]
    assert desk.top.log[-1][1].position == (0, 120)


def test_a_fast_mouse_keeps_its_path_but_not_every_report(listen):
    desk = listen("touch_moved")
    desk.controls.press(desk.at(0, 100), "left")
    for x in range(1, 101):
        desk.controls.move(desk.at(x, 100), ["left"])
    desk.play()
    assert [touch.x for touch in desk.top.values("touch_moved")] == list(range(4, 101, 8))


def test_losing_focus_cancels_every_finger_and_the_tilt(listen):
    desk = listen(*TOUCHES, keys=["a=10,10"])
    desk.tap(50, 50, "right")
    desk.controls.key_down("a")
    desk.controls.key_down("left")
    drag(desk, (100, 100), modifiers=["alt"], release=False)
    assert len(fingers(desk)) == 4
    desk.controls.lose_focus()
    desk.play(10)
    assert desk.top.heard == ["touch_began"] * 4 + ["touch_cancelled"] * 4
    assert desk.device.sensors.gravity == (0, -1, 0)


def test_a_release_that_the_system_lost_is_noticed_at_the_next_move(listen):
    desk = listen()
    drag(desk, (100, 100), release=False)
    desk.controls.move(desk.at(120, 100))
    desk.play()
    assert not fingers(desk)


@pytest.mark.parametrize("modifier", ["alt", "ctrl"])
@pytest.mark.parametrize("orientation", ORIENTATIONS)
def test_alt_drag_pinches_and_twists(listen, orientation, modifier):
    desk = listen("pinch", "twist", orientation=orientation)
    center = desk.device.viewport.center
    drag(desk, center + (50, 0), center + (60, 60), center + (0, 100), modifiers=[modifier])
    assert desk.top.values("pinch")[-1].scale == pytest.approx(2)
    assert desk.top.values("twist")[-1].degrees == pytest.approx(90)
    assert not fingers(desk)


def test_alt_shift_drag_moves_both_fingers_and_their_pivot(listen):
    desk = listen()
    drag(desk, (200, 240), (210, 300), modifiers=["alt", "shift"], release=False)
    assert fingers(desk) == [(130, 300), (210, 300)]
    drag(desk, (170, 280), modifiers=["alt"], release=False)
    assert fingers(desk) == [(170, 280), (170, 320)]


def test_the_pivot_follows_the_pointer_while_alt_and_shift_are_held(listen):
    desk = listen()
    desk.controls.move(desk.at(100, 100))
    desk.controls.key_down("alt")
    desk.controls.key_down("shift")
    desk.controls.move(desk.at(110, 80))
    assert desk.app.fingers.pivot == (170, 220)


@pytest.mark.parametrize("notches", [1, -1])
def test_the_wheel_pinches_about_the_pointer_and_lets_go(listen, notches):
    desk = listen("pinch", "click")
    for _ in range(3):
        desk.controls.scroll(desk.at(120, 200), notches)
        desk.play(2)
    assert sum(fingers(desk), Vec()) / 2 == pytest.approx((120, 200))
    desk.play(30)
    assert desk.top.values("pinch")[-1].scale == pytest.approx(1.12 ** (3 * notches), rel=0.01)
    assert not fingers(desk) and "click" not in desk.top.heard


def test_the_wheel_with_shift_twists(listen):
    desk = listen("twist")
    desk.controls.key_down("shift")
    for _ in range(5):
        desk.controls.scroll(desk.at(0, 0), 1)
        desk.play()
    assert desk.top.values("twist")[-1].degrees == pytest.approx(60, abs=0.1)


def test_the_wheel_takes_a_new_grip_when_it_runs_out_of_screen(listen):
    desk = listen("touch_began")
    for _ in range(40):
        desk.controls.scroll(desk.at(160, 240), 1)
        desk.play()
        assert len(fingers(desk)) == 2
    assert len(desk.top.log) == 6


@pytest.mark.parametrize("button", ["left", "right"])
def test_a_pinned_finger_stays_can_be_dragged_and_lifts_at_a_click(listen, button):
    desk = listen(*TOUCHES)
    desk.tap(60, 400, "right")
    desk.tap(250, 400)
    assert fingers(desk) == [(60, 400)] and desk.says("click to lift")
    drag(desk, (65, 400), (95, 380), button=button)
    assert fingers(desk) == [(90, 380)]
    desk.tap(95, 385, button)
    assert not fingers(desk) and not desk.says("click to lift")


def test_a_sixth_finger_or_a_rotation_takes_the_pins_away(listen):
    desk = listen("touch_cancelled")
    for x in range(20, 300, 50):
        desk.tap(x, 100, "right")
    assert len(desk.top.log) == 5 and not desk.app.fingers.down
    desk.tap(20, 100, "right")
    desk.do("rotate_left")
    desk.play()
    assert len(desk.top.log) == 6 and not desk.app.fingers.pinned


@pytest.mark.parametrize("orientation", ["landscape_left", "landscape_right"])
def test_a_key_is_a_finger_at_a_game_point_and_no_longer_a_command(listen, orientation):
    desk = listen(*TOUCHES, keys=["Space=420,260", "left=10,20"], orientation=orientation)
    desk.controls.key_down("space")
    desk.type(" ")
    desk.controls.key_down("left")
    desk.play(5)
    assert [touch.position for touch in desk.top.values("touch_began")] == [(420, 260), (10, 20)]
    desk.controls.key_up("space")
    desk.play()
    assert desk.top.heard[2:] == ["touch_ended", "click"] and not desk.app.phone.tilt.now
    desk.do("help")
    assert desk.says("+P")


def test_a_key_that_comes_up_under_another_name_still_lifts(listen):
    desk = listen(keys=["1=10,10"])
    desk.controls.key_down("1")
    desk.controls.key_up("exclam")
    desk.play()
    assert not fingers(desk)


def test_a_key_whose_point_is_off_the_screen_says_so(listen):
    desk = listen(*TOUCHES, keys=["a=420,260"])
    desk.controls.key_down("a")
    desk.play()
    assert not desk.top.log and desk.says("--key a is off the screen")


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
def test_bad_keys(keys, words):
    with pytest.raises(InvalidValueError, match=words):
        parse_keys(keys, load_profile("iphone"))


@pytest.mark.parametrize("face", [None, "face_up", "face_down"])
@pytest.mark.parametrize("orientation", ORIENTATIONS)
def test_a_ball_rolls_the_way_of_the_arrow_and_the_phone_springs_back(listen, orientation, face):
    desk = listen("accelerate", orientation=orientation)
    if face:
        desk.do(face)
    desk.play(2)
    rest = desk.top.log[-1][1]
    for key, direction in {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}.items():
        desk.controls.key_down(key)
        desk.play(10)
        pull = desk.top.log[-1][1]
        assert pull.screen.dot(direction) >= 0.5 and pull != rest
        assert pull.x**2 + pull.y**2 + pull.z**2 == pytest.approx(1, abs=0.01)
        desk.controls.key_up(key)
        desk.play(10)
        assert desk.top.log[-1][1] == rest
    assert desk.device.orientation == orientation


def test_dragging_the_body_tilts(listen):
    desk = listen(*TOUCHES)
    drag(desk, (160, -20), (500, -20), release=False)
    desk.play(10)
    assert desk.device.sensors.gravity == (0.5, -0.866, 0) and not desk.top.log
    desk.controls.release("left")
    desk.play(10)
    assert desk.device.sensors.gravity == (0, -1, 0)


def test_quick_turns_add_up_and_a_flat_phone_is_picked_up_as_it_was(listen):
    desk = listen()
    desk.do("rotate_left", "rotate_left", "face_up")
    desk.play()
    assert (desk.device.held, desk.device.orientation) == ("face_up", "portrait_upside_down")
    desk.do("face_up")
    desk.play()
    assert desk.device.held == "portrait_upside_down"


def test_typing_goes_to_the_game_only_while_it_shows_the_keyboard(listen):
    desk = listen("text")
    desk.type("a")
    desk.device.keyboard.show()
    desk.play(20)
    desk.type("é ?.\b\n")
    desk.controls.key_down("m", ["ctrl"])
    desk.type("\n")  # as Windows follows Ctrl+M
    desk.tap(16, 290)
    assert "".join(desk.top.values("text")) == "é ?.\b\nq"
    assert not desk.machine.paused and not desk.app.key_list_open


def test_a_dropped_picture_is_a_photo(listen, tmp_path):
    desk = listen("photo")
    desk.controls.drop([str(write_picture(tmp_path / "cat.png", (40, 30)))])
    desk.controls.drop([str(write(tmp_path / "cat.txt", "a cat"))])
    desk.play()
    assert [(image.width, image.height) for image in desk.top.values("photo")] == [(40, 30)]
    assert desk.says("cat.txt")


def test_a_phone_with_no_camera_says_so(listen, tmp_path):
    desk = listen(device="ipod-touch")
    desk.controls.drop([str(write_picture(tmp_path / "cat.png"))])
    assert desk.says("has no camera")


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
def test_whatever_the_hands_do_no_finger_is_left_stuck(tmp_path, actions):
    desk = Desk(write(tmp_path / "game.py", MENDED), Settings(mute=True, keys={"a": Vec(9, 9)}), device="iphone-3gs")
    for name, *arguments in actions:
        getattr(desk if name in ("do", "play") else desk.controls, name)(*arguments)
        if name == "do":
            desk.draw()
    desk.controls.lose_focus()
    desk.app.lesson, desk.app.speed = None, 1
    desk.machine.play()
    desk.play(0)
    desk.play(3)
    assert desk.machine.live and not fingers(desk)
    assert not any(layer.held for layer in desk.device.layers)
    desk.app.close()
