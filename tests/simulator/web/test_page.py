"""The exported page, in Chromium and in WebKit."""

import io
import json
import shutil

import numpy as np
import PIL.Image
import pytest

from simulator import Simulator
from simulator.replay.playback import Playback
from tests.simulator.web.chromium import Tab
from tests.simulator.web.sites import TITLE, export, facts, write_probe
from tests.simulator.web.webkit import webkit
from tests.spies import write

pytestmark = [pytest.mark.browser, pytest.mark.slow]

BACKGROUND = [25, 25, 112]
SPY_ON_OUTPUTS = """
    window.sources = [];
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (...values) { sources.push(this); start.apply(this, values); };
    window.vibrations = 0;
    navigator.vibrate = () => (vibrations += 1);
"""
SHARE_SHEET = """
    navigator.canShare = () => true;
    navigator.share = async (data) => {
        if (window.event?.type !== "click") throw new DOMException("It needs a tap.", "NotAllowedError");
        window.shared = data;
    };
"""
MUSIC = """async () => {
    const { buffer, loop, loopStart, loopEnd } = sources.find((source) => source.loop);
    const samples = buffer.getChannelData(0);
    const from = (seconds) => [...samples.slice(Math.round(seconds * buffer.sampleRate)).slice(0, 100)];
    return { seconds: loopEnd - loopStart, start: from(loopStart), end: from(loopEnd) };
}"""


@pytest.fixture(scope="module")
def probe(tmp_path_factory, host):
    """The probe's folder. It is served from a subfolder."""
    folder = write_probe(tmp_path_factory.mktemp("probe"))
    export(folder, host.folder / "games" / "probe")
    return folder


@pytest.fixture(scope="module")
def url(probe, host):
    return f"{host.url}games/probe/"


@pytest.fixture(scope="module")
def shared_phone(browser, url):
    with Tab(browser, density=2, sensors=True, script=SPY_ON_OUTPUTS) as tab:
        yield tab.open(url)


@pytest.fixture
def phone(shared_phone, probe, tmp_path):
    """A 390×844 phone. After each test, all that it has played must verify on the desktop."""
    yield shared_phone
    shared_phone.set_safe_area(0, 0, 0, 0)
    shared_phone.resize([390, 844])
    shared_phone.step()
    playback = Playback(write(tmp_path / "session.jsonl", shared_phone.call("recording")), game=probe)
    playback.advance()
    assert playback.checked == shared_phone.call("frame") and not shared_phone.errors


def test_the_game_fills_the_screen_at_full_density_and_asks_for_nothing_elsewhere(phone, url):
    assert facts(phone.step())["screen"] == "portrait 320x693"
    assert phone.canvas() == (0, 0, 390, 844)
    assert phone.page.locator("canvas").evaluate("(canvas) => [canvas.width, canvas.height]") == [780, 1688]
    assert phone.page.title() == TITLE and not phone.page.locator("#overlay").is_visible()
    assert [request for request in phone.requests if not request.startswith(url)] == []


def test_pixels_and_durations_are_the_desktops(phone, probe):
    assert facts(phone.step())["assets"] == facts(Simulator(probe).texts)["assets"]


def test_touches_arrive_in_game_units_and_can_be_cancelled(phone):
    assert facts(phone.tap(195, 390))["touch"] == "160,320"
    phone.touch("Start", (0, 100, 100), (1, 200, 100))
    before = int(facts(phone.step()).get("cancelled", 0))
    phone.touch("Cancel")
    assert int(facts(phone.step())["cancelled"]) == before + 2
    assert "touched at 160,320" in phone.output


def test_rotation_resizing_and_the_safe_area(phone):
    phone.set_safe_area(39, 0, 78, 0)
    assert facts(phone.step())["safe"] == "0,32,320,597"
    phone.resize([390, 780])
    assert facts(phone.step())["screen"] == "portrait 320x640"
    phone.set_safe_area(0, 39, 0, 78)
    phone.resize([780, 390], 270)
    shown = facts(phone.tap(195, 39))
    assert (shown["screen"], shown["safe"], shown["touch"]) == ("landscape_left 640x320", "64,0,544,320", "160,32")


def test_tilt_and_shake(phone):
    phone.tilt(0.6, -0.8, 0)
    assert facts(phone.step())["down"] == "0.6,0.8"
    phone.resize([844, 390], 90)
    phone.step()
    phone.tilt(-0.8, -0.6, 0)
    shown = facts(phone.step())
    assert (shown["down"], shown["has"]) == ("0.6,0.8", "accelerometer,vibration") and "shaken" not in shown
    phone.tilt(3, 0, 0)
    assert facts(phone.step(5))["shaken"] == "True"


