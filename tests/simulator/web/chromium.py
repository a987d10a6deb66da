"""Headless Chromium as a phone or a desktop, for the tests and the benchmarks."""

import base64
import io
import shutil
import time
from contextlib import contextmanager

import numpy as np
import PIL.Image
import pytest

TIMEOUT_MILLISECONDS = 120_000
G = 9.80665
_FLAGS = ["--disable-gpu", "--enable-unsafe-swiftshader", "--mute-audio", "--force-color-profile=srgb"]
_SENSORS = ("accelerometer", "linear-acceleration", "gyroscope")
# Every GL call and upload is made, but the driver is told to draw nothing.
NOT_DRAWING = """
    const getContext = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (...values) {
        const gl = getContext.apply(this, values);
        gl.enable(gl.RASTERIZER_DISCARD);
        return gl;
    };
"""
PAUSED_FROM_THE_START = 'addEventListener("DOMContentLoaded", () => window.pocketsim?.pause());'
# A notice goes away by itself, which on a busy machine can be before a test looks.
_KEEP_NOTICES = """
    window.shownNotices = [];
    new MutationObserver(() => {
        const notice = document.getElementById("notice");
        if (notice?.checkVisibility()) shownNotices.push(notice.textContent);
    }).observe(document, { subtree: true, attributeFilter: ["hidden"] });
"""


@contextmanager
def chromium():
    """Yields a Playwright browser, or skips the test if there is none."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_FLAGS)


class Tab:
    """A page with a profile of its own. Input goes through the browser's real event pipeline."""

    def __init__(self, browser, size=(390, 844), *, phone=True, density=1, sensors=False, script=None, **options):
        self.context = browser.new_context(no_viewport=True, has_touch=phone, **options)
        self.page = self.context.new_page()
        self.page.set_default_timeout(TIMEOUT_MILLISECONDS)
        self.errors, self.output, self.requests = [], [], []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda message: self.output.append(message.text))
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.send = self.context.new_cdp_session(self.page).send
        self._phone, self._density = phone, density
        self._set_screen(size, 90 if phone and size[0] > size[1] else 0)
        for sensor in _SENSORS if sensors else ():
            self.send("Emulation.setSensorOverrideEnabled", {"enabled": True, "type": sensor})
        self.page.add_init_script(_KEEP_NOTICES)
        if script:
            self.page.add_init_script(script)

    def __enter__(self):
        return self

    def __exit__(self, kind, *details):
        self.context.close()
        assert kind or not self.errors

    def open(self, url):
        """Loads the game and pauses it, so that from then on only `step` makes frames pass."""
        self.page.goto(url)
        self.call("pause")
        assert not self.page.locator("#overlay").is_visible(), self.message()
        return self

    def call(self, name, *arguments):
        """Calls a function of `window.pocketsim`."""
        return self.page.evaluate("([name, values]) => pocketsim[name](...values)", [name, arguments])

    def settle(self):
        """Waits for two refreshes, by which time the page has been given its pending events."""
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def wait_until(self, function, argument=None):
        """Polls a JavaScript function that may be asynchronous."""
        deadline = time.monotonic() + TIMEOUT_MILLISECONDS / 1000
        while not self.page.evaluate(function, argument):
            assert time.monotonic() < deadline, function
            self.page.wait_for_timeout(50)

    def step(self, frames=1):
        self.settle()
        self.call("step", frames)
        return self.call("texts")

    def touch(self, kind, *points):
        """`kind` is Start, Move, End or Cancel, and each point is (id, x, y) on the page."""
        touches = [{"id": id, "x": x, "y": y} for id, x, y in points]
        self.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})

    def tap(self, x, y):
        self.touch("Start", (0, x, y))
        self.step(2)
        self.touch("End")
        return self.step(2)

    def resize(self, size, angle=0):
        self._set_screen(size, angle)
        self.page.wait_for_function("([width, height]) => innerWidth === width && innerHeight === height", arg=size)

    def set_safe_area(self, top, right, bottom, left):
        insets = {"top": top, "right": right, "bottom": bottom, "left": left}
        self.send("Emulation.setSafeAreaInsetsOverride", {"insets": insets})

    def tilt(self, x, y, z):
        """Holds the phone so that the engine's accelerometer reads this, and waits for the page to be told."""
        self.page.evaluate("""window.motion = null;
            addEventListener("devicemotion", (event) => (window.motion = event.accelerationIncludingGravity))""")
        readings = {"accelerometer": (-x * G, -y * G, -z * G), "linear-acceleration": (0, 0, 0), "gyroscope": (0, 0, 0)}
        for sensor, reading in readings.items():
            values = {"xyz": dict(zip("xyz", reading, strict=True))}
            self.send("Emulation.setSensorOverrideReadings", {"type": sensor, "reading": values})
        self.page.wait_for_function("(x) => Math.abs(window.motion?.x - x) < 0.11", arg=-x * G)

    def set_hidden(self, hidden):
        """Headless Chromium never hides a page, so this does what the browser would."""
        self.page.evaluate(
            """(hidden) => {
                Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    def canvas(self):
        """The canvas's left, top, width and height on the page."""
        return tuple(self.page.locator("canvas").bounding_box().values())

    def pixels(self):
        """What the display shows of the canvas, as RGB."""
        x, y, width, height = self.canvas()
        clip = {"x": x, "y": y, "width": width, "height": height, "scale": 1}
        data = self.send("Page.captureScreenshot", {"clip": clip})["data"]
        return np.array(PIL.Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB"))

    def message(self):
        """Waits for the overlay to have buttons, and returns its text."""
        self.page.locator("#overlay button").first.wait_for()
        return self.page.locator("#overlay").inner_text()

    def notices(self):
        """All that the page has shown as a notice since it was loaded."""
        return "\n".join(self.page.evaluate("shownNotices"))

    def _set_screen(self, size, angle):
        kind = {0: "portraitPrimary", 90: "landscapePrimary", 270: "landscapeSecondary"}[angle]
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": self._density, "mobile": self._phone}
        self.send("Emulation.setDeviceMetricsOverride", metrics | {"screenOrientation": {"type": kind, "angle": angle}})
