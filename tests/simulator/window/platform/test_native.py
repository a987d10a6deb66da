"""The real window under Xvfb."""

import ctypes
import ctypes.util
import os
import re
import signal
import subprocess
import sys

import numpy as np
import PIL.Image
import pytest

from simulator import Simulator
from simulator.device.profile import device_names
from tests.simulator.window.desktop import Window
from tests.simulator.window.harness import FIXED, NOTEBOOK
from tests.spies import ORIENTATIONS, write

pytestmark = pytest.mark.window

STILL = FIXED.replace("{self.frames} ", "")  # which a software driver need not redraw
TYPEWRITER = """
from engine import Game, Layer


class Typewriter(Layer):
    def on_add(self):
        self.device.keyboard.show()

    def on_text(self, text):
        print("typed", ascii(str(text)))


game = Game(Typewriter)
"""


@pytest.fixture
def python(display, tmp_path):
    windows = []

    def python(*command, **environment):
        windows.append(Window(display, tmp_path, command, **environment))
        return windows[-1]

    yield python
    for window in windows:
        window.close()


@pytest.fixture
def run(python):
    def run(game, *options, **environment):
        command = "-m", "simulator", "run", game, "--record", "run.jsonl", *options
        return python(*command, **environment).wait_until_open()

    return run


def taps(window):
    return [(float(x), float(y)) for x, y in re.findall(r"^tap (\S+) (\S+)\n", window.output, re.MULTILINE)]


def tap(window, point, viewport=(320, 480)):
    """Returns where the game felt it."""
    count = len(taps(window))
    window.xdotool(f"{window.to(point, viewport)} click 1")
    return window.wait(lambda: taps(window)[count:])[-1]


def test_gems_in_all_four_orientations_and_then_headless_in_another_process(run, tmp_path):
    window = run("gems", "--start", "Play", "--mute", PYTHONHASHSEED="1")
    for orientation in [*ORIENTATIONS[1:], ORIENTATIONS[0]]:
        window.send("key ctrl+Left", "rotate")
        sim = window.wait(lambda: (sim := window.replayed()).layer("Play").find_move() and sim)
        assert sim.orientation == orientation
        score, size = sim.layer("Play").score, sim.viewport.size
        start, end = sim.layer("Play").find_move()
        window.send(f"{window.to(start, size)} mousedown 1 {window.to(end, size)} mouseup 1", "up")
        window.wait(lambda: window.replayed().layer("Play").score > score)  # noqa: B023

    window.xdotool("mousemove 20 400 key space")
    window.wait(lambda: tuple(window.pixels()[-18, 110]) == (0xF2, 0xB6, 0x3C))  # the light that says "Paused"
    window.wait(window.is_still)  # the phone goes on turning or vibrating during a pause
    seen = window.screen()
    assert window.quit() == 0
    command = [sys.executable, "-m", "simulator", "replay", "run.jsonl", "--headless", "--screenshot", "last.png"]
    replay = subprocess.run(command, env={**os.environ, "PYTHONHASHSEED": "2"}, capture_output=True, text=True)
    assert replay.returncode == 0 and "all verified" in replay.stdout, replay.stderr
    difference = np.abs(np.asarray(PIL.Image.open(tmp_path / "last.png"), int) - seen).max(axis=2)
    assert (difference > 4).mean() < 0.002  # OpenGL's rounding, and the edges of turned sprites


def test_pinch_pin_and_tilt_in_touchlab(run):
    window = run("touchlab", "--mute")
    window.send(f"keydown alt {window.to((200, 240))} mousedown 1", "down", 2)
    window.send(f"{window.to((241, 240))} mouseup 1 keyup alt", "up", 2)
    assert window.replayed().top.tile.scale == pytest.approx(2, abs=0.05)
    window.send(f"{window.to((160, 240))} click 5 click 5", "up", 2)
    assert window.replayed().top.tile.scale < 1.9

    window.send(f"{window.to((60, 300))} click 3 {window.to((250, 200))} mousedown 1", "down", 2)
    assert [trail[-1].position for trail in window.replayed().top.trails.values()] == [(60.5, 300.5), (250.5, 200.5)]
    window.send(f"mousemove 1500 1300 mouseup 1 {window.to((62, 302))} click 3", "up", 2)
    assert not window.replayed().top.trails

    for hold, let_go, x in (
        ("keydown Right", "keyup Right", 0.5),
        (f"{window.to((160, -20))} mousedown 1 {window.to((0, -20))}", "mouseup 1", -0.5),
    ):
        window.xdotool(hold)
        window.wait(lambda: any(tilt["x"] == x for tilt in window.events("tilt")))  # noqa: B023
        window.xdotool(let_go)
        window.wait(lambda: window.events("tilt")[-1]["x"] == 0)
    assert window.replayed().top.device.accelerometer.y == -1


