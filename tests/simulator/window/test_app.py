"""The window's panels, the phone's own screens, sound, and resting."""

from pathlib import Path

import numpy as np
import PIL.Image
import pytest

from engine import Event, Game, Layer, Sound, Sprite, StrokeRecognizer, Vec
from engine.errors import PocketsimWarning
from simulator import Simulator
from simulator.window.app import Settings
from simulator.window.commands import COMMANDS, HANDS
from tests.simulator.window.desk import NOTEBOOK
from tests.spies import LIFE, spy, write, write_picture, write_sound

ROOT = Path(__file__).parents[3]


def life(open_desk, **options):
    desk = open_desk(Game(lambda: spy(*LIFE, "shake")), **options)
    desk.top.log.clear()
    return desk, desk.top


def test_the_home_button_ends_the_game_and_its_icon_launches_it(open_desk):
    desk, first = life(open_desk)
    desk.tap(160, 524)
    assert first.heard == ["terminate"] and desk.says("The game has ended")
    desk.do("lock")
    assert desk.says("Tap its icon first")
    desk.tap(50, 70)
    assert desk.app.shows_game and desk.top is not first


def test_with_multitasking_home_only_suspends(open_desk):
    desk, layer = life(open_desk, device="iphone-4")
    desk.do("home")
    desk.play()
    assert desk.says("in the background")
    desk.tap(50, 70)
    assert layer.log == [("suspend", "home"), ("resume", None)]


@pytest.mark.parametrize(
    ("command", "words", "point", "heard"),
    [
        ("lock", "slide to unlock", (60, 434), "resume"),
        ("call", "Decline", (90, 434), "resume"),
        ("call", "Answer", (230, 434), "terminate"),
    ],
)
def test_the_lock_screen_and_a_call(open_desk, command, words, point, heard):
    desk, layer = life(open_desk)
    desk.do(command)
    desk.play()
    desk.tap(160, 240)
    assert desk.says(words) and layer.log == [("suspend", command)]
    desk.tap(*point)
    assert layer.heard == ["suspend", heard]


def test_toolbar_buttons_have_tips_and_act_only_when_released_on_them(open_desk):
    desk, layer = life(open_desk)
    button = desk.control("memory").center
    desk.controls.move(button)
    assert desk.says("Memory warning    " + COMMANDS["memory"].key_label())
    desk.controls.press(button, "left")
    desk.controls.move(button + (0, 90), ["left"])
    desk.controls.release("left")
    for name in ("memory", "rotate_left", "shake"):
        desk.click(desk.control(name).center)
    desk.play(10)
    assert layer.heard == ["memory_warning", "rotate", "shake"]


def test_the_key_list_and_the_manual_name_every_command(open_desk):
    desk, _ = life(open_desk)
    desk.type("?")
    texts, manual = desk.texts(), (ROOT / "docs" / "window.md").read_text(encoding="utf-8")
    for title, key in [*HANDS, *((command.title, command.key_label()) for command in COMMANDS.values())]:
        assert title in texts and key in texts
        assert f"`{key.replace('Cmd', 'Ctrl').replace('Option', 'Alt')}`" in manual
    desk.controls.key_down("escape")
    assert not desk.says("One finger") and not desk.app.finished


def test_the_inspector_shows_the_stack_and_what_it_costs(open_desk, tmp_path):
    write_picture(tmp_path / "sky.png", (320, 480))
    below = spy(name="Board", render=lambda layer, canvas: canvas.draw(Sprite("sky")))
    desk = open_desk(Game(below, spy(name="Pause", blocks=Event.TOUCH), assets=tmp_path))
    desk.do("inspector")
    desk.play()
    assert {"Pause", "Board", "sky.png", "1.0 MiB of 23.4 MiB", "1 for 1 quad"} <= set(desk.texts())
    tips = {area.key: area.tip for area in desk.app.chrome.areas}
    assert [tips[0, "TOUCH"], tips[1, "TOUCH"], tips[1, "UPDATE"]] == [
        "Gets TOUCH, and blocks it", "Cut off from TOUCH", "Gets UPDATE"
    ]  # fmt: skip
    assert desk.app.layout.zoom == 1 and desk.app.wanted_size == (968, 772)


