"""Each bundled game, played to its end in Chromium with real events of the keyboard and the mouse."""

import pytest

from simulator.replay.playback import Playback
from simulator.session.loader import bundled_games
from tests.simulator.web.chromium import NOT_DRAWING, PAUSED_FROM_THE_START, Tab
from tests.simulator.web.computer import SEED, SIZE, play
from tests.simulator.web.sites import export
from tests.spies import write

pytestmark = [pytest.mark.browser, pytest.mark.slow]

ENDINGS = {
    "cavern": "Daylight at last!",
    "gems": "Ada",  # in the table of best scores
    "hopper": "Again",  # only the last level has no "Next"
    "quest": "The End",
    "touchlab": "shake",
}
STEP_TO = """async (target) => {
    for (let frame = await pocketsim.frame(); frame < target; frame++) await pocketsim.step();
}"""


def perform(page, kind, *values):
    if kind == "keydown":
        page.keyboard.down(*values)
    elif kind == "keyup":
        page.keyboard.up(*values)
    elif kind == "text":
        page.keyboard.type(*values)
    elif kind == "up":
        page.mouse.up()
    else:
        page.mouse.move(*values)
        if kind == "down":
            page.mouse.down()


@pytest.mark.parametrize("game", bundled_games())
def test_it_is_played_to_its_end(browser, host, game, tmp_path):
    computer = play(game)
    export(game, host.folder / game)
    with Tab(browser, SIZE, phone=False, script=NOT_DRAWING + PAUSED_FROM_THE_START) as tab:
        tab.open(f"{host.url}{game}/?seed={SEED}")
        for frame, inputs in sorted(computer.inputs.items()):
            tab.page.evaluate(STEP_TO, frame)
            for each in inputs:
                perform(tab.page, *each)
        tab.page.evaluate(STEP_TO, computer.frame)
        assert ENDINGS[game] in tab.call("texts")
        playback = Playback(write(tmp_path / "visit.jsonl", tab.call("recording")))
    playback.advance()
    assert playback.checked == computer.frame
