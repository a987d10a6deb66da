"""The window's panels, the phone's own screens, sound, and resting."""

import sys
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

from engine import Event, Game, Layer, Sprite, StrokeRecognizer, Vec
from engine.errors import PocketsimWarning
from simulator import Simulator
from simulator.window.input.commands import COMMANDS, MOUSE
from tests.simulator.window.harness import NOTEBOOK
from tests.spies import LIFE, spy, write, write_picture

ROOT = Path(__file__).parents[3]


def life(open_window, **options):
    window = open_window(Game(lambda: spy(*LIFE, "shake")), **options)
    window.top.log.clear()
    return window, window.top


def test_the_home_button_ends_the_game_and_its_icon_launches_it(open_window):
    window, first = life(open_window)
    window.tap(160, 524)
    assert first.heard == ["terminate"] and window.says("The game has ended")
    window.do("lock")
    assert window.says("Tap its icon first")
    window.tap(50, 70)
    assert window.app.screen.shows_game and window.top is not first


def test_with_multitasking_home_only_suspends(open_window):
    window, layer = life(open_window, device="iphone-4")
    window.do("home")
    window.play()
    assert window.says("in the background")
    window.tap(50, 70)
    assert layer.log == [("suspend", "home"), ("resume", None)]


@pytest.mark.parametrize(
    ("command", "words", "point", "heard"),
    [
        ("lock", "slide to unlock", (60, 434), "resume"),
        ("call", "Decline", (90, 434), "resume"),
        ("call", "Answer", (230, 434), "terminate"),
    ],
)
def test_the_lock_screen_and_a_call(open_window, command, words, point, heard):
    window, layer = life(open_window)
    window.do(command)
    window.play()
    window.tap(160, 240)
    assert window.says(words) and layer.log == [("suspend", command)]
    window.tap(*point)
    assert layer.heard == ["suspend", heard]


def test_toolbar_buttons_have_tips_and_act_only_when_released_on_them(open_window):
    window, layer = life(open_window)
    button = window.control("memory").center
    window.controls.move(button)
    assert window.says("Memory warning    " + COMMANDS["memory"].key_label())
    window.controls.press(button, "left")
    window.controls.move(button + (0, 90), ["left"])
    window.controls.release("left")
    for name in ("memory", "rotate_left", "shake"):
        window.click(window.control(name).center)
    window.play(10)
    assert layer.heard == ["memory_warning", "rotate", "shake"]


def test_the_key_list_and_the_manual_name_every_command(open_window):
    window, _ = life(open_window)
    window.type("?")
    texts, manual = window.texts(), (ROOT / "docs" / "window.md").read_text(encoding="utf-8")
    for title, key in [*MOUSE, *((command.title, command.key_label()) for command in COMMANDS.values())]:
        assert title in texts and key in texts
        assert f"`{key.replace('Cmd', 'Ctrl').replace('Option', 'Alt')}`" in manual
    window.controls.key_down("escape")
    assert not window.says("One finger") and not window.app.finished


def test_the_inspector_shows_the_stack_and_what_it_costs(open_window, tmp_path):
    write_picture(tmp_path / "sky.png", (320, 480))
    below = spy(name="Board", render=lambda layer, canvas: canvas.draw(Sprite("sky")))
    window = open_window(Game(below, spy(name="Pause", blocks=Event.TOUCH), assets=tmp_path))
    window.do("inspector")
    window.play()
    assert {"Pause", "Board", "sky.png", "1.0 MiB of 23.4 MiB", "Draw calls, for 1 quad"} <= set(window.texts())
    tips = {area.key: area.tip for area in window.app.ui.areas}
    assert [tips[0, "TOUCH"], tips[1, "TOUCH"], tips[1, "UPDATE"]] == [
        "Gets TOUCH, and blocks it", "Cut off from TOUCH", "Gets UPDATE"
    ]  # fmt: skip
    assert window.app.stage.layout.zoom == 1 and window.app.stage.wanted_size == (968, 772)


def test_the_inspector_splits_a_step_by_layer_only_while_it_is_open(open_window, processor):
    sampled = []

    class Slow(Layer):
        def on_update(self):
            sampled.append(sys.getprofile() is not None)
            processor.spend(0.003)

    class Quick(Layer):
        def on_render(self, canvas):
            processor.spend(0.001)

    window = open_window(Game(Slow, Quick))
    window.play(14)
    assert sampled and not any(sampled)
    window.do("inspector")
    for _ in range(14):
        processor.spend(1)  # on drawing the window, which is no part of a step
        window.play()
    texts = window.texts()
    shares = [text.split()[-1] for text in texts if " ms, " in text]
    assert "the engine" in texts
    assert shares == ["25%", "75%", "0%"]  # top first, and the engine last


def test_every_sensor_can_be_set_in_the_inspector(open_window):
    window = open_window(Game(Layer), device="iphone-4")
    window.do("inspector")
    window.draw()
    window.controls.scroll(window.app.stage.layout.inspector.center, -50)
    sliders = ["Latitude", "Longitude", "Microphone", "Compass", "Gyroscope x", "Gyroscope y", "Gyroscope z"]
    for key in [*sliders, "Tilt across", "proximity"]:
        window.click(window.control(key).at(0.999, 0.5))
    window.play(10)
    assert window.device.sensors.values == {
        "proximity": {"near": True}, "location": {"latitude": 90, "longitude": 180}, "microphone": {"level": 1},
        "compass": {"heading": 360}, "gyroscope": {"x": 2000, "y": 2000, "z": 2000},
    }  # fmt: skip
    assert window.device.sensors.gravity[0] == 0.5


