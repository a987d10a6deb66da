"""Each release's own games, taken from git history, play its own play-throughs as they did.

A play-through always leads through the same layers to the same stored values. Every frame of it also verifies, unless
CORRECTED lists it. One with version 1 checksums fails until it is upgraded.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from simulator.replay.update import update_recording
from tests.release.journey import journey
from tests.release.pinned import COMMITS, FILES, ROOT, read_json, read_lines

# A release and a game whose frames a correction has changed, with the words of CHANGELOG.md that name the correction.
CORRECTED = {("0.2", "quest"): "A followed sprite no longer trembles"}

JOURNEYS = {version: read_json(FILES / version / "journeys.json") for version in COMMITS}
PLAYTHROUGHS = [(version, game) for version in COMMITS for game in JOURNEYS[version]]


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """Has a folder for each release, with its games and their tests."""
    folder = tmp_path_factory.mktemp("history")
    for version, commit in COMMITS.items():
        command = ["git", "archive", f"--prefix={version}/", commit, "games", "tests/games"]
        archive = subprocess.run(command, cwd=ROOT, capture_output=True)
        if archive.returncode:
            pytest.skip(f"needs the commit {commit} in git history")
        subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)
    return folder


def game_and_recording(release, game):
    return release / "games" / game, release / "tests" / "games" / game / "playthrough.jsonl"


def corrections():
    """The text of the changelog's sections of corrections, on one line."""
    sections = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8").split("\n### ")
    return " ".join(" ".join(section.split()) for section in sections if section.startswith("Corrected"))


@pytest.mark.slow
@pytest.mark.parametrize(("version", "game"), PLAYTHROUGHS)
def test_a_playthrough_leads_through_the_same_layers_to_the_same_stored_values(history, version, game):
    assert journey(*game_and_recording(history / version, game)) == JOURNEYS[version][game]


@pytest.mark.slow
@pytest.mark.parametrize(("version", "game"), PLAYTHROUGHS)
def test_a_playthrough_verifies_unless_a_correction_has_changed_it(history, tmp_path, version, game):
    folder, recording = game_and_recording(history / version, game)
    recording = Path(shutil.copy(recording, tmp_path))
    command = [sys.executable, "-m", "simulator", "replay", recording, "--headless", "--game", folder]
    result = subprocess.run(command, capture_output=True, text=True)
    if version == "0.1":
        assert result.returncode == 1 and "--update" in result.stderr
        update_recording(recording, game=folder)
        result = subprocess.run(command, capture_output=True, text=True)
    if (version, game) in CORRECTED:
        assert result.returncode != 0, "It verifies, so take it out of CORRECTED."
        assert "diverges at frame" in " ".join(result.stderr.split())
        return
    assert result.returncode == 0, result.stderr
    assert f"Replayed {read_lines(recording)[-1]['frame']:,} frames" in result.stdout
    assert "all verified" in result.stdout


def test_the_changelog_names_each_correction_that_has_changed_a_playthrough():
    assert set(CORRECTED) <= set(PLAYTHROUGHS)
    assert [words for words in CORRECTED.values() if not words or words not in corrections()] == []
