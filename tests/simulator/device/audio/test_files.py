import contextlib
import hashlib
import io
import json
import struct
import subprocess
import sys

import imageio_ffmpeg
import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Sound
from engine.errors import AssetError
from simulator.device.audio import files as audio_files
from simulator.device.audio import ima4
from simulator.device.audio.files import audio_duration, load_audio
from tests.spies import play, spy

RATE = 22050
TONES = (np.sin(np.arange(6000)[:, None] * [0.11, 0.07]) * [20000, 9000]).astype(np.int16)


def encoded(format, subtype=None, endian=None, samples=TONES):
    file = io.BytesIO()
    if (subtype in ("FLOAT", "DOUBLE") or format == "MP3") and samples.dtype == np.int16:
        samples = samples / 32768
    soundfile.write(file, samples, RATE, subtype, endian, format)
    return file.getvalue()


def caf_chunk(name, body, size=None):
    return struct.pack(">4sq", name, len(body) if size is None else size) + body


def caf(sound, codec=b"lpcm", packet=(4, 1), channels=2, bits=16, rate=RATE, size=None, after=b""):
    desc = struct.pack(">d4s5I", rate, codec, 2, *packet, channels, bits)
    return b"caff\0\1\0\0" + caf_chunk(b"desc", desc) + caf_chunk(b"data", bytes(4) + sound, size) + after


def ima4_caf(packets, channels=1, **options):
    return caf(packets, b"ima4", (34 * channels, 64), channels, 0, **options)


def ffmpeg(*arguments):
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-y", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, check=True).stdout


WAV = encoded("WAV")


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """Saves bytes under a name that says nothing of their format."""
    path = tmp_path_factory.mktemp("sounds") / "pop.snd"

    def save(data):
        path.write_bytes(data)
        return path

    return save


def test_real_sounds_match_their_manifest(shared_data):
    files = json.loads((shared_data / "assets/manifest.json").read_text())["files"]
    sounds = {name: entry["expected"] for name, entry in files.items() if name.startswith("sound/")}
    assert {expected["codec"] for expected in sounds.values()} >= {"pcm_s16le", "ima4"}
    for name, expected in sounds.items():
        audio = load_audio(shared_data / "assets" / name)
        assert audio.samples.shape == (expected.get("valid_frames", expected["frames"]), expected["channels"])
        assert audio.rate == expected["sample_rate"]
        assert audio.duration == audio_duration(shared_data / "assets" / name)
        assert np.abs(audio.samples.astype(int)).max() == expected["peak"]
        if "s16le_sha256" in expected:
            assert hashlib.sha256(audio.samples.astype("<i2")).hexdigest() == expected["s16le_sha256"]


def test_apples_ima4_is_exact_with_its_padding(shared_data, saved):
    expected = json.loads((shared_data / "assets/manifest.json").read_text())["files"]["sound/sine440.caf"]["expected"]
    data = (shared_data / "assets/sound/sine440.caf").read_bytes()
    samples = load_audio(saved(data.replace(b"pakt", b"free"))).samples.astype(float)
    assert (len(samples), round(np.sqrt(np.mean(samples**2)), 1)) == (expected["frames"], expected["rms"])


@pytest.mark.parametrize("suffix", ["caf", "aiff"])
def test_ima4_equals_ffmpegs_even_where_it_clips(tmp_path, saved, monkeypatch, suffix):
    monkeypatch.setattr(ima4, "BATCH", 7)
    loud = (TONES * [4, 0.01]).clip(-32768, 32767).astype(np.int16)
    path = tmp_path / f"loud.{suffix}"
    ffmpeg("-i", saved(encoded("WAV", samples=loud)), "-c:a", "adpcm_ima_qt", path)
    expected = np.frombuffer(ffmpeg("-i", path, "-f", "s16le", "-"), "<i2").reshape(-1, 2)
    samples = load_audio(path).samples
    assert len(samples) >= len(loud) and samples.max() == 32767
    assert np.array_equal(samples[: len(loud)], expected[: len(loud)])


