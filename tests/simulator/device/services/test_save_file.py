import json
import os
import subprocess
import sys
import warnings
from pathlib import Path

import filelock
import pytest

from engine import Game, Layer, PocketsimWarning
from simulator import Simulator
from simulator.device.services import save_file
from simulator.session.loader import find_game
from tests.spies import play, write


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saved.json"


@pytest.fixture(autouse=True)
def no_other_warnings():
    with warnings.catch_warnings():
        warnings.simplefilter("error", PocketsimWarning)
        yield


def saved(path):
    return json.loads(path.read_text())["values"]


def files_beside(path):
    return sorted(set(os.listdir(path.parent)) - {f".{path.name}.lock"})


def store(sim, **values):
    sim.storage.update(values)
    sim.step()


def window(folder, options='title="Hop"'):
    """A launch with the store that the window uses."""
    game = write(folder / "game.py", f"from engine import Game, Layer\ngame = Game(Layer, {options})")
    return Simulator(game, storage=find_game(game).user_store())


@pytest.mark.parametrize("finish", [lambda sim: sim.close(), lambda sim: sim.wait(1), lambda sim: sim.lock()])
def test_a_failed_write_is_tried_again(path, monkeypatch, finish):
    def full_disk(*arguments):
        raise OSError(28, "No space left on device")

    sim = play(Layer, storage=path)
    store(sim, best=1)
    with monkeypatch.context() as patch, pytest.warns(PocketsimWarning, match="No space") as warned:
        patch.setattr(os, "fsync", full_disk)
        store(sim, best=2)
        sim.wait(3)
    assert (len(warned), saved(path)) == (1, {"best": 1})
    finish(sim)
    assert saved(path) == {"best": 2}


def test_two_windows_keep_each_other_s_keys(path):
    store(play(Layer, storage=path), best=1, name="Ann", muted=True)
    one, two = play(Layer, storage=path), play(Layer, storage=path)
    del one.storage["muted"]
    store(one, best=5)
    store(two, name="Bo")
    store(one, stars=3)
    assert saved(path) == {"best": 5, "name": "Bo", "stars": 3}
    assert files_beside(path) == [path.name]


def test_when_two_windows_change_one_key_the_replaced_value_is_kept_in_a_file(path):
    one, two = play(Layer, storage=path), play(Layer, storage=path)
    store(one, best=90, name="Ann")
    with pytest.warns(PocketsimWarning, match=r"Another window.*'best'.*saved\.json\.conflict-1"):
        store(two, best=5)
    store(two, best=6)
    assert saved(path) == {"best": 6, "name": "Ann"}
    assert play(Layer, storage=path.with_name("saved.json.conflict-1")).storage == {"best": 90, "name": "Ann"}


@pytest.mark.slow
def test_two_processes_that_write_at_once_lose_nothing(path):
    script = (
        "import sys; from engine import *; from simulator import Simulator\n"
        "sim = Simulator(Game(Layer), storage=sys.argv[1]); print(flush=True); input()\n"
        "for n in range(100): sim.storage[f'{sys.argv[2]}{n}'] = n; sim.step()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", script, path, name], **pipes) for name in "ab"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.flush()
    for writer in writers:
        writer.communicate()
    assert len(saved(path)) == 200


def test_a_lock_that_a_killed_process_left_is_taken_over(path, monkeypatch):
    monkeypatch.setattr(save_file, "LOCK_SECONDS", 0.01)
    path.with_name(".saved.json.lock").touch()
    store(play(Layer, storage=path), best=1)
    assert (saved(path), files_beside(path)) == ({"best": 1}, [path.name])


@pytest.mark.parametrize("content", ['{"version": 2, "values": {"best": 9}}', '{"version": "3", "slots": []}'])
@pytest.mark.parametrize("while_running", [False, True])
def test_a_save_from_a_newer_release_is_left_alone(path, content, while_running):
    sim = play(Layer, storage=path)
    path.write_text(content)
    with pytest.warns(PocketsimWarning, match="newer pocketsim.*Upgrade"):
        sim = sim if while_running else play(Layer, storage=path)
        store(sim, best=1)
    sim.close()
    assert (path.read_text(), files_beside(path)) == (content, [path.name])


