"""Tests generated from untidy input: how they read, that they pass, and that they notice a broken game."""

import ast
import math
from random import Random

import pytest

from engine import PocketsimError
from simulator import Simulator
from simulator.driver.launcher import Launcher
from simulator.tools.codegen import generate_test
from simulator.tools.monkey.generator import MoveGenerator
from simulator.tools.trial import StepRunner
from tests.simulator.tools.mouse import Mouse
from tests.spies import write_picture
from tests.systems import IS_WINDOWS

MENUS = """
import math
from engine import *

class Title(Screen):
    transition_on = transition_off = 0.3

    def on_add(self):
        self.menu = Menu({"Play": lambda: self.stack.push(Play()), "Quit": self.exit}, title="Demo")

    def on_render(self, canvas):
        canvas.circle((160 + 100 * math.sin(self.device.time), 40), 8, "gold")
        canvas.draw(self.menu)

class Play(Screen):
    transition_on = 0.3

    def on_add(self):
        self.score = 0

    def on_swipe(self, swipe):
        Timer(0.4, self.add if swipe.direction == "right" else lambda: 1 / 0)

    def add(self):
        self.score += 10
        self.storage["best"] = self.score

    def on_render(self, canvas):
        canvas.text(f"Score {self.score}", 10, 10)

game = Game(Title)
"""

# A layer that shows `self.said`, with more methods to follow.
SAYS = """
from engine import *
import math, os

game = Game(lambda: Says())

class Says(Layer):
    said = "Ready"
    total = 0

    def on_render(self, canvas):
        canvas.text(self.said, 10, 10)
"""


class Project:
    def __init__(self, folder):
        self.folder, self.game, self.test = folder, folder / "game.py", folder / "test_run.py"

    def start(self, source, *arguments, **options):
        self.game.write_text(source, "utf-8")
        self.sim = Simulator(self.game, *arguments, **options)
        mouse = Mouse(self.sim)
        mouse.pause()
        return mouse

    def generate(self, name="run.jsonl"):
        """The lines of the test's body, after the launch."""
        self.made = generate_test(self.sim.save_recording(self.folder / name), self.test)
        self.source = self.test.read_text("utf-8")
        return [line.strip() for line in self.source.split(" = launch(")[1].splitlines()[1:] if line]

    def run(self):
        names, launch = {}, Launcher([self.folder])
        exec(self.source, names)
        names["test_run"](launch)
        return launch.simulators[0]


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_a_session_reads_as_a_person_would_write_it_and_catches_a_broken_game(project):
    mouse = project.start(MENUS, seed=5)
    mouse.click((240, 247))  # on the button, far from its label
    mouse.trace([(40 + 12.02 * step, 300.3 + math.sin(step)) for step in range(16)], pause=1.5)
    project.sim.rotate("landscape")
    mouse.pause()
    assert project.generate() == [
        'sim.tap("Play")',
        "sim.wait(0.5)",
        'assert sim.layer_names == ["Title", "Play"]',
        'assert "Score 0" in sim.texts',
        "sim.swipe((40, 300), (220, 301))",
        'sim.wait_for("Score 10")',
        'assert sim.storage["best"] == 10',
        'sim.rotate("landscape_right")',
        'assert sim.layer_names == ["Title", "Play"]',
        'assert sim.orientation == "landscape_right"',
        'assert "Score 10" in sim.texts',
        'assert sim.storage["best"] == 10',
    ]
    assert 'launch("game.py", device="iphone", orientation="portrait", seed=5)' in project.source
    project.run()
    project.game.write_text(MENUS.replace("+= 10", "+= 11"))
    with pytest.raises(AssertionError):
        project.run()


def test_a_test_by_names_alone_is_free_to_run_on_any_device(project):
    project.start(MENUS).click("Quit")
    assert project.generate() == ['sim.tap("Quit")', "sim.wait(0.5)", "assert not sim.running"]
    assert 'launch("game.py")' in project.source


