"""Following a recording on a game whose requests have changed."""

import pytest

from simulator import Simulator
from simulator.replay.update import UpdateError, update_recording
from tests.simulator.recording.takes import record, write_game

GAME = """
    class Play(Layer):
        def on_add(self):
            self.got = {}
            # at launch

        def ask(self, path):
            self.device.fetch(f"https://scores.example/{path}", then=lambda reply: self.note(path, reply))

        def note(self, path, reply):
            self.got[path] = reply.text or reply.error

        def on_click(self):
            # first
            self.ask("top?level=1")
            # last

        def on_render(self, canvas):
            canvas.text(str(sorted(self.got.values())), 10, 10)
"""
OFFLINE = "There is no connection."


def recorded(folder, delay=0.2):
    def script(sim):
        sim.route("*", body="Ada", delay=delay)
        sim.step(20)
        sim.tap(200, 300)
        sim.step(60)

    return record(folder, GAME, script)


@pytest.fixture(autouse=True)
def in_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("place", ["# at launch", "# first", "# last"])
@pytest.mark.parametrize("added", ["news", "top?level=2"])
def test_a_request_that_an_edit_adds_fails_and_the_recorded_one_keeps_its_reply(tmp_path, place, added):
    path = recorded(tmp_path)
    write_game(tmp_path, GAME.replace(place, f"self.ask({added!r})"))
    expected = {added: OFFLINE, "top?level=1": "Ada"}
    assert Simulator.replay(path, device="ipad").top.got == expected
    assert f"failed GET https://scores.example/{added.partition('?')[0]} as if" in update_recording(path).message
    assert Simulator.replay(path).top.got == expected
    assert not update_recording(path).is_written


def test_a_reply_waits_for_a_request_that_is_now_later_and_has_another_number(tmp_path):
    path = recorded(tmp_path)
    later = GAME.replace('self.ask("top?level=1")', 'Timer(0.5, lambda: self.ask("top?level=1"))')
    write_game(tmp_path, later.replace("# at launch", "self.ask('news')"))
    update_recording(path)
    assert Simulator.replay(path).top.got == {"news": OFFLINE, "top?level=1": "Ada"}


def test_a_request_that_was_still_on_its_way_is_not_new(tmp_path):
    path = recorded(tmp_path, delay=5)
    write_game(tmp_path, GAME.replace("10, 10", "20, 10"))
    assert "failed" not in update_recording(path).message
    assert Simulator.replay(path).top.got == {}


def test_a_request_made_in_the_last_frames_leaves_a_whole_recording(tmp_path):
    for frames in (80, 81, 82):
        (tmp_path / "run.jsonl").unlink(missing_ok=True)
        path = recorded(tmp_path)
        write_game(tmp_path, GAME.replace("# at launch", f"Timer({frames} / 60, lambda: self.ask('news'))"))
        update_recording(path)
        assert Simulator.replay(path).frame == 82


def test_a_request_in_place_of_a_recorded_one_is_refused_unless_forced(tmp_path):
    path = recorded(tmp_path)
    before = path.read_bytes()
    write_game(tmp_path, GAME.replace("top?", "best?"))
    with pytest.raises(UpdateError, match=r"asks for GET \S+/best, .* no longer for GET \S+/top"):
        update_recording(path)
    assert path.read_bytes() == before
    with pytest.warns(UserWarning, match="may no longer test"):
        update_recording(path, force=True)
    assert Simulator.replay(path).top.got == {"best?level=1": OFFLINE}
