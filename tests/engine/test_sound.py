import pytest

from engine import AssetError, Music, Sound, Tween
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
