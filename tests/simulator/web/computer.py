"""The bundled games, played to their ends with a computer's keys and one mouse button.

The games' own scripted players read the game's state, which a page does not offer. So they play on this side first,
with their thumbs and tilts turned into keys, and leave a list of inputs to be repeated in a browser.
"""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

from engine import Vec, stroke_shape
from simulator import Simulator
from simulator.session.loader import find_game
from simulator.session.loop import InputSource
from simulator.session.observers import RunObserver
from simulator.web.export import trial
from simulator.web.host.browser import Page, browser_profile, place
from simulator.web.host.keys import PageKeys
from tests.games.cavern.pilot import TURNS, fly
from tests.games.gems.record import make_moves
from tests.games.hopper.planner import finish_level
from tests.games.quest.player import Player

SIZE = (480, 320)
SEED = 3
KEY_NAMES = {
    "left": "ArrowLeft",
    "right": "ArrowRight",
    "up": "ArrowUp",
    "down": "ArrowDown",
    "space": " ",
    "enter": "Enter",
    "shift": "Shift",
}


class EnoughFramesError(Exception):
    """Stops a player that has played as long as was asked."""


class Computer(Simulator):
    """A game as the page runs it on a computer. `inputs` has what the player did before each frame."""

    def __init__(self, game, frames=None):
        settings = trial.play(find_game(game).path).settings
        self.placement = place(Page(*SIZE), settings["size"], settings["orientations"])
        profile = replace(browser_profile(self.placement, 4096, []), simulated_motion=True)
        super().__init__(game, profile, orientation=self.placement.orientation, seed=SEED, limits="off")
        self.inputs = defaultdict(list)
        self.layer_changes = []
        """The frames, counted from 0, in which the stack of layers changed."""
        self._keys = PageKeys(self.session.device, self.send, handheld=False)
        self._arrows = set()
        self.session.source = _HeldKeys(self._keys)
        self.session.add_observer(_InputLog(self, frames))

    def key_down(self, key):
        self.inputs[self.frame].append(("keydown", KEY_NAMES.get(key, key)))
        self._keys.down(key)

    def key_up(self, key):
        self.inputs[self.frame].append(("keyup", KEY_NAMES.get(key, key)))
        self._keys.up(key)

    def press(self, key):
        self.key_down(key)
        self.step(2)
        self.key_up(key)
        self.step(2)

    def hold_arrows(self, x, y):
        """Hold the arrows that point this way."""
        pushes = {"left": -x, "right": x, "up": -y, "down": y}
        arrows = {key for key, push in pushes.items() if push > 0.1}
        for key in sorted(self._arrows - arrows):
            self.key_up(key)
        for key in sorted(arrows - self._arrows):
            self.key_down(key)
        self._arrows = arrows

    def tilt(self, x, y, z):
        self.hold_arrows(Vec(x, -y).rotated(-TURNS[self.orientation]).x, z)
        self.step()

    def touch_down(self, x, y=None):
        """A thumb on the left of the screen is the arrows, and one on a button is its key."""
        if x == "Run":
            return _KeyThumb(self, "shift")
        point = Vec(*x) if y is None else Vec(x, y)
        return _ArrowThumb(self, point) if point.x < self.viewport.width / 2 else _KeyThumb(self, "space")

    def to_page(self, x, y):
        """A point of the portrait panel."""
        origin = Vec(*self.placement.to_panel(0, 0))
        across = Vec(*self.placement.to_panel(100, 0)) - origin
        down = Vec(*self.placement.to_panel(0, 100)) - origin
        offset = Vec(x, y) - origin
        return 100 * offset.dot(across) / across.dot(across), 100 * offset.dot(down) / down.dot(down)


class _HeldKeys(InputSource):
    is_live = True

    def __init__(self, keys):
        self._keys = keys

    def feed(self, loop):
        self._keys.before_steps(1)
        return loop.device.frame + 1


class _InputLog(RunObserver):
    def __init__(self, computer, frames):
        self._computer = computer
        self._frames = frames
        self._layers = None

    def on_events(self, events):
        inputs = self._computer.inputs[self._computer.frame]
        for event in events:
            if event.kind in ("down", "move"):
                inputs.append((event.kind, *self._computer.to_page(event.data["x"], event.data["y"])))
            elif event.kind == "up":
                inputs.append(("up",))
            elif event.kind == "text":
                inputs.append(("text", event.data["text"]))

    def on_frame(self, device):
        layers = [id(layer) for layer in device.layers]
        if layers != self._layers:
            self._layers = layers
            self._computer.layer_changes.append(device.frame - 1)
        if device.frame == self._frames:
            raise EnoughFramesError


class _KeyThumb:
    def __init__(self, computer, key):
        self._computer = computer
        self._key = key
        computer.key_down(key)

    def up(self):
        self._computer.key_up(self._key)


class _ArrowThumb:
    def __init__(self, computer, start):
        self._computer = computer
        self._start = start

    def move(self, x, y):
        self._computer.hold_arrows(*(Vec(x, y) - self._start))

    def up(self):
        self._computer.hold_arrows(0, 0)


def play_cavern(sim):
    for label in ("Fly", *["Next cave"] * 4):
        for text in (label, "Tap to launch"):
            sim.wait_for(text)
            sim.wait(0.5)
            sim.press("enter")
        fly(sim)
    sim.wait_for("Daylight at last!")


def play_gems(sim):
    sim.tap("Play")
    make_moves(sim, 2)
    sim.wait_for(sim.top.find_move, timeout=30)
    sim.press("z")  # shakes
    make_moves(sim, 1000)
    sim.wait(1)
    sim.type("Ada\n")
    sim.wait_for("Ada")


def play_hopper(sim):
    sim.tap("Meadow")
    for _ in range(2):
        finish_level(sim)
        sim.wait(1)
        sim.press("enter")
        sim.wait(1)
    finish_level(sim)
    assert [sim.storage[name] for name in sim.storage if name != "volume"] == [3, 3, 3]


def play_quest(sim):
    Player(sim).play_to_the_end()
    sim.wait_for("The End")


def play_touchlab(sim):
    """It has no end, so this tries what one finger can do."""
    for shape in ("circle", "star", "check", "spiral", "heart") * 2:
        sim.stroke(stroke_shape(shape, 200, 80, 140))
        sim.wait(0.5)
        sim.double_tap(260, 160)
        sim.drag((220, 100), (330, 240))
        sim.tap("Buzz")
    sim.press("z")
    sim.wait_for("shake")


PLAYERS = {
    "cavern": play_cavern,
    "gems": play_gems,
    "hopper": play_hopper,
    "quest": play_quest,
    "touchlab": play_touchlab,
}


def play(game, frames=None):
    """The `Computer` at the game's end, or after so many frames."""
    computer = Computer(game, frames)
    with suppress(EnoughFramesError):
        computer.step()  # as the page does before any input
        PLAYERS[game](computer)
        computer.wait(0.5)
    return computer
