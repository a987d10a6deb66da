import pytest

from engine import AssetError, Music, Sound, Tween
from simulator.device.services.speaker import SpeakerEnd
from tests.spies import play, spy, write_sound


@pytest.fixture
def on_click(tmp_path):
    for name in ("pop", "theme", "boss"):
        write_sound(tmp_path / "assets" / f"{name}.wav", 0.25)

    def run(action, **options):
        sim = play(spy(click=lambda layer, _: action(layer)), assets=tmp_path, **options)
        sim.tap(1, 1)
        return sim

    return run


def test_sounds_are_logged_for_tests(on_click):
    sim = on_click(lambda _: Sound("pop", volume=0.5).play())
    assert sim.sounds == ["pop"]
    assert (sim.sounds[0].frame, sim.sounds[0].volume, sim.sounds[0].loop) == (2, 0.5, False)


def test_music_loops_and_takes_the_place_of_the_last(on_click):
    sim = on_click(lambda _: [Music(name).play() for name in ("theme", "theme", "boss")])
    assert (sim.sounds, sim.music, sim.sounds[0].loop) == (["theme", "boss"], "boss", True)
    sim.home()
    assert sim.music is None


def test_a_tween_can_fade_music_out(on_click):
    def fade(layer):
        layer.music = Music("theme")
        layer.music.play()
        Tween(layer.music, 1, volume=0, then=layer.music.stop)

    sim = on_click(fade)
    assert (sim.music, sim.top.music.duration) == ("theme", 0.25)
    sim.wait(1)
    assert sim.music is None


def test_a_missing_or_damaged_sound_fails_where_it_is_named(on_click, tmp_path):
    (tmp_path / "assets" / "torn.wav").write_bytes(b"RIFF")
    with pytest.raises(AssetError, match="pop"):
        on_click(lambda _: Sound("pops"))
    with pytest.raises(AssetError, match=r"torn\.wav"):
        on_click(lambda _: Sound("torn"))


@pytest.mark.parametrize(("device", "count"), [("iphone", 1), ("ipod-touch", 0)])
def test_only_a_device_with_a_motor_vibrates(on_click, device, count):
    assert on_click(lambda layer: layer.device.vibrate(), device=device).vibrations == count


@pytest.fixture
def listening(on_click):
    """A simulator, and the speaker's commands as (action, name, id)."""
    sim, commands = on_click(lambda _: None), []
    sim.session.device.connect({"speaker": SpeakerEnd(play=commands.append)})
    commands.clear()  # a new end is told the master volume
    return sim, lambda: [(command.action, command.name, command.id) for command in commands]


def test_each_sound_has_its_own_loop(listening):
    sim, heard = listening
    one, two, silent = Sound("pop"), Sound("pop"), Sound("pop")
    for sound in (one, two, one):
        sound.play(loop=True)
    silent.stop()
    two.volume = 0.5
    one.stop()
    assert heard() == [("play", "pop", 1), ("play", "pop", 2), ("volume", "pop", 2), ("stop", "pop", 1)]
    assert sim.sounds == ["pop", "pop"]


def test_a_loop_whose_sound_was_not_kept_can_be_stopped_by_name(listening):
    _, heard = listening
    Sound("pop").play(loop=True)
    Sound("pop").stop()
    assert heard() == [("play", "pop", 1), ("stop", "pop", 1)]


def test_a_paused_sound_goes_on_from_where_it_was(listening):
    sim, heard = listening
    music = Music("theme")
    music.play()
    for go_on in (music.resume, music.play):
        music.pause()
        sim.wait(1)
        go_on()
    assert [action for action, *_ in heard()] == ["play", "pause", "resume", "pause", "resume"]
    assert (sim.sounds, sim.music) == (["theme"], "theme")


def test_pausing_all_holds_only_what_is_playing(listening):
    sim, heard = listening
    audio, held, short = sim.top.device.audio, Sound("boss"), Sound("pop")
    Sound("pop").play()
    sim.wait(1)
    held.play(loop=True)
    held.pause()
    short.play()
    audio.pause()
    Sound("theme").play()
    sim.wait(1)
    assert audio.paused
    audio.resume()
    assert heard()[4:] == [("pause", "pop", 3), ("play", "theme", 4), ("resume", "pop", 3)]


def test_the_master_volume_can_be_faded_and_is_full_again_after_a_relaunch(listening):
    sim, _ = listening
    Music("theme", volume=0.5).play()
    Tween(sim.top.device.audio, 0.5, volume=0, ease="elastic")  # which overshoots
    sim.wait(1)
    commands = sim.session.device.speaker.restore()
    assert [(command.action, command.volume) for command in commands] == [("master_volume", 0), ("play", 0.5)]
    sim.relaunch()
    assert sim.top.device.audio.volume == 1


@pytest.mark.parametrize("volume", [-0.5, 1.5, 50, float("nan"), "1", None])
def test_a_volume_outside_0_to_1_is_an_error(listening, volume):
    sim, _ = listening
    for target in (Music("theme"), sim.top.device.audio):
        with pytest.raises(ValueError, match="from 0 to 1"):
            target.volume = volume
    with pytest.raises(ValueError, match="from 0 to 1"):
        Sound("pop", volume)


@pytest.mark.parametrize("kind", [Sound, Music])
def test_a_loop_that_was_played_quietly_fades_from_there(tmp_path, kind):
    write_sound(tmp_path / "hum.wav")
    sim = play(spy(), assets=tmp_path)
    sound = kind("hum")
    sound.play(0.2, loop=True)
    Tween(sound, 1, volume=0, ease="linear")
    sim.step(30)
    assert sound.volume == pytest.approx(0.1)
