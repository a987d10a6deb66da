"""Traces for the browser tests, and ways to read them."""

import base64
import json
import re
import zlib

import numpy as np

from simulator.tools.trace import write_trace
from tests.simulator.recording.takes import record
from tests.simulator.render.in_browser import decode_picture

MARKUP = "</script><img src=x onerror=alert(1)><!--insert--> & <b>bold"
LAYERED = f"""
    class Pause(Layer):
        event_filter = Event.ALL ^ Event.RENDER

        def on_add(self):
            self.sign = Sprite("sign")

        def on_click(self):
            self.stack -= self

    class Hud(Layer):
        def on_add(self):
            self.button = Button({MARKUP!r}, self.pause, rect=(0, 0, 320, 44))

        def pause(self):
            self.stack += Pause()

        def on_touch_began(self, touch):
            return touch.x > 300

        def on_render(self, canvas):
            canvas.draw(self.button)

    class Play(Layer):
        def on_add(self):
            self.stack += Hud()

        def on_touch_began(self):
            Sound("pop").play()
            print({MARKUP!r})

        def on_swipe(self):
            raise ValueError({MARKUP!r})
"""


def traced(folder, *arguments, **settings):
    write_trace(record(folder, *arguments, **settings), folder / "run.html")
    return folder / "run.html"


def data_of(path, name):
    """One of a trace's blocks of JSON, read without a browser."""
    block = re.search(f'id="{name}-0">([^<]*)<', path.read_text(encoding="utf-8"))[1]
    return json.loads(zlib.decompress(base64.b64decode(block)))


def settled(page):
    page.wait_for_selector('body[aria-busy="false"]')
    return page


def go(page, frame):
    page.fill("#frame", str(frame))
    page.press("#frame", "Enter")
    page.keyboard.press("Escape")
    return settled(page)


def frame_of(page):
    return int(page.get_attribute("#timeline", "aria-valuenow"))


def screen_of(page):
    return decode_picture(page.evaluate("document.getElementById('screen').toDataURL()"))


def verdicts(page):
    return [" | ".join(filter(None, text.split("\n"))) for text in page.locator(".verdict").all_inner_texts()]


def assert_alike(shown, expected):
    assert shown.shape == expected.shape
    difference = np.abs(shown.astype(int) - expected).max(axis=2)
    assert (difference > 24).mean() < 0.001 and difference.mean() < 1
