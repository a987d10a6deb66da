"""The page's modules under Node.js, with a stand-in for Safari's behaviour."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

import simulator.web
from tests.spies import write

PAGE = Path(simulator.web.__file__).with_name("page")
AUDIO = """
    const { RunningContext } = await import("./audio-context.js");
    const { AudioOutput } = await import("./audio.js");
    let asksForTap = false;
    const running = new RunningContext((isLocked) => (asksForTap = isLocked));
    const sounds = { long: { file: "long.mp3", duration: 30, margin: 0.25, delay: 0 } };
    const output = new AudioOutput(running, sounds, () => new Uint8Array(), console.error);
    const play = (id, isMusic) => output.handle("play", id, "long", 1, false, isMusic);
"""
MOTION = """
    const { Motion } = await import("./motion.js");
    const motion = new Motion();
    const notices = [];
    let buttons = [];
    let hasStarted = false;
    const overlay = { notice: (text) => notices.push(text), show: (text, details, shown) => (buttons = shown) };
    const start = (driven = new Promise(() => {})) => motion.ask(overlay, driven).then(() => (hasStarted = true));
    const read = () => send("devicemotion", { accelerationIncludingGravity: { x: 9.80665, y: 0, z: 0 } });
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs a script beside the page's modules, and returns the values that it passed to `note`."""
    node = shutil.which("node")
    if not node:
        pytest.skip("needs Node.js")
    folder = shutil.copytree(PAGE, tmp_path_factory.mktemp("modules") / "page")
    shutil.copy(Path(__file__).with_name("safari.mjs"), folder)
    write(folder / "package.json", '{"type": "module"}')

    def run(script):
        start = """
            import { drag, safari, send, tap, wait } from "./safari.mjs";
            const note = (value) => console.log(JSON.stringify(value));
        """
        write(folder / "script.js", start + script)
        result = subprocess.run([node, "script.js"], cwd=folder, capture_output=True, text=True, check=False)
        assert (result.returncode, result.stderr) == (0, "")
        return [json.loads(line) for line in result.stdout.splitlines()]

    return run


def test_the_clock_does_not_judder_on_whole_milliseconds(run):
    rates = [59.94, 59.97, 60, 60.05, 29.97, 30, 75, 90, 119.88, 120, 144]
    results = run(f"""
        const {{ Clock }} = await import("./clock.js");
        for (const hertz of {rates}) {{
            const clock = new Clock();
            const times = Array.from({{ length: 120 * hertz }}, (_, index) => Math.floor((1000 * index) / hertz));
            note(times.map((time) => clock.stepsAt(time)));
        }}
    """)
    for hertz, steps in zip(rates, results, strict=True):
        assert sum(steps) == pytest.approx(7200, abs=3) and min(steps) >= 0
        if round(hertz) in (30, 60):
            usual = round(60 / hertz)
            needed = abs(7200 - usual * len(steps))
            assert sum(count != usual for count in steps) <= needed + 2


def test_a_step_taken_early_is_left_out_later(run):
    assert run("""
        const clock = new (await import("./clock.js")).Clock();
        clock.stepsAt(0);
        clock.tookStepEarly();
        note([17, 33, 50].map((time) => clock.stepsAt(time)));
    """) == [[0, 1, 1]]


def test_locked_sound_asks_for_a_tap_and_only_the_music_waits(run):
    script = """
        note([asksForTap, navigator.audioSession.type]);
        for (let id = 1; id <= 20; id++) play(id, false);
        play(21, true);
        drag();
        await wait(2000);
        note([asksForTap, safari.sources.length]);
        tap();
        await wait(2000);
        play(22, false);
        await wait(10);
        note([asksForTap, safari.sources.length, safari.contexts.length]);
    """
    assert run(AUDIO + script) == [[False, "ambient"], [True, 1], [False, 2, 1]]


@pytest.mark.parametrize(("stalls", "is_dead"), [(0, False), (1, False), (99, True)])
def test_sound_returns_after_the_background(run, stalls, is_dead):
    script = f"""
        tap();
        play(1, true);
        await wait(5000);
        running.setAudible(false);
        safari.contexts[0].stalls = {stalls};
        running.setAudible(true);
        await wait(2000);
        note(asksForTap);
        tap();
        const before = running.context.currentTime;
        await wait(2000);
        note([asksForTap, Math.round(running.context.currentTime - before)]);
        note(safari.sources.map((source) => [source.context, Math.round(source.offset)]));
    """
    sources = [[0, 0], [1, 5]] if is_dead else [[0, 0]]
    assert run(AUDIO + script) == [is_dead, [False, 2], sources]


