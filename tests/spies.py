"""Layers that log the events that they receive, and short ways to launch a game in a test."""

import textwrap
import wave

import PIL.Image

from engine import Event, Game, Layer
from engine.frame.items import ItemTable
from simulator import Simulator

ORIENTATIONS = ["portrait", "landscape_right", "portrait_upside_down", "landscape_left"]
TOUCHES = ["touch_began", "touch_moved", "touch_ended", "touch_cancelled", "click"]
GESTURES = ["double_tap", "long_press", "swipe", "pan", "pinch", "twist"]
LIFE = ["add", "remove", "blur", "focus", "rotate", "suspend", "resume", "memory_warning", "terminate"]
_WITHOUT_ARGUMENT = {"add", "remove", "blur", "focus", "resume", "memory_warning", "terminate"}


def spy(*events, blocks=Event.NONE, base=Layer, name="Spy", **reactions):
    """A layer that notes `events`. Each reaction, such as click=f, is noted too and then runs as f(layer, value)."""

    def handler(event):
        def handle(self, value=None):
            self.log.append((event, value))
            return reactions[event](self, value) if event in reactions else None

        return (lambda self: handle(self)) if event in _WITHOUT_ARGUMENT else handle

    members = {f"on_{event}": handler(event) for event in [*events, *reactions]}
    members["heard"] = property(lambda self: [event for event, _ in self.log])
    members["values"] = lambda self, wanted: [value for event, value in self.log if event == wanted]
    layer = type(name, (base,), members if blocks is None else {**members, "event_filter": blocks})()
    layer.log = []
    return layer


def play(*layers, orientations=None, assets=None, size=None, fit="expand", **options):
    return Simulator(Game(*layers, orientations=orientations, assets=assets, size=size, fit=fit), **options)


def drawing(draw, **options):
    """A simulator whose one layer runs draw(canvas), one frame in."""
    sim = play(spy(render=lambda layer, canvas: draw(canvas)), **options)
    sim.step()
    return sim


def write(path, source):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(source).lstrip("\n"), encoding="utf-8")
    return path


def write_picture(path, size=(32, 32), color="red"):
    path.parent.mkdir(parents=True, exist_ok=True)
    PIL.Image.new("RGBA", size, color).save(path)
    return path


def write_sound(path, seconds=0.1):
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(b"\0\x10" * round(8000 * seconds))
    return path


def drawn_items(frame, hidden=False):
    """A display list's items, the system's included."""
    return ItemTable([frame]).select(hidden=hidden)
