"""--now, --language and --storage, on each command that takes them."""

import json

import pytest

from simulator import Simulator
from simulator.recording.reader import read_recording
from simulator.tools.codegen import generate_test
from simulator.tools.monkey import run_monkey
from simulator.window.platform.system_settings import live_settings
from tests.spies import write

GAME = """
from datetime import date
from engine import Game, Layer

class Play(Layer):
    def on_add(self):
        self.level = self.storage.get("level", 1)
        self.storage["level"] = 99
    def on_render(self, canvas):
        self.shown = f"{date.today()} {self.device.language} {self.level}"
        canvas.text(self.shown, 10, 100)
        CHECK

game = Game(Play)
"""
OPTIONS = "--now '2030-12-24 18:30 Europe/Berlin' --language pt_br --storage late.json"


@pytest.fixture
def game(tmp_path):
    write(tmp_path / "late.json", '{"level": 7}')
    return lambda check="pass": write(tmp_path / "game.py", GAME.replace("CHECK", check))


@pytest.mark.parametrize("command", ["run --headless", "monkey --frames 30 --jobs 1", "audit --device iphone"])
def test_each_command_starts_from_them_and_leaves_the_file_alone(pocketsim, game, tmp_path, command):
    game('assert self.shown != "2030-12-24 pt-BR 7", "as asked"')
    code, output, errors = pocketsim(f"{command} game.py {OPTIONS}")
    assert code == 1 and "AssertionError: as asked" in output + errors
    assert [path.read_text() for path in tmp_path.glob("*late.json*")] == ['{"level": 7}']


def test_the_monkeys_test_keeps_them(pocketsim, game, tmp_path):
    game("1 / 0")
    pocketsim(f"monkey game.py --frames 30 --jobs 1 {OPTIONS}")
    source = next(tmp_path.glob("test_monkey_*.py")).read_text()
    assert 'now="2030-12-24T18:30:00+01:00[Europe/Berlin]"' in source and 'language="pt-BR"' in source


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"format": "pocketsim-storage", "version": 1, "title": "A", "values": {"level": 7}}).encode(),
        b'{"version": 1, "values": {"level": 7}}',
        '\r\n{"level": 7}\r\n'.encode("utf-16"),
    ],
)
def test_storage_is_a_save_or_plain_json(pocketsim, game, tmp_path, content):
    game()
    (tmp_path / "late.json").write_bytes(content)
    assert pocketsim("run game.py --headless --frames 1 --storage late.json --record run.jsonl")[0] == 0
    assert read_recording(tmp_path / "run.jsonl").header.storage == {"level": 7}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("[7]", "no JSON object"),
        ('{"level": 7,}', "comma before a closing bracket"),
        ('{"level": NaN}', "finite numbers"),
        ('{"format": "pocketsim-storage", "version": 2, "values": {}}', "newer pocketsim"),
        ('{"format": "pocketsim-storage", "version": 1}', "holds no values"),
    ],
)
def test_a_bad_file_is_refused_and_left_alone(pocketsim, game, tmp_path, content, message):
    game()
    write(tmp_path / "late.json", content)
    code, _, errors = pocketsim("run game.py --headless --storage late.json")
    assert code == 2 and "late.json" in errors and message in " ".join(errors.split())
    assert (tmp_path / "late.json").read_text() == content


@pytest.mark.parametrize(
    "options",
    [
        "--now soon",
        "--language Japanese",
        "--storage absent.json",
        "--storage late.json --fresh",
        "--storage late.json --record late.json --force",
    ],
)
def test_a_bad_option_is_refused(pocketsim, game, options):
    game()
    assert pocketsim(f"run game.py --headless {options}")[0] == 2


def test_the_monkey_changes_the_date_for_a_game_that_reads_it(game):
    report = run_monkey(game("assert date.today().month == 1"), frames=20_000)
    assert report.fault.repeats
    assert {step.args[0] for step in report.fault.steps if step.is_gesture} <= {"skip_time", "set_clock"}


def test_a_corpus_is_explored_with_the_settings_of_its_recordings(game, tmp_path):
    with Simulator(game(), language="de") as sim:
        sim.step(30)
        sim.save_recording(tmp_path / "german.jsonl")
    report = run_monkey(game("assert self.device.language != 'de'"), recordings=tmp_path / "german.jsonl", frames=200)
    assert report.fault.setup.options.settings["language"] == "de"


@pytest.mark.parametrize("reads_them", [True, False])
def test_codegen_sets_the_clock_only_for_a_game_that_reads_it(game, tmp_path, reads_them):
    path = game()
    if not reads_them:
        write(path, path.read_text().replace("{date.today()} {self.device.language}", ""))
    with Simulator(path, now="2030-12-24", language="de") as sim:
        sim.step(20)
        sim.set_clock("2030-12-25")
        sim.step(20)
        sim.send("correct_clock", seconds=86_400)
        sim.step(20)
        sim.save_recording(tmp_path / "run.jsonl")
    generate_test(tmp_path / "run.jsonl", tmp_path / "test_run.py")
    source = (tmp_path / "test_run.py").read_text()
    for words in ('now="2030-12-24T', 'language="de"', 'sim.set_clock("2030-12-25T', "correct_clock"):
        assert (words in source) == reads_them


@pytest.mark.parametrize(("variable", "tag"), [("ja_JP.UTF-8", "ja-JP"), ("C:de_DE@euro", "de-DE")])
def test_live_play_has_the_systems_language(monkeypatch, variable, tag):
    monkeypatch.setenv("LANGUAGE", variable)
    assert live_settings()["language"] == tag
    assert live_settings(language="zh_hant_tw")["language"] == "zh-Hant-TW"
