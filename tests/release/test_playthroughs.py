"""The release's own games, taken from git history, replay its own play-throughs with every frame verified."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

RELEASE = "ef8eda8"
ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    archive = subprocess.run(["git", "archive", RELEASE, "games", "tests/games"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"needs the commit {RELEASE} in git history")
    subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("game", ["cavern", "gems", "quest"])
def test_a_playthrough_verifies(release, game):
    recording = release / "tests" / "games" / game / "playthrough.jsonl"
    length = json.loads(recording.read_text().splitlines()[-1])["frame"]
    command = [sys.executable, "-m", "simulator", "replay", recording, "--headless", "--game", release / "games" / game]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert f"Replayed {length:,} frames" in result.stdout
    assert "all verified" in result.stdout
