"""Saved games in the real page."""

import json
import shutil
from pathlib import Path

import pytest

from tests.simulator.web.chromium import Tab
from tests.simulator.web.sites import export
from tests.spies import write

pytestmark = [pytest.mark.browser, pytest.mark.slow]

PINNED = Path(__file__).parents[2] / "release" / "files" / "0.2" / "browser"
GAME = """
    from engine import Game, Layer

    class Play(Layer):
        def on_text(self, text):
            self.storage.setdefault(str(text), [])
            if text == "!":
                self.storage["a"].append("last")
                raise ValueError("a bang")

        def on_add(self):
            self.device.keyboard.show()

        def on_render(self, canvas):
            canvas.text(f"saved: {{dict(sorted(self.storage.items()))}}")

    game = Game(Play, id={id!r})
"""


@pytest.fixture
def publish(host, tmp_path):
    def publish(name, id=None):
        export(write(tmp_path / name / "src" / "game.py", GAME.format(id=id)), host.folder / name)
        return f"{host.url}{name}/"

    return publish


def shown(page, url):
    page.goto(url)
    return press(page, "Shift")


def press(page, key):
    page.evaluate("pocketsim.pause()")
    page.keyboard.press(key)
    page.evaluate("pocketsim.step(2).catch(() => {})")
    return None if key == "!" else page.evaluate("pocketsim.texts()")[0]


def test_tabs_merge_games_keep_apart_and_an_id_takes_the_save_along(browser, publish):
    chess = publish("chess")
    with Tab(browser, service_workers="block") as tab:
        other = tab.context.new_page()
        assert shown(tab.page, chess) == shown(other, chess) == "saved: {}"
        press(tab.page, "a")
        other.wait_for_function("localStorage.length === 1")
        press(other, "b")
        other.close()
        tab.page.wait_for_function("Object.values(localStorage)[0].includes('\"b\"')")
        press(tab.page, "!")
        assert shown(tab.page, publish("racer")) == "saved: {}"
        assert shown(tab.page, publish("chess", "com.example.chess")) == "saved: {'!': [], 'a': ['last'], 'b': []}"


def test_a_damaged_save_gives_a_notice_and_is_kept(browser, publish):
    url = publish("damaged", "damaged")
    with Tab(browser, script="localStorage['pocketsim/id/damaged'] = '{\"val'") as tab:
        assert shown(tab.page, url) == "saved: {}"
        assert "damaged" in tab.notices()
        assert tab.page.evaluate("localStorage['pocketsim/id/damaged.damaged-1']") == '{"val'


@pytest.mark.parametrize("name", ["album", "named"])
def test_what_release_0_2_stored_opens_whole(browser, host, tmp_path, name):
    stored = json.loads((PINNED / f"{name}.localStorage.json").read_bytes())
    export(shutil.copytree(PINNED / name, tmp_path / name), host.folder / name)
    with Tab(browser, script=f"Object.assign(localStorage, {json.dumps(stored)})") as tab:
        tab.open(f"{host.url}{name}/").step()
        now = tab.page.evaluate("({...localStorage})")
    (before,) = (json.loads(text)["values"] for text in stored.values())
    (after,) = (json.loads(text)["values"] for key, text in now.items() if key not in stored)
    assert after == before | {"visits": 2}
    assert stored.items() <= now.items()