def test_a_short_inspector_scrolls(open_window):
    window = open_window(Game(Layer))
    window.do("inspector")
    window.app.stage.resize((800, 400))
    assert window.control("Microphone").center not in window.app.stage.layout.inspector
    window.controls.scroll(window.app.stage.layout.inspector.center, -50)
    assert window.control("Microphone").center in window.app.stage.layout.inspector and window.says(
        "compass, gyroscope"
    )


def test_collision_maps_show_over_sprites(open_window, tmp_path):
    PIL.Image.fromarray(np.pad(np.full((16, 16, 4), 255, np.uint8), ((8, 8), (8, 8), (0, 0)))).save(
        tmp_path / "dot.png"
    )
    window = open_window(Game(spy(render=lambda _, canvas: canvas.draw(Sprite("dot", x=160, y=240))), assets=tmp_path))
    window.do("inspector")
    window.play()
    assert tuple(window.pixels()[388, 348]) == (255, 255, 255)
    window.click(window.control("maps").center)
    assert window.pixels()[388, 348, 1] < 160 and not window.pixels()[388, 360].any()


def test_limits_warn_shows_the_white_quad_that_the_phone_would(open_window, tmp_path):
    write_picture(tmp_path / "boss.png", (1200, 8))
    layer = spy(render=lambda _, canvas: canvas.draw(Sprite("boss", x=160, y=240)))
    window = open_window(Game(layer, assets=tmp_path), limits="warn")
    window.do("inspector")
    with pytest.warns(PocketsimWarning, match="boss.png"):
        window.play()
    assert tuple(window.pixels()[388, 348]) == (255, 255, 255) and window.says("drawn white")


def draw_stroke(window, points):
    window.draw()
    window.controls.press(window.at(*points[0]), "left")
    for point in points[1:]:
        window.controls.move(window.at(*point), ["left"])
    window.controls.release("left")


@pytest.mark.parametrize("orientation", ["portrait", "landscape_left"])
def test_a_taught_stroke_is_saved_and_known(open_window, notebook, orientation):
    window, roof = open_window(notebook, orientation=orientation), [(50, 200), (120, 80), (190, 200)]
    window.do("teach")
    window.type("\n")
    assert window.says("Draw the shape and type its name")
    draw_stroke(window, [(10, 60), (200, 60)])
    draw_stroke(window, roof)
    window.type("roo?\bf\n")
    window.play(10)
    assert StrokeRecognizer.load(notebook.parent / "strokes.yaml").recognize(roof) == ("roof", 1)
    assert window.top.frames == 0 and not window.top.held
    window.controls.key_down("escape")
    window.play(2)
    assert window.top.frames > 0


def test_a_stroke_goes_to_the_file_that_the_game_lists(open_window, notebook):
    spells = write(notebook.parent / "assets" / "spells.yaml", "version: 1\nstrokes:\n")
    write(notebook, NOTEBOOK.replace("(Layer):", "(Layer):\n    stroke_templates = ['circle', 'spells.yaml']"))
    window = open_window(notebook)
    window.do("teach")
    draw_stroke(window, [(10, 60), (200, 60), (10, 200)])
    window.type("seven")
    window.click(window.at(275, 450))
    assert StrokeRecognizer.load(spells).names == ["seven"]


def test_saving_twice_overwrites_nothing(open_window, notebook):
    window = open_window(notebook)
    window.tap(10, 100)
    window.do("save", "save", "screenshot")
    recordings, (picture,) = (sorted(Path("pocketsim-results").glob(f"*.{kind}")) for kind in ("jsonl", "png"))
    assert len(recordings) == 2
    assert np.array_equal(Simulator.replay(recordings[0]).screenshot(), PIL.Image.open(picture))


def test_with_no_room_in_the_working_folder_it_saves_in_the_data_folder(open_window, notebook, capsys):
    write(Path("pocketsim-results"), "in the way")
    open_window(notebook).do("save")
    assert "user-data" in capsys.readouterr().out


def test_an_idle_window_redraws_once_a_second_and_a_minimised_one_stops(open_window):
    window, redraws = open_window(Game(spy(render=lambda _, canvas: canvas.text("still")))), 0
    window.play(5)
    for _ in range(180):
        window.draw()
        window.play()
        redraws += window.app.needs_redraw
    assert redraws == 3
    window.app.minimised = True
    assert window.app.tick(window.app.now + 0.1) >= 0.2 and window.timeline.head == 185


def test_vibration_shakes_the_phone_but_not_the_finger(open_window):
    window = open_window(Game(spy(click=lambda layer, touch: layer.device.vibrate())))
    still = window.pixels()[300, 160:200]
    window.tap(160, 240)
    window.play(1)
    assert not np.array_equal(window.pixels()[300, 160:200], still)
    window.tap(160, 240)
    window.play(30)
    assert np.array_equal(window.pixels()[300, 160:200], still)
    assert [touch.position for touch in window.top.values("click")] == [Vec(160, 240)] * 2
