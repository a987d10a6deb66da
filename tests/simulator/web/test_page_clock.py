"""The browser's time, zone and language in the real page."""

import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from simulator import Simulator
from tests.simulator.device.test_language import translated_game
from tests.simulator.web.chromium import Tab
from tests.simulator.web.sites import export
from tests.spies import write

pytestmark = [pytest.mark.browser, pytest.mark.slow]

CLOCK = """
import time
from datetime import datetime
from zoneinfo import ZoneInfo

class Clock(Layer):
    def on_render(self, canvas):
        canvas.text(self.device.now.isoformat(), 20, 120)
        canvas.text(f"{time.strftime('%Z')} {datetime(2030, 7, 1).timestamp():.0f}", 20, 160)
        canvas.text(f"{self.device.language} {self.device.now.tzinfo} {ZoneInfo('Asia/Tokyo')}", 20, 200)

game = Game(Orchard, Clock)
"""


def test_a_visit_has_the_browsers_settings_and_replays_on_both_sides(browser, host, tmp_path):
    game = translated_game(tmp_path)
    write(game, game.read_text() + CLOCK)
    write(tmp_path / ".gitignore", "*.mo\n")
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    export(game, host.folder / "orchard")
    with Tab(browser, locale="de-CH", timezone_id="America/New_York") as tab:
        texts = tab.open(f"{host.url}orchard/").step()
        assert texts[:2] == ["Zum Pflücken tippen", "0 Äpfel"]
        assert abs(datetime.fromisoformat(texts[2]) - datetime.now(UTC)) < timedelta(minutes=5)
        assert texts[3].endswith("T 1909108800")
        assert texts[4] == "de-CH America/New_York Asia/Tokyo"

        tab.set_hidden(True)
        tab.page.evaluate("() => { const now = Date.now; Date.now = () => now() + 86_400_000; }")
        tab.call("resume")
        tab.set_hidden(False)
        tab.call("pause")
        later = tab.step()
        assert datetime.fromisoformat(later[2]) - datetime.fromisoformat(texts[2]) >= timedelta(days=1)
        recording = tmp_path / "visit.jsonl"
        recording.write_text(tab.call("recording"), encoding="utf-8")
        with Simulator.replay(recording) as sim:
            assert sim.texts == later

        with Simulator(game, now="2027-03-28 01:59:59 Europe/Berlin") as sim:
            sim.wait(1.5)
            recorded = sim.save_recording(tmp_path / "summer.jsonl").read_text(encoding="utf-8")
        assert tab.call("replay", recorded)["verified"] == 90
