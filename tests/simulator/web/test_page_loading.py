"""The page before the game runs: the picture of its first frame, and the layout of a home-screen app."""

import base64
import io

import numpy as np
import PIL.Image
import pytest

from tests.simulator.web.chromium import Tab
from tests.simulator.web.sites import export, facts
from tests.simulator.web.test_phone import SAFARI
from tests.spies import write

pytestmark = [pytest.mark.browser, pytest.mark.slow]

GAME = """
    from engine import Game, Layer


    class Title(Layer):
        def on_render(self, canvas):
            canvas.clear("navy")
            canvas.rect((0, 0, 160, 160), "gold")
            canvas.text(f"safe={self.device.safe_area.top:.0f},{self.viewport.height:.0f}", 180, 100)


    game = Game(Title, size=(320, 480), orientations="portrait")
"""
STATUS_BAR = 59
# Chromium is no iPhone and no installed app, so the page's two conditions are replaced with ones that hold.
HOME_SCREEN_CONDITIONS = {"(-webkit-touch-callout: none)": "(color: red)", "(display-mode: standalone)": "(color)"}
# There the viewport of fixed boxes is short by the status bar, while 100vh is the whole screen.
SHORT_FIXED_BOXES = f"""
    for (const box of document.querySelectorAll("#screen, #preview, #overlay")) {{
        if (getComputedStyle(box).position === "fixed") box.style.bottom = "{STATUS_BAR}px";
    }}
"""


@pytest.fixture(scope="module")
def url(tmp_path_factory, host):
    export(write(tmp_path_factory.mktemp("title") / "game.py", GAME), host.folder / "title", with_previews=True)
    return f"{host.url}title/"


def screenshot(tab):
    data = tab.send("Page.captureScreenshot")["data"]
    return np.asarray(PIL.Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB")).astype(int)


def preview(tab):
    tab.page.evaluate("document.querySelector('#preview img').decode()")
    return screenshot(tab)


@pytest.mark.parametrize(
    ("size", "phone"),
    [((390, 700), True), ((820, 360), True), ((640, 360), False)],
    ids=["upright", "turned", "computer"],
)
def test_the_first_frame_is_shown_where_the_game_will_draw_it(browser, url, size, phone):
    with Tab(browser, size, phone=phone) as tab:
        held = []
        tab.page.route("**/pyodide.asm.wasm", lambda route: held.append(route))
        tab.page.goto(url)
        tab.page.get_by_text("Downloading…").wait_for()
        loading = preview(tab)
        card = tab.page.locator("#card").bounding_box()
        assert len([request for request in tab.requests if request.endswith(".webp")]) == 1

        held[0].continue_()
        tab.call("pause")
        assert tab.page.locator("#preview").count() == 0
        differs = np.abs(loading - screenshot(tab)).max(axis=2) > 40
        assert card["y"] > size[1] - 100
        assert differs[: round(card["y"]) - 20].mean() < 0.02


def test_a_tap_anywhere_on_the_picture_starts_a_tilt_game(browser, host, tmp_path):
    game = write(tmp_path / "game.py", GAME + "    Title.on_shake = print")
    export(game, host.folder / "tilt", with_previews=True)
    with Tab(browser, (320, 480), sensors=True, script=SAFARI) as tab:
        tab.page.goto(f"{host.url}tilt/")
        assert "Tap to play" in tab.message() and tab.page.locator("#preview").is_visible()
        tab.page.touchscreen.tap(160, 100)
        tab.page.locator("#preview").wait_for(state="detached")
        assert "refused" not in tab.notices()


def test_a_browser_that_cannot_parse_the_page_is_told_the_oldest_ios(browser, url):
    with Tab(browser) as tab:
        tab.page.route("**/clock.js", lambda route: route.fulfill(body="not script", content_type="text/javascript"))
        tab.page.goto(url)
        assert "iOS 16.4" in tab.message()


def test_a_failure_is_shown_on_a_plain_background(browser, url):
    with Tab(browser) as tab:
        tab.page.route("**/standard-*", lambda route: route.abort())
        tab.page.goto(url)
        assert "could not be downloaded" in tab.message()
        assert screenshot(tab)[20, 20].tolist() == [27, 31, 42]


def test_a_home_screen_app_fills_the_screen(browser, url):
    def as_installed(route):
        page = route.fetch().text()
        for condition, replacement in HOME_SCREEN_CONDITIONS.items():
            assert page.count(condition) == 1
            page = page.replace(condition, replacement)
        page = page.replace('<script id="settings"', f'<script>{SHORT_FIXED_BOXES}</script><script id="settings"')
        route.fulfill(body=page, content_type="text/html")

    with Tab(browser, (320, 640)) as tab:
        tab.set_safe_area(STATUS_BAR, 0, 34, 0)
        tab.page.route(url, as_installed)
        held = []
        tab.page.route("**/pyodide.asm.wasm", lambda route: held.append(route))
        with tab.page.expect_request("**/pyodide.asm.wasm"):
            tab.page.goto(url)
        assert tab.page.locator("#overlay").bounding_box()["height"] == 640
        assert tab.page.locator("#preview").bounding_box()["height"] == 640
        held[0].continue_()
        tab.call("pause")
        assert tab.canvas() == (0, 0, 320, 640)
        assert facts(tab.step())["safe"] == f"{STATUS_BAR},640"
        assert screenshot(tab)[-1, 160].tolist() == [0, 0, 128]
