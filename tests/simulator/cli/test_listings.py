import pytest
from typer.testing import CliRunner

from simulator.cli.main import app


def rows(command):
    result = CliRunner().invoke(app, [command])
    assert result.exit_code == 0
    return {line.split()[0]: line for line in result.output.splitlines() if line}


def test_devices_lists_each_profile_with_its_figures():
    listed = rows("devices")
    assert {"iphone", "iphone-3g", "ipod-touch", "iphone-3gs", "iphone-4", "ipad"} <= set(listed)
    assert "768×1024" in listed["ipad"] and "gyroscope" in listed["iphone-4"]


@pytest.mark.parametrize("game", ["gems", "quest", "cavern", "touchlab"])
def test_games_describes_each_bundled_game(game):
    assert len(rows("games")[game].split()) > 3
