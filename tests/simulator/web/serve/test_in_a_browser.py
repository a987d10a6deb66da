"""What the page downloads from `serve`, and how it starts on the runtime."""

import asyncio
import threading
from contextlib import contextmanager

import pytest

from simulator.session.loader import find_game
from simulator.web.export import archives, runtime
from simulator.web.export.site import SiteBuilder
from simulator.web.serve.lan import certificate_for, server_context
from simulator.web.serve.server import DevelopmentServer
from tests.simulator.web.chromium import Tab
from tests.spies import write

pytestmark = [pytest.mark.browser, pytest.mark.slow]

GAME = """
    import sys

    from engine import Game, Layer

    if sys.platform == "emscripten":
        from large import _sfc64


    class Play(Layer):
        def on_render(self, canvas):
            canvas.text("Playing", 20, 20)


    game = Game(Play)
"""


def write_large_wheel(folder):
    """A package whose library is one of numpy's, padded past what Chrome compiles during an import."""
    numpy = archives.unpack(runtime.load_runtime()[next(iter(runtime.WHEELS))])
    name = next(name for name in numpy if name.startswith("numpy/random/_sfc64.") and name.endswith(".so"))
    padding = b"\x00\x80\x80\x80\x05" + bytes(5 << 21)  # a custom section with no name, and its length
    files = {"large/__init__.py": b"", name.replace("numpy/random", "large"): numpy[name] + padding}
    path = folder / f"large-1.0-cp314-cp314-{runtime.PLATFORM}.whl"
    path.write_bytes(archives.pack(files))
    return str(path)


@contextmanager
def serving(builder, folder):
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    tls = server_context(certificate_for("127.0.0.1", folder / "certificates"))
    listening = DevelopmentServer(builder, folder / "results").listening("127.0.0.1", 0, tls)
    try:
        yield asyncio.run_coroutine_threadsafe(listening.__aenter__(), loop).result()
        asyncio.run_coroutine_threadsafe(listening.__aexit__(None, None, None), loop).result()
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()


@pytest.fixture(scope="module")
def address(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    game = find_game(write(folder / "game" / "game.py", GAME))
    with serving(SiteBuilder(game, packages=[write_large_wheel(folder)], development=True), folder) as address:
        yield address


def bytes_received(tab, address):
    """Loads the game, and gives the size on the wire of all that it asked for."""
    sizes = []
    tab.page.on("requestfinished", lambda request: sizes.append(request))
    tab.open(address)
    assert tab.step() == ["Playing"]
    return sum(request.sizes()["responseBodySize"] for request in list(sizes) if request.url.startswith(address))


def test_a_reload_downloads_little_although_the_browser_caches_nothing(browser, address):
    with Tab(browser, ignore_https_errors=True) as tab:
        tab.send("Network.enable")
        tab.send("Network.setCacheDisabled", {"cacheDisabled": True})
        first = bytes_received(tab, address)
        again = bytes_received(tab, address)
    print(f"{first:,} bytes, and then {again:,}")
    assert 8_000_000 < first < 14_000_000  # 19 MB if it is not compressed
    assert again < 300_000


def test_a_browser_that_cannot_parse_the_runtime_is_told_the_oldest_ios(browser, address):
    with Tab(browser, ignore_https_errors=True) as tab:
        script = {"body": "class A { static ? {} }", "content_type": "text/javascript"}
        tab.page.route("**/pyodide.js", lambda route: route.fulfill(**script))
        tab.page.goto(address)
        assert "iOS 16.4 or later" in tab.message()
