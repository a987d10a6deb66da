import sys
import weakref

import numpy as np
import PIL.Image
import PIL.ImageSequence
import pytest

from engine import PocketsimError
from simulator import DivergenceError, Simulator
from simulator.replay.playback import Playback
from simulator.tools.video import render as video
from simulator.tools.video.render import write_video
from tests.simulator.recording.takes import COUNTER, record, write_game

BLUE = """
    class Play(Layer):
        def on_render(self, canvas):
            canvas.clear((0, 0, 200))
"""


def filmed(recording, name="run.gif"):
    write_video(Playback(recording), recording.with_name(name))
    return recording.with_name(name)


def pictures_in(path):
    """Each picture, and how many milliseconds it lasts."""
    with PIL.Image.open(path) as gif:
        return [(np.array(frame.convert("RGB")), frame.info["duration"]) for frame in PIL.ImageSequence.Iterator(gif)]


def test_a_gif_shows_the_game_in_real_time(tmp_path):
    path, reached = record(tmp_path), []
    write_video(Playback(path), tmp_path / "run.gif", progress=lambda done, total, activity: reached.append(done))
    pictures = pictures_in(tmp_path / "run.gif")
    assert (len(pictures), sum(duration for _, duration in pictures), reached[-1]) == (75, 2500, 150)
    assert np.abs(pictures[-1][0].astype(int) - Simulator.replay(path).screenshot()).max() <= 8


def test_a_tap_within_one_frame_is_seen_and_then_fades(tmp_path):
    def script(sim):
        sim.step(10)
        sim.touch_down(100, 200).up()
        sim.step(110)

    pictures = pictures_in(filmed(record(tmp_path, BLUE, script)))
    rows, columns = np.nonzero(pictures[1][0][..., 0] > 128)
    assert (columns.mean(), rows.mean()) == pytest.approx((100, 200), abs=1)
    assert (pictures[-1][0] == (0, 0, 200)).all() and pictures[-1][1] > 1500


def test_a_game_that_turns_stays_upright_in_a_square(tmp_path):
    def script(sim):
        sim.step(4)
        sim.rotate("landscape_left")
        sim.touch_down(400, 50)
        sim.step(3)

    (first, _), *_, (last, _) = pictures_in(filmed(record(tmp_path, BLUE, script)))
    assert first.shape == (480, 480, 3)
    assert (first[:, 80:400] == (0, 0, 200)).all() and first[:, :80, 2].max() < 50 and last[:80, :, 2].max() < 50
    assert last[80 + 50, 400, 0] > 80

    fixed = record(tmp_path / "fixed", BLUE, lambda sim: sim.rotate("portrait"), options="orientations='landscape'")
    assert pictures_in(filmed(fixed))[0][0].shape == (320, 480, 3)


@pytest.mark.parametrize(("fault", "error"), [("1 / 0", ZeroDivisionError), ("self.clicks = 9", DivergenceError)])
def test_a_failure_ends_the_video_and_is_then_raised(tmp_path, fault, error):
    path = record(tmp_path)
    write_game(tmp_path, COUNTER.replace("self.clicks += 1", fault))
    with pytest.raises(error):
        filmed(path)
    assert sum(duration for _, duration in pictures_in(tmp_path / "run.gif")) == 1200


def test_a_recording_of_no_frames_is_one_picture(tmp_path):
    ((picture, _),) = pictures_in(filmed(record(tmp_path, BLUE, lambda sim: None)))
    assert (picture == (0, 0, 200)).all()


def test_pictures_are_not_kept(tmp_path, monkeypatch):
    path, pictures, most = record(tmp_path), weakref.WeakValueDictionary(), []
    take = video._FrameComposer.compose

    def noting(composer, marks):
        most.append(len(pictures))
        return pictures.setdefault(len(most), take(composer, marks))

    monkeypatch.setattr(video._FrameComposer, "compose", noting)
    filmed(path)
    assert len(most) == 75 and max(most) <= 3


def test_an_mp4_has_every_frame(tmp_path):
    ffmpeg = pytest.importorskip("imageio_ffmpeg")
    frames = ffmpeg.read_frames(str(filmed(record(tmp_path, BLUE, lambda sim: sim.step(20)), "run.MP4")))
    facts, pictures = next(frames), [np.frombuffer(frame, np.uint8).reshape(-1, 3) for frame in frames]
    assert (facts["size"], facts["fps"], len(pictures)) == ((320, 480), 60, 20)
    assert np.abs(pictures[-1].astype(int) - (0, 0, 200)).max() <= 6


def test_a_failing_ffmpeg_is_reported_and_leaves_no_file(tmp_path, monkeypatch):
    pytest.importorskip("imageio_ffmpeg")
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", sys.executable)
    with pytest.raises(PocketsimError, match="ffmpeg failed"):
        filmed(record(tmp_path), "run.mp4")
    assert not list(tmp_path.glob("*mp4*"))


def test_a_wrong_name_or_a_missing_extra_is_refused_before_anything_plays(tmp_path, monkeypatch):
    playback = Playback(record(tmp_path))
    monkeypatch.setattr(video, "find_spec", lambda name: None)
    for name, words in ("run.avi", r"\.gif or \.mp4"), ("run.mp4", "pip install imageio-ffmpeg"):
        with pytest.raises(PocketsimError, match=words):
            write_video(playback, tmp_path / name)
    assert playback.frame == 0
