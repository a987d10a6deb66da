"""Converting sounds for the browser."""

import io

import numpy as np
import pytest
import soundfile

from simulator.device.audio.files import DecodedSound
from simulator.web.export.sounds import convert


def tone(rate, seconds, channels=2):
    """It has a whole number of cycles, so it loops without a click."""
    wave = 12000 * np.cos(2 * np.pi * 220 * np.arange(round(rate * seconds)) / rate)
    return DecodedSound(np.repeat(wave[:, None], channels, axis=1).astype(np.int16), rate)


def test_a_short_sound_keeps_its_samples():
    audio = tone(22050, 0.2, channels=1)
    sound = convert(audio)
    samples, rate = soundfile.read(io.BytesIO(sound.data), dtype="int16", always_2d=True)
    assert (sound.suffix, sound.margin, rate) == (".wav", 0, 22050)
    assert np.array_equal(samples, audio.samples)


@pytest.mark.parametrize(("rate", "channels"), [(44100, 2), (22050, 6), (96000, 1)])
def test_music_loops_without_a_gap_whatever_delay_the_decoder_leaves(rate, channels):
    sound = convert(tone(rate, 2, channels))
    samples, rate = soundfile.read(io.BytesIO(sound.data), always_2d=True)
    assert sound.suffix == ".mp3" and sound.duration == 2 and samples.shape[1] == min(channels, 2)
    for error in (-2257, 0, 1105):
        start = round(sound.margin * rate) + error
        end = start + round(sound.duration * rate)
        assert np.abs(samples[start : start + 200] - samples[end : end + 200]).max() < 0.02
        assert np.abs(samples[end - 200 : end]).max() == pytest.approx(12000 / 32768, rel=0.1)