def test_ima4_carries_its_value_over_only_when_the_next_packet_agrees(saved):
    rise = bytes([0x11] * 32)  # at the smallest step, each code adds 1
    packets = b"\0\0" + rise + b"\0\0" + rise + b"\x10\0" + rise
    table = caf_chunk(b"pakt", struct.pack(">qqii", 3, 180, 2, 10))
    samples = load_audio(saved(ima4_caf(packets, after=table))).samples
    assert samples[:, 0].tolist() == [*range(3, 129), *range(0x1001, 0x1001 + 54)]


@pytest.mark.parametrize(
    ("format", "subtype", "endian", "tolerance"),
    [
        *(("WAV", subtype, None, 0) for subtype in ("PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE")),
        *(("CAF", subtype, endian, 0) for subtype in ("PCM_16", "PCM_24", "FLOAT") for endian in ("BIG", "LITTLE")),
        ("WAVEX", "PCM_24", None, 0),
        ("WAV", "PCM_16", "BIG", 0),
        ("WAV", "PCM_U8", None, 256),
        ("WAV", "ULAW", None, 600),
        ("CAF", "PCM_S8", None, 256),
        ("CAF", "ALAW", None, 600),
        ("AIFF", "PCM_16", None, 0),
        ("AIFF", "PCM_16", "LITTLE", 0),
        ("AIFF", "FLOAT", None, 0),
        ("FLAC", None, None, 0),
        ("OGG", None, None, 2500),
        ("MP3", None, None, 2500),
    ],
)
def test_each_format_gives_back_its_samples(saved, format, subtype, endian, tolerance):
    path = saved(encoded(format, subtype, endian))
    audio = load_audio(path)
    assert (audio.samples.dtype, audio.samples.shape, audio.rate) == (np.int16, TONES.shape, RATE)
    assert np.abs(audio.samples.astype(int) - TONES)[200:-200].max() <= tolerance
    assert audio.duration == audio_duration(path) == 6000 / RATE