def test_a_killed_process_leaves_a_recording_that_replays_to_the_same_pixels(run, notebook):
    window = run(write(notebook, STILL))
    window.send(f"{window.to((100, 100))} click 1 mousemove 1500 1300", "up")
    window.wait(lambda: np.abs(window.screen().astype(int) - window.replayed().screenshot()).max() <= 1)
    window.wait(lambda: window.recording.read_text().endswith('"}\n') and window.replayed().frame >= 60)
    window.process.kill()
    window.process.wait()
    sim = Simulator.replay(window.recording)
    assert sim.top.taps == [(100, 100)] and sim.frame >= 60


def test_the_mouse_lands_on_its_point_at_any_size_and_focus_loss_lifts_all(run, notebook):
    window = run(write(notebook, STILL), "--scale", "1.5", "--key", "a=30,40")
    window.zoom = 1.5
    assert tap(window, (300, 20)) == pytest.approx((300, 20), abs=0.7)
    window.xdotool(f"windowsize {window.id} 900 440")
    window.zoom = 0.5
    window.wait(lambda: tuple(window.pixels()[-2, -2]) == tuple(window.pixels()[2, 2]))
    assert tap(window, (300, 20)) == (301, 21)
    window.send("key ctrl+Right", "rotate")
    window.zoom = 332 / 368
    assert tap(window, (470, 310), (480, 320)) == pytest.approx((470, 310), abs=1.2)

    window.send("mousedown 1 keydown a", "down", 2)
    window.send(f"windowunmap --sync {window.id} keyup a mouseup 1 windowmap --sync {window.id}", "cancel", 2)
    window.send(f"windowfocus --sync {window.id} key a", "up")
    assert window.wait(lambda: taps(window)[3:]) == [(30, 40)]
    assert not window.replayed().top.held


@pytest.fixture
def double_density(display):
    """Sets Xft.dpi, as a desktop does for a HiDPI monitor."""
    x11 = ctypes.CDLL(ctypes.util.find_library("X11"))
    x11.XOpenDisplay.restype, x11.XDefaultRootWindow.restype = ctypes.c_void_p, ctypes.c_ulong
    connection = ctypes.c_void_p(x11.XOpenDisplay(display.encode()))
    resources = connection, ctypes.c_ulong(x11.XDefaultRootWindow(connection)), ctypes.c_ulong(23)
    x11.XChangeProperty(*resources, ctypes.c_ulong(31), 8, 0, b"Xft.dpi: 192\n", 13)
    x11.XSync(connection, 0)
    yield
    x11.XDeleteProperty(*resources)
    x11.XCloseDisplay(connection)


def test_hidpi(double_density, run, notebook):
    window = run(write(notebook, STILL), "--scale", "0.5")
    window.ratio, window.zoom = 2, 0.5
    assert window.size == (1040, 880)
    assert tap(window, (319, 479)) == (319.5, 479.5) and tap(window, (0, 0)) == (0.5, 0.5)


def test_typing(run, notebook):
    window = run(write(notebook, TYPEWRITER))
    window.send("key A space question BackSpace Escape Return", "text", 5)
    window.wait(lambda: len(re.findall("typed .*\n", window.output)) >= 5)
    assert re.findall("typed (.*)", window.output) == ["'A'", "' '", "'?'", r"'\x08'", r"'\n'"]


def test_rewind_and_take_over_a_replay(run, python, notebook, tmp_path):
    window = run(write(notebook, STILL))
    tap(window, (10, 100))
    window.xdotool("mousemove 100 754 mousemove 194 754 click 1")  # the timeline's start
    tap(window, (20, 100))
    assert window.quit() == 0
    assert Simulator.replay(window.recording).top.taps == [(20, 100)]

    window = python("-m", "simulator", "replay", "run.jsonl").wait_until_open()
    window.wait(lambda: taps(window))
    tap(window, (30, 100))
    window.xdotool("key ctrl+s")
    saved = window.wait(lambda: re.search(r"pocketsim replay (\S+)\n", window.output))[1]
    assert Simulator.replay(tmp_path / saved).top.taps == [(20, 100), (30, 100)]


