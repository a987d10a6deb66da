"""Requests, links and sharing in the real page, against a server on loopback."""

import pytest

from simulator import Simulator
from simulator.recording.reader import read_recording
from simulator.tools.codegen.generate import generate_test
from simulator.tools.trace import write_trace
from tests.loopback import loopback_server
from tests.simulator.web.chromium import Tab
from tests.simulator.web.sites import export
from tests.spies import write

pytestmark = [pytest.mark.browser, pytest.mark.slow]

GAME = """
    from engine import Game, Layer

    URL = {url!r}

    class Play(Layer):
        def on_add(self):
            self.shown = {{}}
            self.taps = 0
            for path in ("/missing", "/large", "/binary"):
                self.device.fetch(URL + path, timeout=600, then=lambda reply, path=path: self.show(path, reply))

        def show(self, name, reply):
            self.shown[name] = f"{{reply.status}} {{reply.error or len(reply.body)}}"

        async def on_click(self):
            self.taps += 1
            if self.taps == 1:
                headers = {{"X-Key": "open" + "sesame"}}
                self.show("post", await self.device.fetch(URL + "/top", json=["é"], headers=headers, timeout=600))
            elif self.taps == 2:
                self.device.open_url(URL + "/help")
            elif self.taps == 3:
                self.device.share("<b>I scored 7</b>", URL)
            else:
                self.device.share_recording()

        def on_render(self, canvas):
            canvas.clear("teal")
            for row, (name, text) in enumerate(sorted({{**self.shown, "online": self.device.online}}.items())):
                canvas.text(f"{{name}} {{text}}", 8, 8 + 20 * row, size=12)

    game = Game(Play, size=(320, 480))
"""
# As in Safari, only the page's own buttons count as a tap.
REFUSALS = """
    window.open = () => null;
    navigator.share = async (data) => {
      if (window.event?.type !== "click") throw new DOMException("no tap", "NotAllowedError");
      window.shared = data;
    };
"""


def step_until(tab, text):
    tab.wait_until("async (text) => (await pocketsim.step(), (await pocketsim.texts()).includes(text))", text)


def test_a_visit_posts_shares_and_replays_on_the_desktop(browser, host, tmp_path):
    with loopback_server() as server:
        game = write(tmp_path / "src" / "game.py", GAME.format(url=server.url))
        export(game, host.folder / "online")
        assert server.seen == []  # the export's trial play
        with Tab(browser, script=REFUSALS) as tab:
            page = tab.open(f"{host.url}online/").page
            for text in (
                "/missing 404 3",
                "/binary 200 256",
                "/large 0 The reply is over the limit of 1,048,576 bytes.",
            ):
                step_until(tab, text)
            tab.tap(200, 300)
            step_until(tab, "post 200 3")
            _, _, body, headers = server.seen[-1]
            assert (body, headers["X-Key"], headers["Content-Type"]) == (
                b'["\\u00e9"]',
                "opensesame",
                "application/json",
            )

            tab.tap(200, 300)
            with tab.context.expect_page() as opened:
                page.get_by_role("button", name="Open the link").click()
            opened.value.wait_for_url(f"{server.url}/help")
            opened.value.close()
            tab.tap(200, 300)
            assert "<b>I scored 7</b>" in page.locator("#offer").inner_text()
            page.get_by_role("button", name="Share", exact=True).click()
            assert page.evaluate("window.shared") == {"text": "<b>I scored 7</b>", "url": server.url}

            tab.context.set_offline(True)
            step_until(tab, "online False")
            texts = tab.tap(200, 300)
            assert "your saved game, what you typed" in page.locator("#offer").inner_text()
            page.screenshot(path=tmp_path / "offer.png")
            with page.expect_download() as download:
                page.get_by_role("button", name="the recording").click()
            path = game.with_name("shared.jsonl")
            download.value.save_as(path)
            sent = len(server.seen)
            assert tab.call("replay", path.read_text())["verified"]

        sim = Simulator.replay(path)
        assert sim.texts == texts
        assert len(read_recording(path).header.frame_times.milliseconds) == sim.frame
        assert not write_trace(path, tmp_path / "trace.html").exceptions
        generate_test(path, game.with_name("test_shared.py"))
        assert len(server.seen) == sent