@pytest.mark.parametrize(("rate", "channels"), [(44100, 2), (44100, 1), (22050, 2), (8000, 1)])
def test_an_mp3_that_does_not_state_its_length_is_decoded_to_its_end(tmp_path, saved, rate, channels):
    noise = np.random.default_rng(0).uniform(-0.5, 0.5, RATE // 2)
    source = saved(encoded("WAV", samples=np.concatenate([noise, np.zeros(RATE * 3 // 2)])))
    path = tmp_path / "varying.mp3"
    ffmpeg("-i", source, "-ar", rate, "-ac", channels, "-q:a", 2, "-write_xing", 0, "-write_id3v1", 1, path)
    assert 2 <= load_audio(path).duration == audio_duration(path) < 2.2
    decoded = np.frombuffer(ffmpeg("-i", path, "-f", "s16le", "-"), "<i2").reshape(-1, channels)
    assert np.abs(load_audio(path).samples.astype(int) - decoded[529:]).max() <= 2


def test_samples_louder_than_full_scale_clip(saved):
    data = encoded("WAV", "FLOAT", samples=np.array([1.5, -1.5, 0.5, np.nan, np.inf]))
    assert load_audio(saved(data)).samples[:, 0].tolist() == [32767, -32768, 16384, 0, 32767]


def riff(body):
    return b"RIFF" + struct.pack("<I", len(body) + 4) + b"WAVE" + body


ODD_BUT_SOUND = {
    "caf with a chunk after the sound": caf(TONES.tobytes(), after=caf_chunk(b"info", b"\xff" * 99)),
    "caf of open length": caf(TONES.tobytes(), size=-1),
    "wav with odd chunks around the sound": riff(b"junk\3\0\0\0abc\0" + WAV[12:] + b"LIST\xff\0\0\0cut"),
    "wav written to a pipe": WAV[:40] + b"\xff" * 4 + WAV[44:],
    "wav never finished": b"RIFF\0\0\0\0" + WAV[8:40] + bytes(4) + WAV[44:],
    "wav with the file's size for the sound's": WAV[:40] + WAV[4:8] + WAV[44:],
    "wav after a tag": b"ID3\4\0\0\0\0\1\0" + bytes(140) + WAV,
}


@pytest.mark.parametrize("kind", ODD_BUT_SOUND)
def test_only_the_sound_is_read_as_sound(saved, kind):
    assert np.array_equal(load_audio(saved(ODD_BUT_SOUND[kind])).samples, TONES)


@pytest.mark.parametrize("options", ["-f ipod", "-f adts", "-f adts -write_id3v2 1", "-f wav"])
def test_aac_says_how_to_convert_it(tmp_path, saved, options):
    ffmpeg("-i", saved(WAV), "-c:a", "aac", *options.split(), tmp_path / "theme.mp3")
    with pytest.raises(AssetError, match=r"theme\.mp3 is .*AAC.*Convert it"):
        audio_duration(tmp_path / "theme.mp3")


FLAC = encoded("FLAC")
BAD = {
    "is AAC": caf(b"", b"aac ", (0, 1024)),
    "codec 'QDM2'": caf(b"1234", b"QDM2"),
    "is empty": b"",
    "is a MIDI file, which is not supported": b"MThd\0\0\0\6",
    "not a sound file": "hello".encode("utf-16"),
    "git lfs pull": b"version https://git-lfs.github.com/spec/v1\n",
    "cut short, with 956 of its 24,000 bytes": WAV[:1000],
    "no 'data' chunk": WAV[:36],
    "holds no sound": riff(WAV[12:40] + bytes(4) + b"LIST\4\0\0\0INFO"),
    "its 4,611,686,018,427,387,904 bytes": caf(b"1234", size=1 << 62),
    "sample rate is nan": caf(b"1234", rate=float("nan")),
    "sample rate, 0 Hz": caf(b"1234", rate=0),
    "has 0 channels": caf(b"1234", packet=(0, 1), channels=0),
    "ima4 packets of 64 frames in 33 bytes": caf(bytes(68), b"ima4", (33, 64), 1),
    "minutes of sound, more than the 256 MiB": FLAC[:22] + b"\xff" * 4 + FLAC[26:],
    "a tag but no sound": b"ID3\4\0\0\0\0\1\0",
    "cut short, with 900 of": encoded("MP3")[:900],
    "uses a codec that is not supported": b"OggS" + bytes(100),
}


@pytest.mark.parametrize("read", [load_audio, audio_duration])
@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_is_named_with_the_cause(saved, cause, read):
    with pytest.raises(AssetError, match=rf"^pop\.snd .*{cause}"):
        read(saved(BAD[cause]))


def test_a_missing_or_huge_file_is_refused(tmp_path):
    with pytest.raises(AssetError, match=r"There is no file .*gone\.wav"):
        load_audio(tmp_path / "gone.wav")
    with (tmp_path / "huge.wav").open("wb") as file:
        file.truncate(audio_files.MAX_BYTES + 1)
    with pytest.raises(AssetError, match="the limit for such a file is 256 MiB"):
        load_audio(tmp_path / "huge.wav")


SEEDS = [
    *(encoded(*kind, samples=TONES[:300]) for kind in [("WAV",), ("WAVEX", "FLOAT"), ("AIFF", "IMA_ADPCM"), ("MP3",)]),
    encoded("MP3").replace(b"Xing", b"none"),
    caf(TONES[:8].tobytes()),
    ima4_caf(bytes(range(136)), 2, after=caf_chunk(b"pakt", struct.pack(">qqii", 2, 100, 0, 28))),
]


@settings(max_examples=400)
@given(st.sampled_from(SEEDS), st.dictionaries(st.integers(0, 230), st.integers(0, 255), max_size=4), st.integers(0))
def test_a_corrupted_file_is_a_sound_or_an_asset_error(saved, seed, changes, length):
    path = saved(bytes(changes.get(at, byte) for at, byte in enumerate(seed))[: length or None])
    try:
        audio = load_audio(path)
    except AssetError as error:
        assert str(error).startswith("pop.snd ")
    else:
        assert audio.samples.dtype == np.int16 and audio.samples.ndim == 2
        assert 0 < audio.duration <= audio_duration(path)


def test_the_cache_goes_by_content_and_is_bounded(tmp_path, saved, monkeypatch):
    monkeypatch.setattr(audio_files.cache, "limit", TONES.nbytes * 2)
    (tmp_path / "copy.wav").write_bytes(WAV)
    first = load_audio(saved(WAV))
    assert not first.samples.flags.writeable
    assert np.array_equal(load_audio(saved(encoded("WAV", samples=-TONES))).samples, -TONES)
    assert load_audio(tmp_path / "copy.wav") is first
    for divisor in (2, 3):
        load_audio(saved(encoded("WAV", samples=TONES // divisor)))
    assert load_audio(tmp_path / "copy.wav") is not first


def test_measuring_plain_wav_needs_no_soundfile(saved, monkeypatch):
    ogg = encoded("OGG")
    monkeypatch.setitem(sys.modules, "soundfile", None)
    assert audio_duration(saved(WAV)) == 6000 / RATE
    with pytest.raises(AssetError, match="needs soundfile"):
        audio_duration(saved(ogg))


COVER = "-f lavfi -i color=red:size=64x64:duration=0.04 -map 1 -map 0"
ORDINARY = {
    "cover.ogg": f"{COVER} -c:v libtheora -c:a libvorbis",
    "cover.opus": f"{COVER} -c:v libtheora -c:a libopus -f ogg",
    "cover.mp3": f"{COVER} -c:v mjpeg -disposition:v attached_pic",
    "cover.flac": f"{COVER} -c:v png -disposition:v attached_pic",
    "cover.aiff": f"{COVER} -c:v png -write_id3v2 1",
    "plain.opus": "",
    "flac.oga": "-c:a flac",
    "deep.flac": "-sample_fmt s32 -ar 96000",
    "deep.wav": "-c:a pcm_s24le",
    "float.wav": "-c:a pcm_f32le",
    "surround.wav": "-ac 6",
    "CAPITALS.OGG": "-c:a libvorbis",
}


@pytest.mark.parametrize("name", ORDINARY)
def test_an_ordinary_file_plays(tmp_path, name):
    ffmpeg("-f", "lavfi", "-i", "sine=440:duration=1", *ORDINARY[name].split(), tmp_path / name)
    with play(spy(), assets=tmp_path):
        assert Sound(name.partition(".")[0]).duration == pytest.approx(1, abs=0.03)
    audio = load_audio(tmp_path / name)
    spectrum = np.abs(np.fft.rfft(audio.samples.sum(axis=1)))
    assert spectrum.argmax() / audio.duration == pytest.approx(440, abs=2)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("tune.m4a", "M4A"),
        ("tune.webm", "WebM"),
        ("tune.wma", "Windows Media"),
        ("tune.au", "Sun AU"),
        ("tune.mp4", "MPEG-4"),
    ],
)
def test_a_file_that_is_not_read_is_named(tmp_path, name, kind):
    ffmpeg("-f", "lavfi", "-i", "sine=440:duration=0.2", tmp_path / name)
    with play(spy(), assets=tmp_path), pytest.raises(AssetError, match=kind):
        Sound("tune").play()


@pytest.mark.parametrize("name", ["cover.ogg", "flac.oga"])
def test_a_damaged_ogg_is_read_or_refused(tmp_path, name):
    path = tmp_path / name
    ffmpeg("-f", "lavfi", "-i", "sine=440:duration=0.2", *ORDINARY[name].split(), path)
    whole, random = path.read_bytes(), np.random.default_rng(1)
    path.write_bytes(whole[:-20])
    with pytest.raises(AssetError, match="cut short"):
        load_audio(path)
    for _ in range(100):
        data = bytearray(whole)
        data[random.integers(200)] = random.integers(256)
        path.write_bytes(data)
        with contextlib.suppress(AssetError):
            assert load_audio(path).duration > 0