def test_watch_crash_and_fix(run, notebook):
    window = run(write(notebook, NOTEBOOK.replace("{self.frames} ", "")), "--watch")
    tap(window, (10, 100))
    write(notebook, notebook.read_text().replace("navy", "lime"))
    window.wait(lambda: tuple(window.screen()[400, 20]) == (0, 255, 0))
    tap(window, (310, 100))
    window.wait(lambda: tuple(window.screen()[2, 2]) == (0xB3, 0x26, 0x1E))  # the error's banner
    assert "ZeroDivisionError" in window.output and "pocketsim replay" in window.output
    write(notebook, STILL)
    window.wait(lambda: tuple(window.screen()[400, 20]) == (0, 0, 128))
    window.send(f"{window.to((30, 100))} click 1", "up")
    assert window.quit() == 0
    assert Simulator.replay(window.recording).top.taps == [(10, 100), (310, 100), (30, 100)]


def test_a_script_that_calls_run_is_recorded_through_its_file_and_keeps_its_storage(python, notebook, tmp_path):
    write(notebook, STILL.replace("game = Game(Notebook)", "import simulator\nsimulator.run(Game(Notebook))"))
    window = python(notebook).wait_until_open()
    tap(window, (10, 100))
    window.xdotool("key ctrl+s")
    assert window.quit() == 0
    assert Simulator.replay(next(tmp_path.glob("pocketsim-results/*"))).top.taps == [(10, 100)]

    window = python("-m", "simulator", "run", notebook, "--frames", "3", "--record", "run.jsonl")
    assert window.process.wait(120) == 0
    again = Simulator.replay(window.recording)
    assert (again.frame, dict(again.storage)) == (3, {"taps": 1})


@pytest.mark.parametrize(
    ("source", "environment", "words"),
    [(STILL, {"MESA_GL_VERSION_OVERRIDE": "2.1"}, "OpenGL 3.3.*--headless"), ("game = (", {}, "SyntaxError")],
    ids=["old OpenGL", "bad game"],
)
def test_what_cannot_start_gets_one_message(python, notebook, source, environment, words):
    window = python("-m", "simulator", "run", write(notebook, source), **environment)
    assert window.process.wait(120) == 2
    assert re.search(words, window.output) and "Traceback" not in window.output


STUCK = STILL.replace("self.size = 10", "while touch.x > 300:\n            pass")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_closes_the_window_as_its_button_does(run, notebook, number):
    window = run(
        write(
            notebook,
            STILL.replace("def on_update", "def on_terminate(self):\n        print('bye')\n\n    def on_update"),
        )
    )
    tap(window, (10, 100))
    window.process.send_signal(number)
    assert window.process.wait(120) == 128 + number
    assert "bye" in window.output and "Traceback" not in window.output
    assert Simulator.replay(window.recording).top.taps == [(10, 100)]


def test_ctrl_c_in_an_endless_loop_prints_the_line_and_saves_the_recording(run, notebook, tmp_path):
    window = run(write(notebook, STUCK))
    tap(window, (310, 100))
    window.process.send_signal(signal.SIGINT)
    assert window.process.wait(120) == 130
    assert re.search(r'game.py", line 2[56], in on_click', window.output)
    write(notebook, STILL)
    assert Simulator.replay(tmp_path / re.search(r"pocketsim replay (\S+)\n", window.output)[1]).top.taps == [
        (310, 100)
    ]


@pytest.mark.slow
def test_fine_detail_is_averaged_and_a_picked_device_fits_the_desktop(run, notebook):
    stripes = 'for x in range(0, 900, 2):\n            canvas.rect((x / 3, 0, 1 / 3, 900), "white")'
    window = run(
        write(notebook, STILL.replace('canvas.clear("navy")', stripes)), "--device", "iphone-15", "--scale", "0.9"
    )
    window.zoom = 0.9
    x, y = window.pixel_of((150, 400), (393, 852))
    window.wait(lambda: window.pixels()[y, x - 50 : x + 50].any())
    assert np.abs(window.pixels()[y, x - 50 : x + 50].astype(int) - 128).max() < 40
    assert tap(window, (200, 800), (393, 852)) == pytest.approx((200, 800), abs=1.2)
    rows_up = device_names().index("iphone-15") - device_names().index("ipad-air")
    window.xdotool(f"key ctrl+d {'Up ' * rows_up}Return")
    window.wait(lambda: '"iPad Air"' in window.recording.read_text())
    window.wait(lambda: 1200 < window.size.y <= 1400)