def test_sound_vibration_and_gapless_music(phone):
    vibrations = phone.page.evaluate("vibrations")
    phone.tap(195, 100)
    phone.tap(195, 100)
    phone.page.wait_for_function("sources.some((source) => source.loop) && sources.some((source) => !source.loop)")
    assert phone.page.evaluate("vibrations") == vibrations + 2
    music = phone.page.evaluate(MUSIC)
    assert music["seconds"] == pytest.approx(2) and music["start"][0] == pytest.approx(0.3, abs=0.03)
    assert music["end"] == pytest.approx(music["start"], abs=0.03)


def test_a_hidden_tab_suspends_the_game_and_silences_it(phone):
    phone.tap(195, 100)
    phone.page.wait_for_function("sources[0]?.context.state === 'running'")
    phone.set_hidden(True)
    saved = json.loads(phone.page.evaluate("Object.values(localStorage)[0]"))
    assert saved["values"]["suspended"] == "home"
    phone.page.wait_for_function("sources[0].context.state === 'suspended'")
    phone.set_hidden(False)
    assert facts(phone.step())["resumed"] == "True"
    phone.page.wait_for_function("sources[0].context.state === 'running'")


def test_a_lost_context_is_restored(phone):
    phone.step()
    before = phone.pixels()
    phone.page.evaluate("""async () => {
        const canvas = document.querySelector("canvas");
        const control = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
        const next = (name) => new Promise((done) => canvas.addEventListener(name, () => setTimeout(done)));
        control.loseContext();
        await next("webglcontextlost");
        await pocketsim.step();
        control.restoreContext();
        await next("webglcontextrestored");
    }""")
    phone.settle()
    assert np.array_equal(phone.pixels(), before) and before[-1, -1].tolist() == BACKGROUND


@pytest.mark.parametrize("hertz", [30, 59.94, 60, 75, 90, 120, 144])
def test_there_are_60_steps_a_second_on_any_display(phone, hertz):
    steps = phone.page.evaluate(
        """async (hertz) => {
            const { app } = JSON.parse(document.getElementById("settings").textContent);
            const clock = new (await import(`./${app}clock.js`)).Clock();
            const jittered = (index) => (1000 * index) / hertz + (index % 3) - 1;
            return Array.from({ length: 10 * hertz }, (_, index) => clock.stepsAt(jittered(index)));
        }""",
        hertz,
    )
    assert sum(steps) == pytest.approx(600, abs=2)
    assert hertz != 60 or set(steps) == {1}


def test_the_game_runs_by_itself(phone):
    frame = phone.call("frame")
    phone.call("resume")
    phone.wait_until("(frame) => pocketsim.frame().then((now) => now >= frame + 10)", frame)
    phone.call("pause")
    assert phone.call("frame") >= frame + 10


def test_on_a_desktop_in_a_frame_the_mouse_and_keys_work_until_an_exception(browser, host, probe, url, tmp_path):
    other_origin = url.replace("127.0.0.1", "localhost")
    frame = f'<body style="margin:0"><iframe src="{other_origin}index.html" width=640 height=480 style="border:0">'
    write(host.folder / "embed.html", frame)
    with Tab(browser, (800, 600), phone=False) as tab:
        tab.page.goto(f"{host.url}embed.html")
        inside, mouse, keyboard = tab.page.frames[1], tab.page.mouse, tab.page.keyboard

        def step(frames=1):
            return facts(inside.evaluate("(frames) => pocketsim.step(frames).then(pocketsim.texts)", frames))

        inside.evaluate("pocketsim.pause()")
        mouse.click(300, 200, button="right")
        assert (step()["screen"], step()["has"]) == ("landscape_right 480x360", "") and "touch" not in step()
        mouse.click(40, 400)
        assert step(30)["touch"] == "30,300"
        for key in ("a", "Shift+B", "Backspace", "Control+c", "ArrowLeft", "Enter"):
            keyboard.press(key)
        assert step()["typed"] == r"'a''B''\x08''\n'"
        tab.send("Input.imeSetComposition", {"text": "´", "selectionStart": 1, "selectionEnd": 1})
        assert step()["typed"].endswith(r"'\n'")
        tab.send("Input.insertText", {"text": "é"})
        assert step()["typed"].endswith(r"'\n''é'")

        keyboard.press("q")
        step()
        inside.get_by_role("button", name="Play again").click()
        assert step()["visits"] == "2"

        mouse.click(40, 400)
        step(30)
        keyboard.press("!")
        assert "typed a bang" in inside.evaluate("pocketsim.step().catch((error) => error.message)")
        inside.get_by_text("Details").click()
        message = inside.locator("#overlay").inner_text()
        assert 'File "game.py", line' in message and "ValueError: <b>typed a bang</b>" in message
        with tab.page.expect_download() as download:
            inside.get_by_role("button", name="Save the recording").click()
        download.value.save_as(probe / "crash.jsonl")
    with pytest.raises(ValueError, match="typed a bang"):
        Playback(probe / "crash.jsonl").advance()


