"""A recording fails for every change that can be heard, and names the sound. A silent change passes."""

import numpy as np
import pytest
import soundfile

from simulator import DivergenceError, Simulator
from tests.simulator.recording.takes import record, write_game

RATE = 22050
SCRIPT = {
    1: "hum.play(loop=True); theme.play()",
    3: "pop.play()",
    5: "hum.volume = 0.5",
    7: "theme.pause()",
    9: "theme.resume()",
    11: "audio.pause()",
    13: "audio.resume()",
    15: "audio.volume = 0.8",
    40: "hum.stop(); theme.stop()",
}


def tune(*pitches, seconds=0.3, level=0.5):
    time = np.arange(round(RATE * seconds / len(pitches))) / RATE
    return np.concatenate([np.sin(2 * np.pi * pitch * time) * level for pitch in pitches])


def source(script):
    return f"""
        sounds = dict(hum=Sound("hum"), pop=Sound("pop"), theme=Music("theme"), Sound=Sound)

        class Play(Layer):
            def on_update(self):
                exec({script!r}.get(self.device.frame, ""), dict(sounds, audio=self.device.audio))
    """


@pytest.fixture
def path(tmp_path):
    (tmp_path / "assets").mkdir()
    for name, pitches in (("hum", [110]), ("pop", [440, 660]), ("theme", [330])):
        soundfile.write(tmp_path / "assets" / f"{name}.wav", tune(*pitches), RATE)
    return record(tmp_path, source(SCRIPT), lambda sim: sim.step(50))


def messages(path):
    with pytest.raises(DivergenceError, match="the game did something else") as caught:
        Simulator.replay(path)
    return [difference.message for difference in caught.value.differences]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({3: ""}, 'sound "pop" was not played'),
        ({3: "pop.play(); pop.play()"}, 'sound "pop" was played, which is new'),
        ({3: "pop.play(0.5)"}, 'sound "pop" was played once at volume 0.5, not once at volume 1'),
        ({3: "pop.play(loop=True)"}, 'sound "pop" was played in a loop at volume 1, not once at volume 1'),
        ({3: "pop.play(pitch=1.5)"}, 'sound "pop" has pitch 1.5, not 1'),
        ({3: "pop.play(pan=-0.5)"}, 'sound "pop" has pan -0.5, not 0'),
        ({3: "pop.play(fade=2 / 60)"}, 'sound "pop" was played once at volume 0.5, not once at volume 1'),
        ({4: "theme.play(pitch=2)"}, 'sound "theme" went on at volume 1, which is new'),
        ({4: "Sound('pop', voices=1).play(0)"}, 'sound "pop" was stopped, paused or muted, which is new'),
        ({40: "hum.stop(); theme.stop(fade=2 / 60)"}, 'sound "theme" went on at volume 0.4, not 0'),
        ({4: "pop.stop()"}, 'sound "pop" was stopped, paused or muted, which is new'),
        ({5: "hum.volume = 0.4"}, 'sound "hum" went on at volume 0.4, not 0.5'),
        ({7: ""}, 'sound "theme" was not stopped, paused or muted'),
        ({9: ""}, 'sound "theme" did not go on at volume 1'),
        ({7: "theme.stop()", 9: "theme.play()"}, 'sound "theme" is 0.00 s in, not 0.10 s'),
        ({11: ""}, 'sound "pop" was not stopped, paused or muted'),
        ({15: "audio.volume = 0.7"}, 'sound "theme" went on at volume 0.7, not 0.8'),
        ({40: "theme.stop()"}, 'sound "hum" was not stopped, paused or muted'),
    ],
)
def test_an_audible_change_fails(path, change, message):
    write_game(path.parent, source(SCRIPT | change))
    assert message in messages(path)


@pytest.mark.parametrize(
    "change",
    [
        {2: "pop.stop(); pop.pause(); pop.resume(); hum.resume(); theme.play()"},
        {35: "pop.stop()"},
        {4: "pop.play(0)"},
        {3: "pop.play(pitch=1.0, pan=0.0, fade=0.0)"},
        {35: "pop.stop(fade=1)"},
        {35: "pop.play(); pop.stop()"},
        {5: "hum.volume = 0.1; hum.volume = 0.5"},
        {8: "theme.volume = 0.2", 9: "theme.volume = 1; theme.resume()"},
        {11: "hum.pause(); pop.pause(); theme.pause()", 13: "hum.resume(); pop.resume(); theme.resume()"},
        {40: "audio.pause()"},
        {45: "audio.volume = 0.1"},
        {3: "Sound('pop.wav').play()"},
    ],
    ids=str,
)
def test_a_silent_change_passes(path, change):
    write_game(path.parent, source(SCRIPT | change))
    assert Simulator.replay(path).frame == 50


@pytest.mark.parametrize(
    "samples",
    [
        tune(466, 699),
        tune(660, 440),
        tune(440, 660, level=0.3),
        tune(440, 660, level=0),
        tune(440, 660, seconds=0.5),
        np.stack([tune(440, 660), tune(440, 660, level=0)], axis=1),
    ],
    ids=["a semitone up", "backwards", "quieter", "silent", "longer", "on one side"],
)
def test_another_sound_under_the_same_name_fails(path, samples):
    soundfile.write(path.parent / "assets" / "pop.wav", samples, RATE)
    assert messages(path) == ['sound "pop" sounds different']


@pytest.mark.parametrize("name", ["pop.ogg", "pop.mp3", "pop.flac", "pop.aiff", "bang.ogg"])
def test_the_same_sound_saved_again_passes(path, name):
    (path.parent / "assets" / "pop.wav").unlink()
    stereo = np.stack([tune(440, 660).repeat(2)] * 2, axis=1)
    soundfile.write(path.parent / "assets" / name, stereo, 2 * RATE)
    write_game(path.parent, source(SCRIPT).replace('Sound("pop")', f"Sound({name!r})"))
    assert Simulator.replay(path).frame == 50