@pytest.mark.parametrize(
    ("handler", "play", "line"),
    [
        (
            "on_double_tap(self): self.said = 'Twice'",
            lambda m: [m.click((99, 99), 3, 0.05), m.click((99, 99))],
            "double_tap",
        ),
        ("on_long_press(self): self.said = 'Held'", lambda m: m.click((99, 99), 55), "long_press("),
        (
            "on_pinch(self, p): self.said = f'{p.scale:.1f}'",
            lambda m: m.pinch((160, 240), 2),
            "pinch((160, 240), scale=2)",
        ),
        (
            "on_twist(self, t): self.said = f'{t.degrees:.0f}'",
            lambda m: m.sim.twist((99, 99), 200),
            "twist((99, 99), 200)",
        ),
        ("on_pan(self, p): self.said = str(p.y > 300)", lambda m: m.drag((50, 50), (90, 400), 80, 30), "drag("),
        ("on_shake(self): self.said = 'Shaken'", lambda m: m.sim.shake(), "shake()"),
        ("on_suspend(self): self.said = 'Away'", lambda m: m.sim.lock(), "lock()"),
        (
            "on_accelerate(self, a): self.said = str(a.x > 0.3)",
            lambda m: [m.sim.tilt(step / 61, -1) for step in range(31)],
            "tilt(0.49, -1, 0)",
        ),
        (
            "on_stroke(self, s): self.said = s.name\n    stroke_templates = ['circle', 'triangle']",
            lambda m: m.draw([(99 + 60 * math.sin(a / 6), 99 - 60 * math.cos(a / 6)) for a in range(39)]),
            'stroke("circle")',
        ),
        (
            "on_add(self): self.device.keyboard.show()\n    def on_text(self, t): self.said = t.edit(self.said)",
            lambda m: [m.click(key, pause=0.3) for key in ((16, 291), (48, 291), (300, 400), (80, 291))],
            'type("qw\\be")',
        ),
    ],
)
def test_each_gesture_is_one_line(project, handler, play, line):
    mouse = project.start(f"{SAYS}\n    def {handler}")
    play(mouse)
    mouse.pause()
    gestures = [text for text in project.generate() if not text.startswith(("assert", "sim.wait", "sim.step"))]
    assert len(gestures) == 1
    assert gestures[0].startswith(f"sim.{line}")
    assert project.made.sees_changes
    assert project.run().texts[0] == project.sim.texts[0] != "Ready"


def test_a_game_that_feels_every_tremble_gets_exact_moves_for_that_gesture_alone(project):
    mouse = project.start(
        SAYS
        + """
    def on_touch_moved(self, touch):
        if touch.y > 200:
            self.total += math.hypot(touch.dx, touch.dy)
            self.said = f"{self.total:.4f}"
"""
    )
    mouse.click((100, 100))
    mouse.drag((50, 300), (250, 350))
    mouse.click((200, 100))
    lines = project.generate()
    assert (project.made.actions, project.made.exact) == (3, 1)
    assert sum(line.startswith("sim.tap(") for line in lines) == 2
    assert project.run().texts == project.sim.texts


def test_pauses_stay_where_the_game_is_played_against_time(project):
    mouse = project.start(
        """
from engine import *

class Flap(Layer):
    y = speed = 0

    def on_click(self):
        self.speed -= 1

    def on_update(self):
        self.speed += 0.02
        self.y += self.speed

    def on_render(self, canvas):
        canvas.circle((100, 100 + self.y), 9, "gold")

game = Game(Flap)
"""
    )
    for _ in range(5):
        mouse.click((100, 300))
    project.generate()
    assert project.run().top.y == pytest.approx(project.sim.top.y, abs=12)
    assert not project.made.sees_changes


def test_a_game_without_words_gets_assertions_on_its_sprites(project):
    import PIL.Image

    PIL.Image.new("RGB", (16, 16), "red").save(project.folder / "ship.png")
    source = """
from engine import *

class Move(Layer):
    def on_add(self):
        self.ship = Sprite("ship", x=50, y=50)

    def on_click(self, touch):
        self.ship.position = touch.position

    def on_render(self, canvas):
        canvas.draw(self.ship)

game = Game(Move)
"""
    project.start(source).trace([(200.2, 300.1)] * 5, pause=1)
    assert project.generate()[-1] == 'assert sim.find_all("ship")[0].rect.contains((200, 300))'


