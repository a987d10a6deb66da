"""The development server's rules, on loopback, with a stand-in for the site."""

import asyncio
import json
import os
import ssl
from contextlib import asynccontextmanager
from types import SimpleNamespace

import aiohttp
import pytest
import yarl

from simulator import Simulator
from simulator.replay.playback import Playback
from simulator.session.loader import find_game
from simulator.web.errors import ExportError
from simulator.web.export.site import Site
from simulator.web.serve import server as server_module
from simulator.web.serve import uploads
from simulator.web.serve.lan import certificate_for, server_context
from simulator.web.serve.server import KEPT_SECONDS, DevelopmentServer, Token
from tests.spies import write

GAME = """
    from engine import Game, Layer

    class Play(Layer):
        taps = 0

        def on_click(self):
            self.taps += 1

        def on_render(self, canvas):
            canvas.text(self.taps, 10, 10)

    game = Game(Play)
"""


class Builder:
    """Its page is the game's source."""

    def __init__(self, path):
        self.game = find_game(path)

    def build(self):
        source = self.game.path.read_bytes()
        compile(source, "game.py", "exec")
        return Site({"index.html": source}, str(len(source)), {"game.py": self.game.path})

    def build_error(self, message):
        return Site({"index.html": message.encode()}, "error", {})


@pytest.fixture
def game(tmp_path):
    return write(tmp_path / "taps" / "game.py", GAME)


@pytest.fixture
def session(game, tmp_path):
    """A recording's header, complete lines and last line."""
    sim = Simulator(game)
    sim.tap(100, 100)
    sim.step(70)
    header, *lines, tail = sim.save_recording(tmp_path / "made.jsonl").read_text().splitlines(keepends=True)
    return SimpleNamespace(header=json.loads(header), lines="".join(lines), tail=tail, frames=sim.frame)


@asynccontextmanager
async def serving(game, **options):
    server = DevelopmentServer(Builder(game), game.parent.parent / "results")
    async with server.listening("127.0.0.1", 0, **options) as url, aiohttp.ClientSession() as client:

        async def ask(path, body=None, base=url, **options):
            method = "GET" if body is None and "data" not in options else "POST"
            async with client.request(method, yarl.URL(base + path, encoded=True), json=body, **options) as response:
                return response.status, await response.text()

        ask.url, ask.server = url, server
        yield ask


def in_event_loop(test):
    """Runs the decorated function at once."""
    asyncio.run(asyncio.wait_for(test(), 120))


def results(game):
    return sorted((game.parent.parent / "results").glob("*"))


def test_every_request_needs_the_token_and_only_the_site_is_served(game, session):
    @in_event_loop
    async def _():
        async with serving(game) as ask, serving(game) as other:
            assert ask.server.token != other.server.token and len(ask.server.token) >= 20
            assert await ask("") == await ask("", base=ask.url[:-1]) == (200, game.read_bytes().decode())
            root = ask.url.removesuffix(f"{ask.server.token}/")
            for base in (root, f"{root}{other.server.token}/", f"{ask.url[:-2]}/", f"{root}%C3%A9/"):
                for path in ("", "index.html", "version"):
                    assert (await ask(path, base=base))[0] == 403
                assert (await ask("recordings", {"header": json.dumps(session.header)}, base))[0] == 403
                assert (await ask("log", {"lines": []}, base))[0] == 403
            for path in ("game.py", "../taps/game.py", "%2e%2e/made.jsonl", str(game), "recordings/"):
                assert (await ask(path))[0] == 404

    assert not results(game)


def test_a_session_is_a_valid_recording_after_each_upload_and_the_server_names_its_game(game, session):
    @in_event_loop
    async def _():
        async with serving(game) as ask:
            header = session.header | {"game": "../../elsewhere.py", "start": "Other"}
            address = "recordings/" + json.loads((await ask("recordings", {"header": json.dumps(header)}))[1])["id"]
            first = session.lines.splitlines(keepends=True)[0]
            whole = {"offset": 0, "lines": session.lines, "tail": session.tail}
            stale = {"offset": 0, "lines": first, "tail": ""}
            for body, frames in ((stale, 0), (whole, session.frames), (whole, session.frames), (stale, session.frames)):
                assert (await ask(address, body))[0] == 204
                playback = Playback(*results(game))
                playback.advance()
                assert playback.checked == frames

    (path,) = results(game)
    assert path.name.startswith("taps-") and json.loads(path.read_text().splitlines()[0])["game"] == "../taps/game.py"