def test_every_sensor_can_be_set_in_the_inspector(open_desk):
    desk = open_desk(Game(Layer), device="iphone-4")
    desk.do("inspector")
    sliders = ["Latitude", "Longitude", "Microphone", "Compass", "Gyroscope x", "Gyroscope y", "Gyroscope z"]
    for key in [*sliders, "Tilt across", "proximity"]:
        desk.click(desk.control(key).at(0.999, 0.5))
    desk.play(10)
    assert desk.device.sensors.values == {
        "proximity": {"near": True}, "location": {"latitude": 90, "longitude": 180}, "microphone": {"level": 1},
        "compass": {"heading": 360}, "gyroscope": {"x": 2000, "y": 2000, "z": 2000},
    }  # fmt: skip
    assert desk.device.sensors.gravity[0] == 0.5


def test_a_short_inspector_scrolls(open_desk):
    desk = open_desk(Game(Layer))
    desk.do("inspector")
    desk.app.resize((800, 400))
    assert desk.control("Microphone").center not in desk.app.layout.inspector
    desk.controls.scroll(desk.app.layout.inspector.center, -50)
    assert desk.control("Microphone").center in desk.app.layout.inspector and desk.says("compass, gyroscope")


def test_collision_maps_show_over_sprites(open_desk, tmp_path):
    PIL.Image.fromarray(np.pad(np.full((16, 16, 4), 255, np.uint8), ((8, 8), (8, 8), (0, 0)))).save(
        tmp_path / "dot.png"
    )
    desk = open_desk(Game(spy(render=lambda _, canvas: canvas.draw(Sprite("dot", x=160, y=240))), assets=tmp_path))
    desk.do("inspector")
    desk.play()
    assert tuple(desk.pixels()[388, 348]) == (255, 255, 255)
    desk.click(desk.control("maps").center)
    assert desk.pixels()[388, 348, 1] < 160 and not desk.pixels()[388, 360].any()


def test_limits_warn_shows_the_white_quad_that_the_phone_would(open_desk, tmp_path):
    write_picture(tmp_path / "boss.png", (1200, 8))
    layer = spy(render=lambda _, canvas: canvas.draw(Sprite("boss", x=160, y=240)))
    desk = open_desk(Game(layer, assets=tmp_path), limits="warn")
    desk.do("inspector")
    with pytest.warns(PocketsimWarning, match="boss.png"):
        desk.play()
    assert tuple(desk.pixels()[388, 348]) == (255, 255, 255) and desk.says("drawn white")


def draw_stroke(desk, points):
    desk.draw()
    desk.controls.press(desk.at(*points[0]), "left")
    for point in points[1:]:
        desk.controls.move(desk.at(*point), ["left"])
    desk.controls.release("left")


@pytest.mark.parametrize("orientation", ["portrait", "landscape_left"])
def test_a_taught_stroke_is_saved_and_known(open_desk, notebook, orientation):
    desk, roof = open_desk(notebook, orientation=orientation), [(50, 200), (120, 80), (190, 200)]
    desk.do("teach")
    desk.type("\n")
    assert desk.says("Draw the shape and type its name")
    draw_stroke(desk, [(10, 60), (200, 60)])
    draw_stroke(desk, roof)
    desk.type("roo?\bf\n")
    desk.play(10)
    assert StrokeRecognizer.load(notebook.parent / "strokes.yaml").recognize(roof) == ("roof", 1)
    assert desk.top.frames == 0 and not desk.top.held
    desk.controls.key_down("escape")
    desk.play(2)
    assert desk.top.frames > 0


