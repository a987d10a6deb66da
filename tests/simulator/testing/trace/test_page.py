"""The page, in Chromium."""

import base64
import io
import shutil

import numpy as np
import PIL.Image
import pytest

from simulator import Simulator
from simulator.testing.trace import pictures, write_trace
from tests.simulator.recording.takes import COUNTER, SAMPLER, VERSION_1, record, write_game
from tests.spies import write_picture, write_sound

pytestmark = pytest.mark.browser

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


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def visit(browser):
    """Opens a trace, and fails the test if the page raises, opens a dialog or asks for anything but itself."""
    page, complaints = browser.new_page(viewport={"width": 1400, "height": 900}), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    page.on("dialog", lambda dialog: complaints.append(dialog.message))
    page.on("request", lambda request: request.is_navigation_request() or complaints.append(request.url))

    def visit(path, address=""):
        page.goto(path.as_uri() + address)
        return settled(page)

    yield visit
    page.close()
    assert not complaints


@pytest.fixture(scope="module")
def layered(tmp_path_factory):
    def script(sim):
        sim.step(9)
        for point in (100, 200), (310, 200), (100, 20), (100, 300):  # down in frames 10, 40, 70 and 100
            sim.tap(point)
            sim.step(28)
        with pytest.raises(ValueError):
            sim.swipe((20, 300), (280, 300))

    folder = tmp_path_factory.mktemp("layered")
    write_picture(folder / "sign.png", (100, 60))
    write_sound(folder / "pop.wav")
    recording = record(folder, LAYERED, script, options=f"title={MARKUP!r}")
    write_trace(recording, folder / "run.html", title=MARKUP, failure=MARKUP)
    return folder / "run.html"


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
    address = page.evaluate("document.getElementById('screen').toDataURL()")
    return np.array(PIL.Image.open(io.BytesIO(base64.b64decode(address.split(",")[1]))).convert("RGB"))


def verdicts(page):
    return [" | ".join(filter(None, text.split("\n"))) for text in page.locator(".verdict").all_inner_texts()]


def assert_alike(shown, expected):
    assert shown.shape == expected.shape
    difference = np.abs(shown.astype(int) - expected).max(axis=2)
    assert (difference > 24).mean() < 0.001 and difference.mean() < 1


@pytest.mark.parametrize("source", ["sampler", "gems"])
def test_the_screen_is_what_the_rasteriser_draws(visit, tmp_path, monkeypatch, source):
    monkeypatch.setattr(pictures, "REEL_FRAMES", 25)
    sim, expected = Simulator(SAMPLER, "iphone-4") if source == "sampler" else Simulator("gems"), {}
    for action in (
        lambda: sim.tap(200, 460),
        lambda: sim.tap("Keys" if source == "sampler" else "Play"),
        lambda: sim.step(40),
        lambda: sim.pinch((160, 150), 3),
        lambda: sim.rotate("landscape_left"),
        lambda: sim.step(10),
        sim.relaunch,
    ):
        action()
        expected[sim.frame] = sim.screenshot()
    write_trace(sim.save_recording(tmp_path / "run.jsonl"), tmp_path / "run.html")
    page = visit(tmp_path / "run.html")
    for frame in sorted(expected, reverse=True):
        assert_alike(screen_of(go(page, frame)), expected[frame])
    assert page.inner_text("#badges") == f"{sim.frame} frames verified"


def test_it_says_which_layers_got_or_blocked_each_event(visit, layered):
    page = visit(layered)
    assert verdicts(go(page, 10)) == ["Hud | got it | on_touch_began", "Play | got it | on_touch_began"]
    assert verdicts(go(page, 40)) == ["Hud | kept it | on_touch_began returned True", "Play | blocked | Kept by Hud"]
    assert verdicts(go(page, 41))[1] == "Play | blocked | The finger is Hud's"
    assert verdicts(go(page, 70))[0].startswith("Hud | kept it | Its Button “</script>")
    assert verdicts(go(page, 101)) == [
        "Pause | got it | on_click",
        "Hud | blocked | Blocked by Pause's event_filter",
        "Play | blocked | Blocked by Pause's event_filter",
    ]


def test_it_shows_the_stack_sounds_memory_and_fingers_at_each_point(visit, layered):
    page = visit(layered, "#9")
    assert page.locator("#stack tbody th").all_inner_texts() == ["Hud", "Play"]
    assert "None so far" in page.inner_text("#sounds") and page.inner_text("#memory b") == "0 B"
    assert page.locator("#fingers i").count() == 0

    go(page, 100)
    assert page.locator("#stack tbody th").all_inner_texts() == ["Pause", "Hud", "Play"]
    assert page.locator("#stack tbody tr").last.locator("td").all_inner_texts() == [*"–––––●"]
    assert "pop" in page.inner_text("#sounds")
    assert page.inner_text("#memory b") == "32 KiB" and "sign.png" in page.inner_text("#memory")
    finger, screen = page.locator("#fingers i.down").bounding_box(), page.locator("#screen").bounding_box()
    for start, size, expected in ("x", "width", 100 / 320), ("y", "height", 300 / 480):
        assert (finger[start] + finger[size] / 2 - screen[start]) / screen[size] == pytest.approx(expected, abs=0.005)


