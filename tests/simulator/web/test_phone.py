"""The page as an iPhone's player meets it, in Chromium with a stand-in for Safari's rules."""

import pytest

from simulator.replay.playback import Playback
from simulator.session.watchdog import StuckFrameError, frame_timeout
from tests.simulator.web.chromium import Tab
from tests.simulator.web.sites import export, facts
from tests.spies import write, write_sound

pytestmark = [pytest.mark.browser, pytest.mark.slow]

GAME = """
    from engine import Button, Game, Layer, Music, TextField


    class Form(Layer):
        def on_add(self):
            self.grip = None
            self.storage["visits"] = 1
            self.name = TextField("Name", rect=(20, 620, 280, 44))
            self.spin = Button("Spin", self.for_ever, rect=(20, 300, 280, 44))
            Music("tune").play()

        def for_ever(self):
            while True:
                pass

        def on_accelerate(self, acceleration):
            self.grip = self.grip or f"{acceleration.x:.1f}"

        def on_suspend(self, reason):
            self.storage["suspended"] = True

        def on_render(self, canvas):
            canvas.clear("midnightblue")
            canvas.draw(self.name)
            canvas.draw(self.spin)
            canvas.text(f"name={self.name.value}", 20, 160)
            canvas.text(f"covered={self.device.keyboard.rect.height:.0f}", 20, 190)
            canvas.text(f"grip={self.grip}", 20, 220)


    game = Game(Form, title="Form", size=(320, 480))
"""
# Asks for motion only in a tap, opens a 336-pixel keyboard only in a tap, and reads tilt with the engine's sign.
SAFARI = """
    Object.defineProperty(navigator, "vendor", { value: "Apple Computer, Inc." });
    const inTap = () => ["touchend", "click"].includes(window.event?.type);
    DeviceMotionEvent.requestPermission = async () => {
        if (!inTap()) throw new DOMException("It needs a tap.", "NotAllowedError");
        const reading = { accelerationIncludingGravity: { x: 4.9, y: -8.5, z: 0 } };
        setTimeout(() => dispatchEvent(new DeviceMotionEvent("devicemotion", reading)), 100);
        return "granted";
    };
    addEventListener("devicemotion", (event) => event.isTrusted && event.stopImmediatePropagation());
    let keyboard = 0;
    Object.defineProperty(visualViewport, "height", { get: () => innerHeight - keyboard });
    const { focus } = HTMLElement.prototype;
    HTMLElement.prototype.focus = function (options) {
        keyboard = inTap() ? 336 : 0;
        focus.call(this, options);
    };
    window.locks = 0;
    navigator.wakeLock.request = async () => (locks += 1) && { addEventListener() {}, release: () => (locks -= 1) };
"""
# Chromium's private profile blocks a frame's storage, where Safari keeps it for the session.
SESSION_STORAGE = """
    const stored = new Map();
    const value = { getItem: (key) => stored.get(key), setItem: (key, text) => stored.set(key, text) };
    Object.defineProperty(window, "localStorage", { value });
"""
LOSE_CONTEXT = """
    window.control = document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context");
    control.loseContext();
"""


@pytest.fixture(scope="module")
def game(tmp_path_factory, host):
    folder = tmp_path_factory.mktemp("form")
    write(folder / "game.py", GAME)
    write_sound(folder / "assets" / "tune.wav")
    export(folder, host.folder / "form")
    return folder


def tap(tab, x, y):
    tab.touch("Start", (0, x, y))
    tab.touch("End")