def test_a_phone_shares_the_recording_of_a_crash(browser, probe, url, tmp_path):
    with Tab(browser, script=SHARE_SHEET) as tab:
        tab.open(url).tap(20, 400)
        tab.step(30)
        tab.page.keyboard.press("!")
        assert "typed a bang" in tab.page.evaluate("pocketsim.step().catch((error) => error.message)")
        assert "your saved game, what you typed" in tab.message()
        tab.page.get_by_role("button", name="Share the recording").tap()
        name, text = tab.page.evaluate("async () => [shared.files[0].name, await shared.files[0].text()]")
    assert name.endswith("-crash.jsonl.txt")
    with pytest.raises(ValueError, match="typed a bang"):
        Playback(write(tmp_path / name, text), game=probe).advance()


def test_storage_survives_an_update_and_the_game_works_offline(browser, host, tmp_path):
    game, site, url = write_probe(tmp_path / "saver"), host.folder / "saver", f"{host.url}saver/"
    is_kept = "(version) => caches.keys().then((names) => names.length === 1 && names[0].endsWith(version))"
    refusal = "DeviceMotionEvent.requestPermission = async () => 'denied'"

    def wait_until_kept(version):
        tab.wait_until(is_kept, version)
        tab.page.evaluate("navigator.serviceWorker.ready.then(() => {})")

    with Tab(browser, sensors=True, script=refusal) as tab:
        first = export(game, site)
        assert facts(tab.open(url).step())["visits"] == "1"
        assert facts(tab.step())["has"] == "vibration"
        assert "motion sensors was refused" in tab.notices()
        wait_until_kept(first.version)
        assert tab.send("Page.getAppManifest")["errors"] == []

        second = export(write_probe(game, "updated"), site)
        host.requests.clear()
        shown = facts(tab.open(url).step())
        assert (shown["visits"], shown["greeting"]) == ("2", "updated")
        wait_until_kept(second.version)
        assert not [path for path in host.requests if "pyodide" in path or "libraries" in path]

        host.is_offline = True
        try:
            tab.send("Network.clearBrowserCache")
            shown = facts(tab.open(url).step())
        finally:
            host.is_offline = False
        assert (shown["visits"], shown["greeting"]) == ("3", "updated")


def test_progress_shows_while_it_loads(browser, url):
    with Tab(browser) as tab:
        held = []
        tab.page.route("**/pyodide.asm.wasm", lambda route: held.append(route))
        tab.page.goto(url)
        tab.page.wait_for_function("document.querySelector('progress').value > 0.2")
        assert tab.page.locator("#overlay").inner_text().split("\n\n") == [TITLE, "Downloading…"]
        held[0].abort()
        assert "could not be downloaded" in tab.message()


def test_there_is_a_message_without_webgl(browser, url):
    with Tab(browser, script="HTMLCanvasElement.prototype.getContext = () => null") as tab:
        tab.page.goto(url)
        assert "WebGL 2" in tab.message()
        assert "WebGL 2" in tab.page.evaluate("pocketsim.ready.catch((error) => error.message)")


def test_there_is_a_message_from_a_file(browser, host, probe):
    with Tab(browser) as tab:
        tab.page.goto((host.folder / "games" / "probe" / "index.html").as_uri())
        assert "file://" in tab.message() and "http.server" in tab.message()


@pytest.mark.parametrize(
    ("pattern", "damage", "complaint"),
    [
        ("app-*/audio.js", None, "could not be downloaded"),
        ("pyodide-*/pyodide.asm.js", None, "could not be downloaded"),
        ("game-*.zip", None, "the server answered 404"),
        ("libraries-*", lambda data: data[:1000], "it has 1000 bytes"),
        ("pyodide-*/pyodide.asm.wasm", lambda data: bytes(len(data)), "cannot run the game's WebAssembly"),
    ],
)
def test_there_is_a_message_for_a_failed_download(browser, host, probe, tmp_path, pattern, damage, complaint):
    site = shutil.copytree(host.folder / "games" / "probe", host.folder / tmp_path.name)
    (path,) = site.glob(pattern)
    path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
    with Tab(browser) as tab:
        tab.page.goto(f"{host.url}{site.name}/")
        assert complaint in tab.message()


@pytest.mark.filterwarnings("ignore:.*has no accelerometer")
def test_it_runs_in_webkit(display, probe, url, tmp_path):
    with webkit(display) as browser:
        browser.open(url)
        browser.run("return pocketsim.pause()")
        browser.click(500, 300)
        assert "touch" in facts(browser.run("return pocketsim.step(5).then(pocketsim.texts)"))
        screenshot = PIL.Image.open(io.BytesIO(browser.screenshot())).convert("RGB")
        recording = browser.run("return pocketsim.recording()")
    assert list(screenshot.getpixel((screenshot.width - 20, 20))) == BACKGROUND
    playback = Playback(write(tmp_path / "session.jsonl", recording), game=probe)
    playback.advance()
    assert playback.checked == playback.length > 5