@pytest.mark.parametrize("text", ['"); import os #', "it's \\x08 \b \"\"\" '''", "two\nlines\u2028{é} \ud7ff"])
def test_text_stays_text(project, text):
    mouse = project.start(
        f"{SAYS}\n    said = {text!r}\n    def on_click(self): self.said = {text!r} * 2", storage={text: [1.0, text]}
    )
    mouse.click(text)
    project.generate("a ''' {N}.jsonl" if IS_WINDOWS else 'a """ \\N\n.jsonl')
    constants = [node.value for node in ast.walk(ast.parse(project.source)) if isinstance(node, ast.Constant)]
    assert text * 2 in constants
    assert repr(dict(project.run().storage)) == repr({text: [1.0, text]})


def test_the_launch_keeps_a_profile_of_the_user_and_every_setting(project):
    (project.folder / "tiny.yaml").write_text("extends: iphone\nwidth: 200")
    mouse = project.start(MENUS, project.folder / "tiny.yaml", orientation="landscape_left", start="Play", limits="off")
    mouse.drag((50, 100), (200, 100))
    project.generate()
    (project.folder / "tiny.yaml").unlink()
    sim = project.run()
    assert (sim.viewport.size, sim.orientation, sim.texts) == ((480, 200), "landscape_left", ["Score 10"])


def test_a_recording_of_a_crash_gives_a_test_that_fails_until_it_is_fixed(project):
    mouse = project.start(MENUS)
    mouse.click("Play")
    with pytest.raises(ZeroDivisionError):
        mouse.drag((250, 300), (50, 300))
    assert len(project.generate()) < 8
    assert "ZeroDivisionError" in project.made.crash
    with pytest.raises(ZeroDivisionError):
        project.run()
    project.game.write_text(MENUS.replace("1 / 0", "0"))
    project.run()


def test_a_game_that_never_plays_the_same_gets_no_test(project):
    project.start(f"{SAYS}\n    def on_click(self): self.said = os.urandom(8).hex()").click((9, 99))
    recording = project.sim.save_recording(project.folder / "run.jsonl")
    for verify in (True, False):
        with pytest.raises(PocketsimError, match="wall clock"):
            generate_test(recording, project.test, verify=verify)
    assert not project.test.exists()


# Shows a digest of every touch and system event, so that only a faithful test ends with the same text.
DIGEST = (
    SAYS
    + """
    def note(self, *values):
        self.total = (self.total * 31 + round(sum(values) * 1000) + round(self.device.time * 60)) % 999983
        self.said = str(self.total)

    def on_touch_began(self, touch): self.note(touch.x, 2 * touch.y, touch.id)
    def on_touch_moved(self, touch): self.note(touch.x, 3 * touch.y)
    def on_touch_ended(self): self.note(1)
    def on_touch_cancelled(self): self.note(2)
    def on_rotate(self): self.note(3)
    def on_suspend(self): self.note(4)
"""
)


@pytest.mark.parametrize("seed", range(3))
def test_whatever_the_monkey_does_can_be_written_down(project, seed):
    project.start(DIGEST, "iphone-4")
    runner = StepRunner(project.sim.session)
    for step in MoveGenerator(runner, Random(seed)):
        runner.run(step)
        if project.sim.frame > 300:
            break
    project.sim.step(2)
    project.generate()
    assert project.run().texts == project.sim.texts


def test_events_that_only_an_edit_could_make_are_sent_as_they_are(project):
    project.start(DIGEST)
    for event, fields in [
        ("up", {"finger": 3}),
        ("down", {"finger": 70, "x": 5, "y": 900}),
        ("down", {"finger": 70, "x": 50, "y": 9}),
        ("rotate", {"orientation": "landscape"}),
        ("down", {"finger": 2, "x": 9, "y": 9}),
        ("answer", {}),
    ]:
        project.sim.send(event, **fields)
    project.sim.step(9)
    assert 'sim.send("down", finger=70, x=50, y=9)' in project.generate()
    assert project.run().texts == project.sim.texts


