"""Pitch, pan, fades and voices, as the speaker tells a host of them."""

import pytest

from engine import InvalidValueError, Layer, Music, PauseOverlay, Sound
from simulator.device.services.speaker import SpeakerEnd
from tests.spies import play, write_sound


class Listener:
    """What a host would be playing."""

    def __init__(self):
        self.plays = []

    def hear(self, command):
        own = [each for each in self.plays if command.applies_to(each)]
        if command.action == "play":
            self.plays.append(command)
        elif command.action == "stop":
            self.plays = [each for each in self.plays if each not in own]
        elif command.action in ("fade", "tune"):
            self.plays = [command if each in own else each for each in self.plays]

    @property
    def levels(self):
        return [(each.name, round(each.gain, 3)) for each in self.plays]


@pytest.fixture
def sim(tmp_path):
    for name in ("pop", "calm", "war"):
        write_sound(tmp_path / f"{name}.wav", 2)
    sim = play(Layer, assets=tmp_path)
    sim.listener = Listener()
    sim.session.device.connect({"speaker": SpeakerEnd(sim.listener.hear)})
    return sim


def test_music_cross_fades_under_a_pause_menu(sim):
    Music("calm").play()
    sim.step(10)
    sim.top.stack.push(PauseOverlay())
    for _ in range(15):
        Music("war").play(fade=1)  # asking again does not start the fade again
        sim.step()
    assert (sim.music, sim.listener.levels) == ("war", [("calm", 0.75), ("war", 0.25)])
    sim.step(45)
    assert sim.listener.levels == [("war", 1)]
    assert not sim.session.device.speaker.is_busy


def test_a_fade_out_begins_at_the_level_reached_and_holds_while_the_sound_is_paused(sim):
    hum = Sound("pop")
    hum.play(loop=True, fade=1)
    sim.step(30)
    for _ in range(15):
        hum.stop(fade=0.5)
        sim.step()
    sim.top.device.audio.pause()
    sim.step(60)
    assert sim.listener.levels == [("pop", 0.25)]
    sim.top.device.audio.resume()
    sim.step(15)
    assert sim.listener.levels == []


@pytest.mark.parametrize("cause", ["stop", "other music", "the end"])
def test_what_is_fading_out_can_be_cut_short(sim, cause):
    Music("calm").play()
    Music("calm").stop(fade=5)
    sim.step(5)
    assert sim.music is None
    if cause == "stop":
        Music("calm").stop()
    elif cause == "other music":
        Music("war").play()
    else:
        sim.top.stack.pop()
    sim.step()
    assert "calm" not in dict(sim.listener.levels)


def test_a_test_can_read_the_pitch_and_the_pan(sim):
    Sound("pop").play(0.5, pitch=1.5, pan=-1, fade=1)
    assert (sim.sounds[0].volume, sim.sounds[0].pitch, sim.sounds[0].pan) == (0.5, 1.5, -1)


def test_a_fade_in_leaves_earlier_plays_alone(sim):
    pop = Sound("pop")
    pop.play()
    pop.play(fade=0.5)
    sim.step(15)
    assert sim.listener.levels == [("pop", 1), ("pop", 0.5)]


def test_a_host_that_joins_late_gets_the_loop_as_it_is_now(sim):
    Music("calm").play(fade=1)
    sim.step(30)
    Music("calm").play(pitch=2, pan=-1)
    [_, music] = sim.session.device.speaker.restore()
    assert (music.gain, music.pitch, music.pan) == (pytest.approx(0.5), 2, -1)
    assert [(each.pitch, each.pan) for each in sim.listener.plays] == [(2, -1)]


@pytest.mark.parametrize("is_kept", [True, False])
def test_one_play_too_many_cuts_off_the_oldest_but_no_loop(sim, is_kept):
    kept = Sound("pop", voices=2)
    kept.play(0.1, loop=True)
    for volume in (0.2, 0.3, 0.4, 0.5):
        (kept if is_kept else Sound("pop", voices=2)).play(volume)
    assert [each.volume for each in sim.listener.plays] == [0.1, 0.4, 0.5]


def test_a_higher_pitch_ends_sooner_and_frees_its_voice(sim):
    pop = Sound("pop", voices=2)
    pop.play(0.1, pitch=0.5)
    pop.play(0.2, pitch=4)
    sim.wait(0.6)
    pop.play(0.3)
    assert sim.listener.plays[0].volume == 0.1


@pytest.mark.parametrize(
    "option", [{"pitch": 0}, {"pitch": "high"}, {"pan": 2}, {"pan": float("nan")}, {"fade": -1}, {"fade": True}]
)
def test_a_bad_option_is_named(sim, option):
    with pytest.raises(InvalidValueError, match=f"The {next(iter(option))} is"):
        Sound("pop").play(**option)
    with pytest.raises(InvalidValueError, match="voices is 0"):
        Sound("pop", voices=0)
