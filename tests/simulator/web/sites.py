"""Exporting games for the tests and the benchmarks, and a game that shows all that it is told."""

from functools import cache

import numpy as np
import PIL.Image
import pytest
import soundfile

from simulator.session.loader import find_game
from simulator.web.errors import ExportError
from simulator.web.export.output import write_folder
from simulator.web.export.runtime import load_runtime
from simulator.web.export.site import SiteBuilder
from tests.spies import write, write_sound

TITLE = "</title></script><b>Probe & {{script}}"
PROBE = f"""
    import zlib
    from pathlib import Path

    import simulator
    from engine import Game, Layer, Music, Sound, Sprite, load_image

    from words import GREETING

    PIXELS = zlib.crc32(load_image(Path(__file__).parent / "assets" / "photo.jpg").pixels.tobytes())


    class Probe(Layer):
        def on_add(self):
            self.seen = {{}}
            self.storage["visits"] = self.storage.get("visits", 0) + 1
            self.photo, self.pop, self.tune = Sprite("photo", 160, 300), Sound("pop"), Music("tune")
            self.tune.play()

        def on_touch_began(self, touch):
            self.seen["touch"] = f"{{touch.x:.0f}},{{touch.y:.0f}}"
            print("touched at", self.seen["touch"])
            self.pop.play()
            self.device.vibrate()
            if touch.y > 200 and touch.x < 40:
                self.device.keyboard.show()

        def on_touch_cancelled(self):
            self.seen["cancelled"] = self.seen.get("cancelled", 0) + 1

        def on_text(self, text):
            self.seen["typed"] = self.seen.get("typed", "") + repr(str(text))
            if text == "!":
                raise ValueError("<b>typed a bang</b>")
            if text == "q":
                self.stack -= self

        def on_accelerate(self, acceleration):
            self.seen["down"] = "{{:.1f}},{{:.1f}}".format(*(value + 0.001 for value in acceleration.screen))

        def on_shake(self):
            self.seen["shaken"] = True

        def on_suspend(self, reason):
            self.storage["suspended"] = reason

        def on_resume(self):
            self.seen["resumed"] = True

        def on_render(self, canvas):
            device = self.device
            facts = {{
                "greeting": GREETING,
                "screen": f"{{device.orientation}} {{self.viewport.width:.0f}}x{{self.viewport.height:.0f}}",
                "safe": ",".join(f"{{value:.0f}}" for value in device.safe_area),
                "has": ",".join(name for name in ("accelerometer", "vibration", "camera") if device.has(name)),
                "assets": f"{{PIXELS}} {{self.tune.duration!r}}",
            }}
            canvas.clear("midnightblue")
            canvas.draw(self.photo)
            for row, (name, value) in enumerate({{**facts, **self.storage, **self.seen}}.items()):
                canvas.text(f"{{name}}={{value}}", 8, 8 + 16 * row, size=13)


    game = Game(Probe, title={TITLE!r}, size=(320, 480))
    simulator.run(game)
"""


@cache
def _fetch_failure():
    try:
        load_runtime()
    except ExportError as error:
        return str(error)


def require_runtime():
    if failure := _fetch_failure():
        pytest.skip(f"needs the browser runtime: {failure}")


def write_probe(folder, greeting="hello"):
    write(folder / "game.py", PROBE)
    write(folder / "words.py", f"GREETING = {greeting!r}")
    write_sound(folder / "assets" / "pop.wav")
    noise = np.random.default_rng(1).integers(0, 256, (48, 64, 3), np.uint8)
    PIL.Image.fromarray(noise).save(folder / "assets" / "photo.jpg")
    tone = 0.3 * np.cos(2 * np.pi * 220 * np.arange(2 * 44100) / 44100)
    soundfile.write(folder / "assets" / "tune.ogg", tone, 44100)
    return folder


def facts(texts):
    """What the probe shows, by name."""
    return dict(text.split("=", 1) for text in texts if "=" in text)


def export(game, folder, with_previews=False, **options):
    site = SiteBuilder(find_game(game), with_previews=with_previews, **options).build()
    write_folder(folder, site.files)
    return site