def test_a_stroke_goes_to_the_file_that_the_game_lists(open_desk, notebook):
    spells = write(notebook.parent / "assets" / "spells.yaml", "version: 1\nstrokes:\n")
    write(notebook, NOTEBOOK.replace("(Layer):", "(Layer):\n    stroke_templates = ['circle', 'spells.yaml']"))
    desk = open_desk(notebook)
    desk.do("teach")
    draw_stroke(desk, [(10, 60), (200, 60), (10, 200)])
    desk.type("seven")
    desk.click(desk.at(275, 450))
    assert StrokeRecognizer.load(spells).names == ["seven"]


def test_saving_twice_overwrites_nothing(open_desk, notebook):
    desk = open_desk(notebook)
    desk.tap(10, 100)
    desk.do("save", "save", "screenshot")
    recordings, (picture,) = (sorted(Path("pocketsim-results").glob(f"*.{kind}")) for kind in ("jsonl", "png"))
    assert len(recordings) == 2
    assert np.array_equal(Simulator.replay(recordings[0]).screenshot(), PIL.Image.open(picture))


def test_with_no_room_in_the_working_folder_it_saves_in_the_data_folder(open_desk, notebook, capsys):
    write(Path("pocketsim-results"), "in the way")
    open_desk(notebook).do("save")
    assert "user-data" in capsys.readouterr().out


def test_an_idle_window_redraws_once_a_second_and_a_minimised_one_stops(open_desk):
    desk, redraws = open_desk(Game(spy(render=lambda _, canvas: canvas.text("still")))), 0
    desk.play(5)
    for _ in range(180):
        desk.app.stale = False
        desk.play()
        redraws += desk.app.stale
    assert redraws == 3
    desk.app.minimised = True
    assert desk.app.tick(desk.app.now + 0.1) >= 0.2 and desk.machine.head == 185


def test_vibration_shakes_the_phone_but_not_the_finger(open_desk):
    desk = open_desk(Game(spy(click=lambda layer, touch: layer.device.vibrate())))
    still = desk.pixels()[300, 160:200]
    desk.tap(160, 240)
    desk.play(1)
    assert not np.array_equal(desk.pixels()[300, 160:200], still)
    desk.tap(160, 240)
    desk.play(30)
    assert np.array_equal(desk.pixels()[300, 160:200], still)
    assert [touch.position for touch in desk.top.values("click")] == [Vec(160, 240)] * 2


@pytest.fixture
def band(open_desk, tmp_path, monkeypatch):
    """A game with music and a sound for each tap, on pyglet's silent driver."""
    import pyglet

    monkeypatch.setattr(pyglet.options, "shadow_window", False)
    monkeypatch.setattr(pyglet.options, "audio", ("silent",))
    write_sound(tmp_path / "pop.wav", 30)
    write_sound(tmp_path / "tune.wav", 1)

    class Band(Layer):
        def on_add(self):
            Sound("tune").play(loop=True)

        def on_click(self):
            Sound("pop", volume=0.5).play()

    return open_desk(Game(Band, assets=tmp_path), Settings())


def playing(desk):
    return [(name, player.volume, player.loop) for name, player in desk.app.loudspeaker.voices if player.playing]


def test_sounds_play_and_hold_while_the_game_is_paused_or_away(band):
    band.tap(10, 10)
    assert playing(band) == [("tune", 1, True), ("pop", 0.5, False)]
    assert band.app.loudspeaker.voices[1][1].source.duration == 30
    for command in ("pause", "lock"):
        band.do(command)
        band.play(2)
        assert not playing(band)
        band.do(command)
        band.play(2)
        assert len(playing(band)) == 2


def test_rewinding_plays_no_old_sound_and_brings_the_music_back(band):
    band.tap(10, 10)
    band.play(10)
    band.do("back", "pause")
    band.play(2)
    assert playing(band) == [("tune", 1, True)]
