"""Sound, on pyglet's silent driver."""

import os

import numpy as np
import pyglet
import pytest

from engine import Game, Layer, Music, Sound
from simulator.window.app import Settings
from simulator.window.platform.audio_output import AudioOutput
from tests.spies import write_sound
from tests.tones import RATE, expected_samples, tone


@pytest.fixture(autouse=True)
def silent_driver(monkeypatch):
    monkeypatch.setattr(pyglet.options, "shadow_window", False)
    monkeypatch.setattr(pyglet.options, "audio", ("silent",))


@pytest.fixture
def window(open_window, tmp_path):
    """A game with a loop, which does `top.action` at each tap."""
    write_sound(tmp_path / "pop.wav", 30)
    write_sound(tmp_path / "tune.wav", 1)

    class Player(Layer):
        def on_add(self):
            self.tune = Sound("tune")
            self.tune.play(loop=True)
            self.action = lambda: Sound("pop", volume=0.5).play()

        def on_click(self):
            self.action()

    return open_window(Game(Player, assets=tmp_path), Settings())


def playing(window):
    return [(voice.command.name, voice.player.volume) for voice in window.app.audio.voices if voice.player.playing]


def do(window, action):
    window.top.action = action
    window.tap(10, 10)


def test_sounds_play_and_hold_while_the_game_is_paused_or_away(window):
    window.tap(10, 10)
    assert playing(window) == [("tune", 1), ("pop", 0.5)]
    assert window.app.audio.voices[1].player.source.duration == 30
    for command in ("pause", "lock"):
        window.do(command)
        window.play(2)
        assert not playing(window)
        window.do(command)
        window.play(2)
        assert len(playing(window)) == 2


def test_rewinding_plays_no_old_sound_and_brings_the_loop_back(window):
    window.tap(10, 10)
    window.play(10)
    window.do("back", "pause")
    window.play(2)
    assert playing(window) == [("tune", 1)]


def test_each_sound_object_has_its_own_loop(window):
    do(window, lambda: setattr(window.top, "other", Sound("tune", volume=0.25)))
    do(window, lambda: window.top.other.play(loop=True))
    do(window, lambda: setattr(window.top.tune, "volume", 0.5))
    assert playing(window) == [("tune", 0.5), ("tune", 0.25)]
    do(window, window.top.tune.stop)
    assert playing(window) == [("tune", 0.25)]


def test_the_master_volume_and_pause_hold_after_a_rewind_too(open_window, tmp_path):
    write_sound(tmp_path / "tune.wav", 1)
    write_sound(tmp_path / "fanfare.wav", 30)

    class Mixer(Layer):
        def on_add(self):
            Sound("fanfare").play()
            Sound("tune", volume=0.5).play(loop=True)
            self.steps = [lambda: setattr(self.device.audio, "volume", 0.5), self.device.audio.pause]

        def on_click(self):
            self.steps.pop(0)() if self.steps else self.device.audio.resume()

    window = open_window(Game(Mixer, assets=tmp_path), Settings())
    window.tap(10, 10)
    assert playing(window) == [("fanfare", 0.5), ("tune", 0.25)]
    window.tap(10, 10)
    window.play(5)
    assert not playing(window)
    window.do("back", "pause")
    window.play(2)
    assert not playing(window)
    window.tap(10, 10)
    assert playing(window) == [("tune", 0.25)]


@pytest.mark.parametrize("packet", [4, 12, 400])
def test_a_loop_wraps_with_no_gap_and_a_sound_ends(packet):
    from simulator.window.platform.audio_source import SampleSource

    samples = np.arange(14, dtype=np.int16).reshape(7, 2)
    loop, once = SampleSource(samples, 8000, loop=True), SampleSource(samples, 8000, loop=False)
    heard = b"".join(loop.get_audio_data(packet).data for _ in range(30))
    assert heard == (samples.tobytes() * 500)[: 30 * packet]
    assert b"".join(data.data for data in iter(lambda: once.get_audio_data(packet), None)) == samples.tobytes()


@pytest.mark.parametrize("loop", [False, True])
@pytest.mark.parametrize(("pitch", "pan"), [(1, 0), (2, -1), (0.5, 0.25), (1.37, -0.5)])
def test_the_samples_have_their_pitch_and_pan(pitch, pan, loop):
    from simulator.window.platform.audio_source import SampleSource

    source = SampleSource(np.rint(tone(RATE)[:, None] * 32767).astype(np.int16), RATE, loop)
    source.tune(pitch, pan)
    packets = [source.get_audio_data(4000) for _ in range(3 * RATE // 1000)]
    heard = np.frombuffer(b"".join(packet.data for packet in packets if packet), np.int16).reshape(-1, 2) / 32767
    assert len(heard) == pytest.approx(3 * RATE if loop else RATE / pitch, abs=1)
    assert heard[:-2] == pytest.approx(expected_samples(len(heard) - 2, pitch, pan), abs=0.002)


def test_fades_voices_and_pitch_reach_the_players(window):
    do(window, window.top.tune.stop)
    do(window, lambda: Music("tune").play(0.8))
    do(window, lambda: Music("pop").play(fade=1, pitch=2))
    window.play(20)
    levels = dict(playing(window))
    assert 0.3 < levels["pop"] < 0.7
    assert levels["tune"] == pytest.approx(0.8 * (1 - levels["pop"]))
    window.play(60)
    assert playing(window) == [("pop", 1)]
    sound = Sound("pop", voices=1)
    do(window, lambda: [sound.play(0.2), sound.play(0.3, pitch=2)])
    assert playing(window) == [("pop", 1), ("pop", 0.3)]
    assert window.app.audio.voices[1].player.source.duration == 15


def test_what_a_driver_prints_as_it_looks_for_a_sound_card_is_hidden(window, monkeypatch, capfd):
    driver = pyglet.media.get_audio_driver()
    noise = [b"ALSA lib: cannot find card '0'\n"]

    def open_driver():
        if noise:
            os.write(2, noise.pop())
        return driver

    monkeypatch.setattr(pyglet.media, "get_audio_driver", open_driver)
    output = AudioOutput()
    output.handle(window.app.audio.voices[0].command)
    os.write(2, b"a later error\n")
    assert len(output.voices) == 1 and not noise
    assert capfd.readouterr().err == "a later error\n"
    output.reset()