def tap_button(tab, name):
    box = tab.page.get_by_role("button", name=name).bounding_box()
    tap(tab, box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def wait_for_fact(tab, text):
    tab.wait_until("(text) => pocketsim.texts().then((texts) => texts.includes(text))", text)


def compose(tab, *stages):
    for text in stages[:-1]:
        tab.send("Input.imeSetComposition", {"text": text, "selectionStart": len(text), "selectionEnd": len(text)})
        tab.settle()
    tab.send("Input.insertText", {"text": stages[-1]})


@pytest.mark.filterwarnings("ignore:.*none of its fonts can draw")
def test_an_iphones_session_from_the_first_tap_to_an_endless_loop(browser, host, game):
    with Tab(browser, sensors=True, script=SAFARI) as tab:
        page = tab.page
        page.goto(f"{host.url}form/")
        assert "Tap to play" in tab.message()
        tap_button(tab, "Tap to play")
        page.locator("#overlay").wait_for(state="hidden")
        assert facts(tab.call("texts"))["grip"] != "None" and page.evaluate("locks") == 1

        tap(tab, 195, 780)
        wait_for_fact(tab, "covered=276")
        compose(tab, "´", "é")
        page.evaluate("typing.blur()")  # the keyboard's Done
        wait_for_fact(tab, "covered=0")
        tap_button(tab, "Tap to type")
        wait_for_fact(tab, "covered=276")
        compose(tab, "に", "にほん", "日本")
        tab.send("Input.insertText", {"text": " 👍🏽 teh"})
        wait_for_fact(tab, "name=é日本 👍🏽 teh")
        page.evaluate("typing.setSelectionRange(typing.value.length - 3, typing.value.length)")  # autocorrection
        tab.send("Input.insertText", {"text": "the "})
        tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
        page.evaluate("navigator.clipboard.writeText('end\\nnow')")
        tap_button(tab, "Paste")
        wait_for_fact(tab, "name=é日本 👍🏽 the end now")
        page.keyboard.press("Enter")
        wait_for_fact(tab, "covered=0")
        assert page.evaluate("document.activeElement === document.body")

        page.evaluate(LOSE_CONTEXT)
        assert "Reload" in tab.message() and "suspended" in page.evaluate("Object.values(localStorage)[0]")
        frame = tab.call("frame")
        tab.settle()
        assert tab.call("frame") == frame and page.evaluate("locks") == 0
        page.evaluate("control.restoreContext()")
        page.locator("#overlay").wait_for(state="hidden")
        tab.wait_until("(frame) => pocketsim.frame().then((now) => now > frame + 2)", frame)

        tap(tab, 195, 390)
        message = tab.message()
        assert "stopped responding, at line 13 of game.py" in message and "while True" not in message
        for button in page.locator("#overlay button").all():
            box = button.bounding_box()
            assert 0 <= box["y"] <= 844 - box["height"]
        page.get_by_text("Details").click()
        assert "while True" in tab.message()
        assert "stopped responding" in page.evaluate("pocketsim.texts().catch((error) => error.message)")
        with page.expect_download() as download:
            page.get_by_role("button", name="the recording").click()
        download.value.save_as(game / "stuck.jsonl")

    playback = Playback(game / "stuck.jsonl")
    with frame_timeout(1), pytest.raises(StuckFrameError):
        playback.advance()
    assert playback.checked > 0
    assert playback.session.device.layers[0].name.value == "é日本 👍🏽 the end now"


def test_in_another_sites_frame_a_program_needs_no_tap_and_the_player_hears_that_saves_will_not_last(
    browser, host, game
):
    address = f"{host.url}form/".replace("127.0.0.1", "localhost")
    frame = f'<iframe src="{address}" allow="accelerometer; gyroscope" style="border:0; width:390px; height:844px">'
    write(host.folder / "store.html", f'<meta name="viewport" content="width=390"><body style="margin:0">{frame}')
    with Tab(browser, sensors=True, script=SAFARI + SESSION_STORAGE) as tab:
        tab.page.goto(f"{host.url}store.html")
        inside = tab.page.frames[1]
        assert "name=" in inside.evaluate("pocketsim.ready.then(pocketsim.texts)")
        assert "progress is lost" in inside.locator("#banner:visible").inner_text()
        assert inside.get_by_role("link", name="Open in a new tab").get_attribute("href") == address
        inside.get_by_role("button", name="Play here").click()
        assert not inside.locator("#banner").is_visible()
