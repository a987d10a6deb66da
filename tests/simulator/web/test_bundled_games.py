"""Each bundled game, exported and played in Chromium."""

import json
from pathlib import Path

import numpy as np
import pytest

from simulator import Simulator
from simulator.replay.playback import Playback
from simulator.session.loader import bundled_games
from tests.simulator.web.chromium import Tab
from tests.simulator.web.sites import export

pytestmark = [pytest.mark.browser, pytest.mark.slow]

PLAYTHROUGHS = Path(__file__).parents[2] / "games"


@pytest.fixture(scope="module", params=bundled_games())
def game(request, browser, host):
    """The game's name and its tab."""
    export(request.param, host.folder / request.param)
    with Tab(browser, (360, 720), density=1.5, sensors=True) as tab:
        yield request.param, tab.open(f"{host.url}{request.param}/?seed=1")


def replayed(tab, path):
    """The session so far, verified on the desktop."""
    path.write_text(tab.call("recording"))
    playback = Playback(path)
    playback.advance()
    assert playback.checked == playback.length == tab.call("frame")
    return Simulator.from_session(playback.session)


def play(tab):
    """Taps down the middle, where a menu has its buttons, and then uses three fingers."""
    x, y, width, height = tab.canvas()
    tab.step(40)
    for fraction in (0.5, 0.58, 0.66):
        tab.tap(x + width / 2, y + height * fraction)
    tab.step(40)
    fingers = [(id, x + width * (0.25 + 0.25 * id), y + height * 0.7) for id in range(3)]
    for count in (1, 2, 3):
        tab.touch("Start", *fingers[:count])
        tab.step(2)
    for shift in (8, 24, 48):
        tab.touch("Move", *[(id, x + (id - 1) * shift / 2, y - shift) for id, x, y in fingers])
        tab.step(2)
    tab.touch("Cancel")
    tab.step(20)


def test_a_session_verifies_on_the_desktop_with_the_same_pixels(game, tmp_path):
    _, tab = game
    tab.tilt(0.5, -0.8, -0.3)
    play(tab)
    tab.resize([720, 360], 90)
    tab.tilt(-0.8, 0.4, -0.3)
    play(tab)

    sim = replayed(tab, tmp_path / "session.jsonl")
    events = [json.loads(line) for line in tab.call("recording").splitlines()]
    kinds = [event.get("event") for event in events]
    assert (kinds.count("down"), kinds.count("up"), kinds.count("cancel")) == (12, 6, 6)
    assert "resize" in kinds or sim.session.device.game.size is None  # or else it stays fixed to the body
    assert sim.texts == tab.call("texts")

    ours, theirs = tab.pixels(), np.asarray(sim.screenshot())[..., :3]
    if ours.shape != theirs.shape:  # a portrait game on a phone that is turned
        ours = np.rot90(ours, -1)
    difference = np.abs(ours.astype(int) - theirs).max(axis=2)
    assert (difference > 3).mean() <= 1 / 2000


def test_the_playthrough_verifies_in_the_browser(game):
    name, tab = game
    recordings = sorted((PLAYTHROUGHS / name).glob("playthrough*.jsonl"))
    assert recordings or name == "touchlab"
    for path in recordings:
        result = tab.call("replay", path.read_text(encoding="utf-8"))
        assert result["verified"] == result["frames"] == Playback(path).length