def test_uploads_that_are_not_recordings_are_refused_and_change_nothing(game, session):
    @in_event_loop
    async def _():
        async with serving(game) as ask:
            profile = str(write(game.parent / "mine.yaml", "extends: iphone"))
            for header in ("", "import os", "[]", "{}", json.dumps(session.header | {"device": profile})):
                assert (await ask("recordings", {"header": header}))[0] == 400
            for data in (b"", b"\xff", b"[]", b'{"header": 1}', b"[" * 100_000):
                assert (await ask("recordings", data=data))[0] == 400
            assert not results(game)

            address = (
                "recordings/" + json.loads((await ask("recordings", {"header": json.dumps(session.header)}))[1])["id"]
            )
            await ask(address, {"offset": 0, "lines": session.lines, "tail": ""})
            before, good = results(game)[0].read_bytes(), {"offset": len(session.lines), "lines": "", "tail": ""}
            bad_texts = ["print()\n", session.lines, session.tail[:-1], json.dumps(session.header) + "\n", "\ud800\n"]
            changes = [{key: text} for text in bad_texts for key in ("lines", "tail")]
            for change in [*changes, {"offset": 10**6}, {"offset": -1}, {"lines": session.tail + "{}\n"}]:
                assert (await ask(address, good | change))[0] == 400, change
            assert (await ask("recordings/unknown", good))[0] == 404
            assert results(game)[0].read_bytes() == before
            assert (await ask(address, good | {"tail": session.tail}))[0] == 204


@pytest.mark.parametrize("limit", ["MAX_RECORDING_BYTES", "MAX_TOTAL_BYTES"])
def test_uploads_are_limited_in_size_and_number(game, session, monkeypatch, limit):
    monkeypatch.setattr(uploads, "MAX_RECORDINGS", 2)
    monkeypatch.setattr(uploads, limit, 10_000)

    @in_event_loop
    async def _():
        async with serving(game) as ask:
            answers = [await ask("recordings", {"header": json.dumps(session.header)}) for _ in range(3)]
            assert [status for status, _ in answers] == [200, 200, 413]
            address = "recordings/" + json.loads(answers[0][1])["id"]
            for count in (500, server_module.MAX_REQUEST_BYTES // 20):
                lines = '{"frame":0,"event":"shake"}\n' * count
                assert (await ask(address, {"offset": 0, "lines": lines, "tail": ""}))[0] == 413

    assert [path.read_text().count("\n") for path in results(game)] == [1, 1]


def test_the_pages_output_reaches_the_terminal_as_plain_text(game, capsys):
    @in_event_loop
    async def _():
        async with serving(game) as ask:
            lines = [{"stream": "stdout", "text": "é\tscore\x1b[2J"}, {"stream": "stderr", "text": "Error\n  line 3"}]
            assert (await ask("log", {"lines": lines}))[0] == 204
            assert (await ask("log", {"lines": [{"stream": "stdin", "text": ""}]}))[0] == 400

    assert capsys.readouterr() == ("é\tscore?[2J\n", "Error\n  line 3\n")


def test_saving_a_file_gives_a_new_version_even_if_it_is_broken(game, capsys):
    @in_event_loop
    async def _():
        async with serving(game) as ask:
            watching = asyncio.Event()
            task = asyncio.create_task(ask.server.watch(watching.set))
            await watching.wait()
            for source, shown in (("def (", "SyntaxError"), ("fixed = 1", "fixed")):
                _, version = await ask("version")
                game.with_suffix(".tmp").write_text(source)
                game.with_suffix(".tmp").replace(game)
                while (await ask(f"version?after={version}"))[1] == version:
                    pass
                assert shown in (await ask(""))[1]
            task.cancel()

    assert "SyntaxError" in capsys.readouterr().err


def test_https_uses_a_certificate_for_its_address(game, tmp_path):
    certificate = certificate_for("127.0.0.1", tmp_path)
    trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    trusting.load_verify_locations(certificate)

    @in_event_loop
    async def _():
        async with serving(game, tls=server_context(certificate)) as ask:
            assert ask.url.startswith("https://127.0.0.1:") and (await ask("", ssl=trusting))[0] == 200


def test_a_port_in_use_is_an_error_only_if_it_was_chosen(game, monkeypatch):
    @in_event_loop
    async def _():
        async with serving(game) as ask:
            taken = yarl.URL(ask.url).port
            monkeypatch.setattr(server_module, "DEFAULT_PORT", taken)
            async with ask.server.listening("127.0.0.1", None) as url:
                assert yarl.URL(url).port != taken
            with pytest.raises(ExportError, match=f"Port {taken} is in use"):
                async with ask.server.listening("127.0.0.1", taken):
                    pass


def test_a_token_outlives_a_restart_only_while_a_page_was_lately_open(tmp_path):
    file = tmp_path / "tokens" / "game"
    assert Token(file).text != Token(file).text
    first = Token(file)
    first.note_use()
    assert Token(file).text == first.text
    assert Token(file, renew=True).text != first.text
    first.note_use()
    long_ago = file.stat().st_mtime - KEPT_SECONDS
    os.utime(file, (long_ago, long_ago))
    assert Token(file).text != first.text