def test_a_tilt_game_waits_for_a_tap_and_then_for_a_reading(run):
    script = """
        start();
        await wait(5000);
        note([hasStarted, buttons[0].label]);
        tap(buttons[0].action);
        await wait(200);
        note(hasStarted);
        read();
        await wait(10);
        note([hasStarted, motion.available, motion.take()[0]]);
    """
    assert run(MOTION + script) == [[False, "Tap to play"], False, [True, True, 1]]


@pytest.mark.parametrize("answer", ["'denied'", "null"])  # with no answer, the request fails even in a tap
def test_a_refusal_is_known_before_the_game_starts(run, answer):
    script = f"""
        safari.answer = {answer};
        start();
        await wait(10);
        tap(buttons[0].action);
        await wait(10);
        note([hasStarted, motion.available, notices.length]);
    """
    assert run(MOTION + script) == [[True, False, 1]]


@pytest.mark.parametrize(
    "case",
    [
        "safari.remembered = 'granted'; start();",
        "delete DeviceMotionEvent.requestPermission; start();",
        "navigator.maxTouchPoints = 0; start();",
    ],
)
def test_there_is_no_tap_to_play_where_none_is_needed(run, case):
    assert run(f"{MOTION} {case} await wait(1100); note([hasStarted, buttons]);") == [[True, []]]


def test_a_program_starts_a_tilt_game_and_the_next_tap_asks(run):
    script = """
        start(Promise.resolve());
        await wait(10);
        note([hasStarted, safari.remembered]);
        drag();
        tap();
        note(safari.remembered);
    """
    assert run(MOTION + script) == [[True, None], "granted"]


def test_the_sign_of_tilt_follows_the_vendor(run):
    script = "read(); note(motion.take()[0]);"
    assert run("Object.assign(navigator, { vendor: 'Google Inc.', standalone: false });" + MOTION + script) == [-1]


def test_the_wake_lock_is_taken_again_after_the_browser_ends_it(run):
    assert run("""
        const lock = new (await import("./wake-lock.js")).WakeLock();
        const count = async () => (await wait(10), note(safari.locks.filter((each) => !each.released).length));
        tap();
        await count();
        lock.set(true);
        tap();
        await count();
        safari.locks[0].release();
        lock.set(true);
        await count();
        lock.set(false);
        await count();
    """) == [0, 1, 1, 0]


def test_the_first_save_asks_the_browser_to_keep_it(run):
    assert run("""
        navigator.storage = { persist: async () => note("asked") };
        globalThis.localStorage = { setItem() {} };
        const { storage } = await import("./storage.js");
        note("loaded");
        storage.save("a", "1");
        storage.save("a", "2");
    """) == ["loaded", "asked"]


def test_lockdown_mode_is_named_only_in_webkit(run):
    in_safari, elsewhere = run("""
        const { missingFeature } = await import("./safari.js");
        note(missingFeature("WebGL 2", "other"));
        navigator.vendor = "";
        note(missingFeature("WebGL 2", "other"));
    """)
    assert "WebGL 2" in in_safari and "Lockdown Mode" in in_safari and elsewhere == "other"


@pytest.mark.parametrize(("call_milliseconds", "most_polls"), [(0.0002, 26_000), (10, 100)])
def test_python_is_signalled_often_and_polls_seldom_whether_its_calls_are_quick_or_slow(
    run, call_milliseconds, most_polls
):
    polls, signals = run(f"""
        const runtime = {{ HEAP32: new Int32Array(2), __Py_emscripten_signal_clock: 4 }};
        let buffer;
        let now = 0;
        performance.now = () => now;
        const {{ signalRegularly }} = await import("./stuck.js");
        signalRegularly({{ _module: runtime, setInterruptBuffer: (b) => (buffer = b) }}, 14);
        const results = [];
        for (; now < 10_000; now += runtime.HEAP32[1] * {call_milliseconds}) results.push(buffer[0]);
        note(results.length);
        note(results.filter((result) => result === 14).length);
    """)
    assert polls <= most_polls and 50 <= signals <= 200