def test_a_look_before_the_first_frame_is_kept_if_the_game_felt_it(project):
    project.game.write_text(
        SAYS.replace("canvas.text(", "self.total += 1; canvas.text(")
        + "    def on_click(self): self.said = str(self.total - round(self.device.time * 60))"
    )
    project.sim = Simulator(project.game)
    assert project.sim.texts == ["Ready"]
    Mouse(project.sim).click((99, 99))
    assert project.generate()[0] == 'sim.send("redraw")'
    assert project.run().texts == project.sim.texts


def test_a_stored_fraction_does_not_force_exact_moves(project):
    project.start(f"{SAYS}\n    def on_click(self, touch): self.storage['at'] = [touch.x, touch.y]").click((200, 300))
    project.generate()
    assert project.made.exact == 0


def test_a_recording_with_no_input_still_gives_a_test(project):
    project.start(MENUS)
    assert project.generate()[-1] == 'assert sim.layer_names == ["Title"]'


OUTCOME = f"""{SAYS}
    def on_click(self):
        self.storage["progress"] = {{"level": 2, "stars": [3, 1], "share": 2 / 3}}
        self.storage["time"] = 0.1 + 0.2
        self.storage["coins"] = 7
        del self.storage["intro"]
        self.total = COUNT

    def on_render(self, canvas):
        canvas.text(f"{{self.device.frame // 600}}:{{self.device.frame // 10 % 60:02}}", 200, 0)
        for index, text in enumerate(["Well done", "Best 1:23", "Next", "x", *"ABCDEF"][: self.total]):
            canvas.text(text, 10, 20 * index)
"""


@pytest.mark.parametrize("count", [4, 10])
def test_every_new_text_and_stored_value_is_asserted(project, count):
    source = OUTCOME.replace("COUNT", str(count))
    project.start(source, storage={"intro": True}).click((99, 299))
    project.generate()
    project.run()
    edits = ['self.storage["progress"] = ', 'self.storage["time"] = ', 'self.storage["coins"] = ', "del ", "2 / "]
    for old in [*edits, "Well", "Best", "Next", 'x",'][: 9 if count == 4 else 6]:
        project.game.write_text(source.replace(old, 'y",' if old == 'x",' else ""))
        with pytest.raises((AssertionError, KeyError)):
            project.run()


def test_a_running_clock_is_not_asserted(project):
    source = OUTCOME.replace("COUNT", "1").replace("// 10 % 60", "// 35 % 60")
    mouse = project.start(source.replace("del ", "# "))
    for _ in range(4):
        mouse.click((99, 299), pause=2)
    assert not [line for line in project.generate() if '"0:' in line]


CONTROLS = """
from engine import *

class Settings(Layer):
    def on_add(self):
        self.list = ScrollView((0, 240, 320, 240), (320, 2000))
        self.controls = [
            Toggle("Sound", action=self.saver("sound"), rect=(10, 10, 300, 44)),
            Button("Pause", lambda: self.storage.update(paused=True), image="icon", show_text=False,
                   rect=(10, 60, 44, 44)),
            Slider("Volume", action=self.saver("volume"), rect=(10, 110, 300, 44)),
            TextField("Name", action=self.saver("name"), rect=(10, 170, 300, 44)),
        ]

    def saver(self, key):
        return lambda value: self.storage.update({key: value})

    def on_render(self, canvas):
        canvas.polygon([(0, 0), (99, 9), (9, 99)], "navy")
        canvas.draw([*self.controls, Mesh(None, [(0, 0), (9, 0), (0, 9)], [(0, 1, 2)])])
        with self.list.content(canvas):
            for row in range(40):
                choose = lambda row=row: self.saver("level")(row)
                canvas.draw(Button(f"Level {row}", choose, rect=(0, 50 * row, 320, 44)))

game = Game(Settings)
"""


