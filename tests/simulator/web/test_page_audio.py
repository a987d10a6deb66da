"""The samples that the page makes of a game's sounds, rendered by Chromium's OfflineAudioContext."""

from pathlib import Path

import numpy as np
import pytest
import soundfile

import simulator.web
from engine import Layer, Music, Sound
from simulator.device.services.speaker import SpeakerEnd
from tests.simulator.web.chromium import chromium
from tests.simulator.web.static_server import static_server
from tests.spies import play
from tests.tones import RATE, expected_samples, tone

pytestmark = [pytest.mark.browser, pytest.mark.slow]

RENDER = """async ([rate, files, frames]) => {
    const { AudioOutput } = await import("./audio.js");
    const context = new OfflineAudioContext(2, 2 * rate, rate);
    const decodings = [];
    const decode = context.decodeAudioData.bind(context);
    context.decodeAudioData = (bytes) => decodings[decodings.push(decode(bytes)) - 1];
    const sounds = {};
    for (const file of Object.keys(files)) sounds[file] = { file, duration: 1, margin: 0, delay: 0 };
    const running = { context, isRunning: true, want() {} };
    const output = new AudioOutput(running, sounds, (file) => new Uint8Array(files[file]), console.error);
    await Promise.all(decodings);
    for (const [frame, commands] of Object.entries(frames)) {
        context.suspend(frame / 60).then(async () => {
            for (const command of commands) output.handle(...command);
            await new Promise((done) => setTimeout(done));
            context.resume();
        });
    }
    const buffer = await context.startRendering();
    return [0, 1].map((channel) => Array.from(buffer.getChannelData(channel)));
}"""


@pytest.fixture(scope="module")
def hear(tmp_path_factory):
    """Plays two seconds of a game that does `script[frame]()`, and gives the samples, frames by channels."""
    folder = tmp_path_factory.mktemp("sounds")
    steady = np.full(RATE, 0.5)
    for name, samples in (
        ("tone", tone(RATE)),
        ("left", np.outer(steady, [1, 0])),
        ("right", np.outer(steady, [0, 1])),
    ):
        soundfile.write(folder / f"{name}.wav", samples, RATE)
    files = {path.name: list(path.read_bytes()) for path in folder.iterdir()}

    def hear(script):
        sim = play(Layer, assets=folder)
        frames = {}

        def note(command):
            first = [command.action, command.id, command.path and command.path.name, command.volume, command.loop]
            rest = [False, command.serial, command.pitch, command.pan, command.gain]
            frames.setdefault(str(sim.frame), []).append(first + rest)

        sim.session.device.connect({"speaker": SpeakerEnd(note)})
        for frame in range(115):
            script.get(frame, list)()
            sim.step()
        return np.array(page.evaluate(RENDER, [RATE, files, frames])).T

    with chromium() as browser, static_server(Path(simulator.web.__file__).with_name("page")) as server:
        page = browser.new_page()
        page.goto(server.url + "audio.js")
        yield hear


def at(heard, seconds):
    return heard[round(seconds * RATE)]


@pytest.mark.parametrize("loop", [False, True])
@pytest.mark.parametrize(("pitch", "pan"), [(1, 0), (2, -1), (0.5, 0.25), (1.37, -0.5)])
def test_pitch_and_pan_give_the_window_s_samples(hear, pitch, pan, loop):
    heard = hear({0: lambda: Sound("tone").play(loop=loop, pitch=pitch, pan=pan)})
    length = len(heard) if loop else round(RATE / pitch)
    assert heard[: length - 2] == pytest.approx(expected_samples(length - 2, pitch, pan), abs=0.002)
    assert not heard[length + 2 :].any()


def test_music_cross_fades_smoothly(hear):
    heard = hear({0: lambda: Music("left").play(), 30: lambda: Music("right").play(0.8, fade=1)})
    for seconds, share in ((0.4, 0), (0.75, 0.25), (1, 0.5), (1.25, 0.75), (1.7, 1)):
        assert at(heard, seconds) == pytest.approx([0.5 * (1 - share), 0.4 * share], abs=0.02)  # 40 ms of the fade
    assert np.abs(np.diff(heard[: round(1.45 * RATE)], axis=0)).max() < 0.001


def test_one_play_too_many_silences_only_the_oldest(hear):
    sounds = []

    def start(volume):
        sounds.append(Sound("left", voices=2))
        sounds[0].play(volume)

    heard = hear({0: lambda: start(0.1), 6: lambda: start(0.2), 12: lambda: start(0.4)})
    assert [at(heard, seconds)[0] for seconds in (0.05, 0.15, 0.3)] == pytest.approx([0.05, 0.15, 0.3], abs=0.001)


def test_a_loop_changes_its_pitch_and_pan_as_it_goes_on(hear):
    heard = hear({0: lambda: Music("tone").play(), 60: lambda: Music("tone").play(pitch=2, pan=1)})
    later = heard[round(1.25 * RATE) : round(1.75 * RATE)]
    assert not later[:, 0].any()
    assert np.abs(np.fft.rfft(later[:, 1])).argmax() * 2 == 200


def test_the_volume_of_music_that_plays_once_can_be_changed(hear):
    heard = hear({0: lambda: Music("left").play(loop=False), 30: lambda: setattr(Music("left"), "volume", 0.5)})
    assert [at(heard, seconds)[0] for seconds in (0.25, 0.75)] == pytest.approx([0.5, 0.25], abs=0.001)
