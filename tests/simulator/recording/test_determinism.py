"""Whatever was done can be had again: here, in another process, and in every later release."""

import os

import numpy as np
import PIL.Image
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator import Simulator
from simulator.device.profile import load_profile
from simulator.device.services.camera import encode_photo
from simulator.device.services.table import event_types
from simulator.replay.playback import Playback
from tests.simulator.recording.takes import SAMPLER, VERSION_1, command, lines_of
from tests.spies import ORIENTATIONS

PHOTO = encode_photo(SAMPLER / "assets" / "arrow.png", load_profile("iphone"))
fingers, across, down, pull = st.integers(0, 6), st.floats(-20, 340), st.floats(-20, 500), st.floats(-3, 3)


def event(kind, **fields):
    return st.tuples(st.just(kind), st.fixed_dictionaries(fields)).map(lambda pair: [pair])


def tap(x, y):
    return [("down", {"finger": 9, "x": x, "y": y}), ("up", {"finger": 9})]


inputs = st.one_of(
    st.builds(tap, across, down),
    st.sampled_from([tap(50, 30), tap(150, 30)]),  # the two buttons
    *(event(kind, finger=fingers, x=across, y=down) for kind in ("down", "move")),
    *(event(kind, finger=fingers) for kind in ("up", "cancel")),
    event("rotate", orientation=st.sampled_from([*ORIENTATIONS, "face_up"])),
    event("tilt", x=pull, y=pull, z=pull),
    event("sense", sensor=st.just("compass"), heading=st.floats(0, 360)),
    event("sense", sensor=st.just("proximity"), near=st.booleans()),
    event("text", text=st.text(st.characters() | st.sampled_from('\n\b"\\\u2028\ud800'), max_size=3)).map(
        lambda typing: tap(150, 30) + typing
    ),
    event("photo", image=st.just(PHOTO)),
    st.sampled_from(
        [[(kind, {})] for kind, event in event_types().items() if not event.fields and kind != "set_online"]
    ),
    event("set_online", online=st.booleans()),
    st.sampled_from([[("resume", {})], [("relaunch", {})]]),
)


@settings(max_examples=40)
@given(
    script=st.lists(st.tuples(inputs, st.sampled_from([0, 0, 1, 1, 2, 7, 33])), min_size=15, max_size=40),
    device=st.sampled_from(["iphone-3gs", "iphone-4"]),
    orientation=st.sampled_from([None, "landscape_left", "face_up"]),
    seed=st.integers(),
    stride=st.sampled_from([1, 7, 60, None]),
)
def test_random_input_replays_to_the_same_frames(tmp_path_factory, script, device, orientation, seed, stride):
    folder = tmp_path_factory.mktemp("take")
    with Simulator(SAMPLER, device, orientation=orientation, seed=seed, storage={"launches": 3}) as sim:
        for events, frames in [*script, ([], 1)]:
            for kind, fields in events:
                sim.send(kind, **fields)
            sim.step(frames)
        path = sim.save_recording(folder / "first.jsonl")
        playback = Playback(path)
        while not playback.done:
            playback.advance(stride)
        with Simulator.from_session(playback.session) as again:
            assert again.save_recording(folder / "second.jsonl").read_text() == path.read_text()
            assert (again.frame, again.texts, dict(again.storage)) == (sim.frame, sim.texts, dict(sim.storage))
            assert np.array_equal(again.screenshot(), sim.screenshot())


def test_another_process_with_another_hash_seed_draws_the_same_pixels(tmp_path):
    here = Simulator.replay(VERSION_1, verify=False)
    path = here.save_recording(tmp_path / "run.jsonl")
    seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    shot = tmp_path / "end.png"
    result = command("replay", path, "--headless", "--screenshot", shot, env=os.environ | {"PYTHONHASHSEED": seed})
    assert result.returncode == 0 and "all verified" in result.stdout, result.stderr
    assert np.array_equal(PIL.Image.open(shot), here.screenshot())


def test_every_release_replays_the_first_version():
    """Never record it again: if this fails, so do users' recordings."""
    assert {line.get("event") for line in lines_of(VERSION_1)} >= {
        "down", "move", "up", "cancel", "rotate", "tilt", "shake", "sense", "text", "photo", "home", "lock", "call",
        "answer", "resume", "memory_warning", "relaunch", "redraw",
    }  # fmt: skip
    playback = Playback(VERSION_1)
    playback.advance()
    assert playback.frame == playback.length > 100
    assert Simulator.from_session(playback.session).texts[-1].endswith("launch 4 Zoë")
