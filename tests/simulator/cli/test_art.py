"""The art commands, as typed."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from engine import PocketsimError, load_image
from simulator import Simulator
from simulator.cli import progress
from simulator.cli.main import app
from tests.engine.assets.samples import flat, hero, noise, put

GAME = """
from engine import Game, Layer, Sprite

class Play(Layer):
    def on_add(self):
        self.sprites = [Sprite("ship", x=40, y=40), Sprite("boy/walk", x=100, y=50), Sprite("ship", y=200, scale=3)]

    def on_render(self, canvas):
        for sprite in self.sprites:
            canvas.draw(sprite)

game = Game(Play)
"""


@pytest.fixture
def pocketsim(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    put(tmp_path / "game/game.py", GAME)
    put(tmp_path / "game/assets/ship.png", noise(20, 30))
    put(tmp_path / "game/assets/boy/walk.png", hero()[0])
    runner = CliRunner()
    runner.mix_stderr = False  # the oldest typer that we allow mixes it into stdout
    return lambda line: runner.invoke(app, line.split(), catch_exceptions=False)


def test_check_and_pack_take_the_working_folder_by_default(pocketsim, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path / "game")
    assert "ship.png" in pocketsim("check").output
    assert pocketsim("pack").exit_code == 0
    assert (tmp_path / "game/assets/packed/assets-1.json").is_file()


def test_check_prints_a_table_and_never_runs_the_game(pocketsim, tmp_path):
    put(tmp_path / "game/game.py", "raise SystemExit(9)")
    put(tmp_path / "game/assets/[red]x.png", flat(1, 1))
    result = pocketsim("check game/game.py")
    assert result.exit_code == 0
    assert "ship.png rgba8888 20×30 4 KiB 2 KiB" in " ".join(result.stdout.split())
    assert "[red]x.png" in result.stdout and "3 textures" in result.stdout and "No breaches" in result.stdout


def test_check_exits_1_if_any_device_refuses_a_texture(pocketsim, tmp_path):
    put(tmp_path / "game/assets/boss.png", flat(1200, 8))
    assert pocketsim("check game --device iphone-3gs").exit_code == 0
    assert "Breach: boss.png is 1200×8" in pocketsim("check game").stdout
    result = pocketsim("check game --json --device iphone-3gs --device iphone")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["version"], report["ok"]) == (1, 1, False)
    assert [device["ok"] for device in report["devices"]] == [True, False]


def test_check_and_pack_follow_a_game_to_its_assets(pocketsim, tmp_path):
    put(tmp_path / "other/game.py", GAME.replace("Game(Play)", 'Game(Play, assets="../game/assets")'))
    assert all("2 textures" in pocketsim(f"check {game}").stdout for game in ("other", "other/game.py"))
    assert "Packed 2 pictures" in pocketsim("pack other/game.py").stdout
    put(tmp_path / "other/game.py", GAME.replace("Game(Play)", "Game(Play, assets=ART)"))
    with pytest.raises(PocketsimError, match="Give that folder instead"):
        pocketsim("check other/game.py")


def test_a_packed_game_looks_the_same(pocketsim):
    def picture():
        with Simulator("game/game.py") as sim:
            sim.step()
            return sim.screenshot()

    before = picture()
    assert f"Packed 2 pictures into {Path('game/assets/packed')}" in pocketsim("pack game").stdout
    assert before.any() and np.array_equal(picture(), before)
    assert "rgba4444" in pocketsim("pack game --format 4444").stdout
    assert 0 < np.abs(picture() - before.astype(int)).max() <= 17


def test_long_work_shows_progress(pocketsim, monkeypatch):
    monkeypatch.setattr(progress, "LOG_INTERVAL", 0)
    assert "Compressing assets-1.pvr: 50%" in pocketsim("pack game --format pvrtc -o out").stderr


def test_convert_then_mask(pocketsim, tmp_path):
    result = pocketsim("convert game/assets/ship.png ship.pvr --format 4444")
    assert "20×30 rgba4444" in result.stdout and "power" in result.stdout
    assert pocketsim("convert game/assets/ship.png ship.pvr --format 4444").exit_code == 0
    with pytest.raises(PocketsimError, match=r"ship\.png exists and differs.*--force"):
        pocketsim("convert ship.pvr game/assets/ship.png")
    assert np.array_equal(load_image("game/assets/ship.png").pixels, noise(20, 30))
    assert "rgba8888" in pocketsim("convert game/assets/ship.png ship.pvr --force").stdout
    assert "Wrote ship.mask.png" in pocketsim("mask ship.pvr").stdout
    assert np.array_equal(load_image(tmp_path / "ship.mask.png").pixels[..., 0] == 255, noise(20, 30)[..., 3] >= 128)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("check nowhere", "nowhere"),
        ("pack game --format etc", "Unknown format 'etc'"),
        ("convert game/game.py a.pvr", "game.py is not a PNG, JPEG, PVR"),
        ("mask gone.png", "There is no file gone.png"),
    ],
)
def test_bad_input_is_one_message_and_exit_2(pocketsim, line, message):
    result = subprocess.run([sys.executable, "-m", "simulator", *line.split()], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr and "Traceback" not in result.stderr