def test_a_game_with_an_id_keeps_its_saves_wherever_it_lies(tmp_path):
    store(window(tmp_path / "here", "id='com.example.hop'"), best=7)
    assert window(tmp_path / "there", "id='com.example.hop'").storage == {"best": 7}
    assert window(tmp_path / "here", "id='another'").storage == {}


def test_a_game_that_is_given_an_id_finds_what_it_saved_without_one(tmp_path):
    store(window(tmp_path / "here"), best=7)
    assert window(tmp_path / "here", "id='hop'").storage == {"best": 7}
    assert window(tmp_path / "there", "id='hop'").storage == {"best": 7}


@pytest.mark.parametrize("moved_to", ["elsewhere/hop", "renamed"])
def test_a_moved_game_is_told_how_to_get_its_saves(tmp_path, moved_to):
    store(window(tmp_path / "hop"), best=7)
    (old,) = Path(os.environ["POCKETSIM_DATA"]).glob("*.json")
    (tmp_path / "hop" / "game.py").unlink()
    with pytest.warns(PocketsimWarning, match=rf"{old.name}.*copy that file to") as warned:
        window(tmp_path / moved_to)
    new = find_game(tmp_path / moved_to).user_store().path
    assert new.name in str(warned[0].message)
    new.write_bytes(old.read_bytes())
    assert window(tmp_path / moved_to).storage == {"best": 7}


def test_a_save_that_does_not_name_its_game_s_place_is_offered_too(tmp_path):
    write(Path(os.environ["POCKETSIM_DATA"]) / "hop-0123abcd.json", '{"version": 1, "values": {"best": 7}}')
    with pytest.warns(PocketsimWarning, match=r"hop-0123abcd\.json"):
        window(tmp_path / "hop")


def test_another_game_of_the_same_name_is_kept_apart_without_a_warning(tmp_path):
    store(window(tmp_path / "one" / "hop"), best=7)
    assert window(tmp_path / "two" / "hop").storage == {}


@pytest.mark.parametrize("id", ["../up", "a/b", "", ".hidden", "x" * 61, 7, "a\n"])
def test_an_id_must_be_able_to_name_a_file(id):
    with pytest.raises(ValueError, match=r"id is .*letters, digits"):
        Game(Layer, id=id)


@pytest.mark.parametrize("id", [None, "hop"])
def test_a_layer_that_the_module_makes_sees_the_saved_values(tmp_path, id):
    source = f"""
        from engine import Game, Layer

        class Play(Layer):
            def __init__(self):
                self.storage["runs"] = self.storage.get("runs", 0) + 1

        game = Game(Play(), id={id!r})
    """
    game = find_game(write(tmp_path / "game.py", source))
    assert [Simulator(game, storage=game.user_store()).storage["runs"] for _ in range(3)] == [1, 2, 3]


def test_a_held_lock_is_left_alone_and_the_write_is_tried_again(path, monkeypatch):
    monkeypatch.setattr(save_file, "LOCK_SECONDS", 0.01)
    sim = play(Layer, storage=path)
    lock = path.with_name(".saved.json.lock")
    with filelock.FileLock(lock):
        with pytest.warns(PocketsimWarning, match="another process holds its lock"):
            store(sim, best=1)
        sim.wait(2)
        assert lock.exists() and not path.exists()
    sim.wait(1)
    assert saved(path) == {"best": 1}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_a_private_save_stays_private_and_so_do_its_copies(tmp_path):
    store(window(tmp_path / "hop"), best=1)
    folder = Path(os.environ["POCKETSIM_DATA"])
    next(folder.glob("*.json")).chmod(0o600)
    one = window(tmp_path / "hop", "id='hop'")
    two = window(tmp_path / "hop", "id='hop'")
    store(one, best=2)
    with pytest.warns(PocketsimWarning, match="Another window"):
        store(two, best=3)
    assert [file.stat().st_mode & 0o777 for file in folder.glob("[!.]*")] == [0o600] * 3


def test_a_save_stays_where_it_was_opened_when_the_working_folder_changes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sim = play(Layer, storage="saved.json")
    (tmp_path / "levels").mkdir()
    monkeypatch.chdir("levels")
    store(sim, best=1)
    assert saved(tmp_path / "saved.json") == {"best": 1}