def test_a_slider_keeps_the_places_of_its_taps_and_nudges_when_there_are_few_tries(project):
    write_picture(project.folder / "icon.png")
    mouse = project.start(CONTROLS)
    for x in (60, 260, 100):
        mouse.trace([(x, 140)] * 4, pause=1)
        mouse.trace([(x + step, 140) for step in range(9)], pause=1)
    project.sim.wait(30)
    gestures = [line for line in project.generate() if not line.startswith(("sim.wait", "sim.step", "assert"))]
    assert gestures[::2] == [f"sim.tap({x}, 140)" for x in (60, 260, 100)]
    assert gestures[1::2] == [f"sim.swipe(({x}, 140), ({x + 8}, 140))" for x in (60, 260, 100)]


@pytest.mark.slow
def test_controls_are_named_by_their_labels(project):
    write_picture(project.folder / "icon.png")
    mouse = project.start(CONTROLS)
    mouse.click((280, 32))
    mouse.click((32, 82))
    mouse.drag((160, 140), (250, 140))
    mouse.drag((160, 460), (160, 300), pause=4)
    mouse.click((30, 360))
    mouse.click((250, 192))
    project.sim.type("Zoë\n")
    mouse.pause()
    lines = project.generate()
    level = project.sim.storage["level"]
    assert {f'sim.tap("{label}")' for label in ("Sound", "Pause", "Name", f"Level {level}")} <= set(lines)
    assert {'sim.type("Zoë\\n")', 'assert sim.storage["sound"] is True'} <= set(lines)
    assert project.run().storage["volume"] == pytest.approx(project.sim.storage["volume"], rel=0.01)


def test_a_tuple_put_into_a_stored_dict_is_asserted_as_it_is_saved(project):
    handler = "def on_click(self): self.storage.setdefault('hero', {})['at'] = (3, 4)"
    project.start(f"{SAYS}\n    {handler}").click((200, 300))
    assert project.generate()[-1] == 'assert sim.storage.snapshot()["hero"] == {"at": [3, 4]}'


def test_only_the_changed_parts_of_a_stored_dict_are_asserted(project):
    handler = "def on_click(self): run = self.storage['run']; run['hero']['gold'] += 5; del run['gift']"
    save = {"run": {"map": list(range(99)), "gift": 1, "hero": {"name": "Ada", "gold": 1}}, "sound": True}
    project.start(f"{SAYS}\n    {handler}", storage=save).click((200, 300))
    assert [line for line in project.generate() if line.startswith("assert") and "storage" in line] == [
        'assert sim.storage["run"]["hero"]["gold"] == 6',
        'assert "gift" not in sim.storage["run"]',
    ]


def test_a_drag_of_the_games_own_control_is_named(project):
    source = f"""{SAYS}
        canvas.draw(Card(self))

class Card(Control):
    label = "ace"

    def __init__(self, table): self.table = table
    def identity(self): return "ace"
    def draw(self, canvas): canvas.rect(self.place(canvas, (20, 380, 60, 80)), "white")
    def on_touch_ended(self, point): self.table.said = f"Played {{point.y < 200}}"
"""
    project.start(source).drag((40, 400), (200, 100))
    assert project.generate()[0].startswith('sim.drag("ace", (')
    assert project.run().texts == ["Played True"]


@pytest.mark.parametrize(("said", "is_pinned"), [("self.device.language", True), ("'Hello'", False)])
def test_a_translated_games_test_keeps_its_language_in_a_matrix(project, said, is_pinned):
    project.start(f"{SAYS}\n    def on_shake(self):\n        self.said = {said}\n")
    project.sim.shake()
    project.generate()
    assert ('language="en-US"' in project.source) == is_pinned


def test_a_reply_that_is_nested_too_deeply_for_python_is_written_as_text(project):
    project.start(f"{SAYS}\n    def on_shake(self):\n        self.device.fetch('https://scores.example')\n")
    project.sim.route("*", body="[" * 250 + "]" * 250)
    project.sim.shake()
    project.generate()
    assert 'body="[[[' in project.source