def test_it_opens_at_the_exception_with_the_games_own_line(visit, layered):
    page = visit(layered)
    assert frame_of(page) == int(page.get_attribute("#timeline", "aria-valuemax")) > 130
    problem = page.inner_text("#problems .exception")
    assert "game.py" in problem and "in on_swipe" in problem and "runtime.py" not in problem
    assert "Play | raised | on_swipe raised an exception" in verdicts(page)


def test_markup_stays_text(visit, layered):
    page = go(visit(layered), 70)
    assert page.title().startswith(MARKUP)
    for place in "#title", "#facts", "#problems .exception", "#problems .failure", "#rows":
        assert MARKUP in page.text_content(place)
    assert page.locator("img").count() == 0 and page.locator("b", has_text="bold").count() == 0


def test_the_keys_and_the_timeline_move_through_it(visit, layered):
    page = visit(layered, "#0")
    end = int(page.get_attribute("#timeline", "aria-valuemax"))
    steps = [("ArrowRight", 1), ("Shift+ArrowRight", 61), ("ArrowUp", 41), ("ArrowDown", 70), ("ArrowLeft", 69)]
    for key, frame in [*steps, ("End", end), ("ArrowRight", end), ("Home", 0), ("e", end)]:
        page.keyboard.press(key)
        assert frame_of(page) == frame, key

    box = page.locator("#timeline").bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 40)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 50 / end, box["y"] - 100)
    page.mouse.up()
    assert frame_of(page) == 50
    page.keyboard.press("Space")
    page.wait_for_selector(f'#timeline[aria-valuenow="{end}"]')
    assert page.get_attribute("#play", "aria-pressed") == "false"

    page.keyboard.press("/")
    page.keyboard.type("added pause")
    assert page.locator(".row").count() == 1
    page.click(".row")
    assert frame_of(page) == 71


def test_events_that_no_layer_hears_say_why(visit, tmp_path):
    def script(sim):
        sim.lock()
        sim.tap(5, 5)
        sim.resume()
        sim.rotate("landscape")

    write_trace(record(tmp_path, script=script, options="orientations='portrait'"), tmp_path / "run.html")
    page = visit(tmp_path / "run.html", "#2")
    assert "the screen is locked" in page.inner_text("#route") and page.inner_text("#veil") == "Locked"
    assert "The interface stays portrait" in go(page, 5).inner_text("#route")


def test_every_kind_of_event_is_listed(visit, tmp_path):
    write_trace(VERSION_1, tmp_path / "run.html")
    page = visit(tmp_path / "run.html")
    for words in "swipe right", "tilt x 0.5", "shake got", "compass 90", "photo got", "text ë", "memory warning":
        page.fill("#search", words)
        assert page.locator(".row").count(), words


def test_a_divergence_is_marked_and_the_rest_still_shows(visit, tmp_path):
    path = record(tmp_path)
    write_game(tmp_path, COUNTER.replace("+= 1\n\n        def on_update", "+= 2\n\n        def on_update"))
    write_trace(path, tmp_path / "run.html")
    page = visit(tmp_path / "run.html")
    assert (frame_of(page), page.inner_text("#badges")) == (72, "Diverged")
    assert_alike(screen_of(go(page, 150)), Simulator.replay(path, verify=False).screenshot())


def test_a_game_that_cannot_launch_still_gets_a_page(visit, tmp_path):
    path = record(tmp_path)
    write_game(tmp_path, "def Play(:")
    write_trace(path, tmp_path / "run.html")
    assert "SyntaxError" in visit(tmp_path / "run.html").inner_text("#problems")


def test_pictures_are_thinned_to_fit_and_the_page_says_so(visit, tmp_path, monkeypatch):
    source = """
        import numpy as np

        class Play(Layer):
            def on_add(self):
                self.dust = SpriteBatch("dot", 2000)

            def on_render(self, canvas):
                self.dust.positions = np.random.rand(2000, 2) * 300
                canvas.draw(self.dust)
    """
    write_picture(tmp_path / "dot.png", (2, 2))
    path = record(tmp_path, source, lambda sim: sim.step(900))
    monkeypatch.setattr(pictures, "BUDGET", 600_000)  # every frame would take 6 MB
    write_trace(path, tmp_path / "run.html")
    assert (tmp_path / "run.html").stat().st_size < 600_000 * 2
    page = visit(tmp_path / "run.html", "#900")
    assert "picture from" not in page.inner_text("#caption")
    assert_alike(screen_of(page), Simulator.replay(path).screenshot())
    assert "picture from frame" in go(page, 500).inner_text("#caption") + go(page, 501).inner_text("#caption")
