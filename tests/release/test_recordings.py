"""Recordings that a release wrote open whole, and verify by their own rules or are upgraded."""

import pytest

from simulator import DivergenceError, RecordingError, Simulator
from simulator.replay.update import update_recording
from simulator.testing.monkey import run_monkey
from tests.release.pinned import FILES, read_lines

SAMPLER = FILES / "0.2" / "sampler"
CORPUS = {
    "lock-1f5abe8b.jsonl": 438,
    "lock-297145e0.jsonl": 778,
    "lock-7d952e71.jsonl": 417,
    "lock-970a4013.jsonl": 431,
    "lock-a40da9e8.jsonl": 375,
    "lock-b014675c.jsonl": 39,
}


def events_of(lines):
    return [line for line in lines if "event" in line]


def edit(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "length"),
    [
        ("0.2/sampler/every-event.jsonl", 195),
        *[(f"0.2/lock/corpus/{name}", length) for name, length in CORPUS.items()],
    ],
)
def test_a_recording_verifies(name, length):
    with Simulator.replay(FILES / name) as sim:
        assert sim.frame == length


@pytest.mark.parametrize(("name", "length"), [("every-event.jsonl", 122), ("tall.jsonl", 70)])
def test_version_1_plays_whole_and_fails_with_the_command_that_upgrades_it(copy_of, name, length):
    path = copy_of("0.1/sampler") / name
    before = read_lines(path)
    with Simulator.replay(path, verify=False) as sim:
        ending = sim.frame, sim.texts, dict(sim.storage)
    assert ending[0] == length
    with pytest.raises(RecordingError, match=rf"version 1.*`pocketsim replay .*{name}.? --update`"):
        Simulator.replay(path)
    assert "Upgraded" in update_recording(path).message
    with Simulator.replay(path) as sim:
        assert (sim.frame, sim.texts, dict(sim.storage)) == ending
    assert events_of(read_lines(path)) == events_of(before)


def test_version_1_fails_in_pytest_until_it_is_updated(copy_of, pytester):
    arguments = copy_of("0.1/sampler"), "-p", "no:cacheprovider"
    result = pytester.runpytest_inprocess(*arguments)
    result.assert_outcomes(failed=2)
    result.stdout.fnmatch_lines(["*pocketsim replay *tall.jsonl* --update*"])
    pytester.runpytest_inprocess(*arguments, "--pocketsim-update-recordings")
    pytester.runpytest_inprocess(*arguments).assert_outcomes(passed=2)


def test_version_2_is_upgraded(copy_of):
    path = copy_of("0.2/sampler") / "every-event.jsonl"
    before = read_lines(path)
    assert "to version 3 checksums: 195 frames. The 195 that had a checksum" in update_recording(path).message
    assert read_lines(path)[0]["checksum"] == 3
    assert events_of(read_lines(path)) == events_of(before)
    with Simulator.replay(path) as sim:
        assert sim.frame == 195


@pytest.mark.parametrize(
    ("version", "old", "new"),
    [
        ("0.1", '"orange"', '"red"'),
        ("0.1", "(200, 185)", "(201, 185)"),
        ("0.1", '"# #"', '"###"'),
        ("0.1", "Covered", "Hidden"),
        ("0.2", '"orange"', '"red"'),
        ("0.2", "(image, 260, 40)", "(image, 261, 40)"),
        ("0.2", 'Sound("tick").play()', "pass"),
        ("0.2", '"clicks", 0) + 1', '"clicks", 0) + 2'),
    ],
)
def test_a_recording_still_notices_a_change(copy_of, version, old, new):
    sampler = copy_of(f"{version}/sampler")
    if version == "0.1":
        update_recording(sampler / "every-event.jsonl")
    edit(sampler / "game.py", old, new)
    with pytest.raises(DivergenceError):
        Simulator.replay(sampler / "every-event.jsonl")


def test_keyframes_still_say_what_differs(copy_of):
    sampler = copy_of("0.2/sampler")
    edit(sampler / "game.py", '"Covered", 100, 140', '"Covered", 150, 140')
    with pytest.raises(DivergenceError) as caught:
        Simulator.replay(sampler / "every-event.jsonl")
    (difference,) = caught.value.differences
    assert '"Covered" moved' in difference.message
    assert (difference.recorded_rect.x, difference.rect.x) == (100, 150)


@pytest.mark.parametrize("name", ["every-event.jsonl", "input-only.jsonl"])
def test_every_event_reaches_the_game(name):
    with Simulator.replay(SAMPLER / name) as sim:
        assert sim.texts == ["Cover", "Keys", "launch 6 café", "2abb9229"]
        assert dict(sim.storage) == {"launches": 6, "name": "Zoë", "clicks": 2}


def test_a_recording_that_breaks_a_limit_and_ends_the_game_verifies():
    with pytest.warns(UserWarning, match="1100"), Simulator.replay(SAMPLER / "over-limit.jsonl") as sim:
        assert (sim.frame, sim.running) == (8, False)


def test_a_recording_of_a_crash_crashes_until_the_game_is_fixed(copy_of):
    sampler = copy_of("0.2/sampler")
    with pytest.raises(KeyError, match="bang"):
        Simulator.replay(sampler / "crash.jsonl")
    edit(sampler / "game.py", 'raise KeyError("bang")', "pass")
    with Simulator.replay(sampler / "crash.jsonl") as sim:
        assert "launch 1 a!" in sim.texts


def test_recordings_pass_and_fail_as_tests(copy_of, pytester):
    result = pytester.runpytest_inprocess(copy_of("0.2/sampler"), "-p", "no:cacheprovider", "-rf")
    result.assert_outcomes(passed=3, failed=1)
    result.stdout.fnmatch_lines(["FAILED *crash.jsonl*"])


@pytest.mark.slow
def test_a_corpus_leads_the_monkey_to_the_goal(copy_of):
    lock = copy_of("0.2/lock")
    options = {"explore": True, "goal": "Won", "frames": 1, "memory": 0}
    assert not run_monkey(lock, **options).goal_reached
    assert run_monkey(lock, corpus=lock / "corpus", **options).goal_reached
