"""`pocketsim export` and `pocketsim serve`."""

import gzip
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
import zipfile

import PIL.Image
import pytest

from simulator.web.export import archives, runtime
from tests.simulator.web.chromium import TIMEOUT_MILLISECONDS, Tab, chromium
from tests.simulator.web.sites import TITLE, facts, require_runtime, write_probe
from tests.spies import write, write_picture


@pytest.fixture
def probe(tmp_path):
    require_runtime()
    return write_probe(tmp_path / "probe")


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("export gems -o .", "did not write"),
        ("export gems -o mine --zip", "mine.zip exists"),
        ("export absent -o site", "There is no game"),
        ("export gems -o site --runtime .", "pyodide.asm.wasm is missing"),
        ("serve gems --host 127.0.0.1", "Add --lan"),
        ("serve gems --lan --host phone", "one of this machine's IP addresses"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(pocketsim, tmp_path, line, complaint):
    write(tmp_path / "mine.zip", "mine")
    code, _, errors = pocketsim(line)
    assert code == 2 and complaint in errors
    assert [path.name for path in tmp_path.iterdir()] == ["mine.zip"]


@pytest.mark.slow
def test_export_writes_a_site_and_a_zip_from_a_copied_runtime(pocketsim, probe, tmp_path):
    write(probe / ".env", "SECRET=1")
    write(probe / "test_probe.py", "import pytest")
    write_picture(probe / "icon.png", color="red")
    shutil.copytree(runtime.runtime_folder(), tmp_path / "offline")
    for _ in range(2):  # the first site lies in the game's folder, and must not be packed
        code, output, _ = pocketsim("export probe -o probe/site --zip --runtime offline")
        assert code == 0
    listed = re.findall(r"^ +[\d.]+ \w+  (.+)$", output, re.MULTILINE)
    assert listed == ["assets/photo.jpg", "assets/pop.wav", "assets/tune.ogg", "game.py", "icon.png", "words.py"]

    site = probe / "site"
    files = {path.relative_to(site).as_posix(): path.read_bytes() for path in site.rglob("*") if path.is_file()}
    assert archives.unpack((probe / "site.zip").read_bytes()) == files and len(files) < 100
    with zipfile.ZipFile(*site.glob("game-*.zip")) as archive:
        assert [name.removeprefix("game/") for name in archive.namelist() if name.startswith("game/")] == listed
    assert sum(len(gzip.compress(data, 6)) for data in files.values()) < 12_000_000
    assert not [name for name, data in files.items() if str(tmp_path).encode() in data]
    licenses = {"pocketsim", "pyodide", "python", "numpy", "uharfbuzz", "pyyaml", "charset_normalizer", "roboto"}
    assert {path.stem for path in (site / "licenses").iterdir() if path.stat().st_size > 1000} >= licenses
    manifest = json.loads(files["manifest.webmanifest"])
    assert manifest["name"] == TITLE
    assert PIL.Image.open(site / manifest["icons"][1]["src"]).getpixel((256, 256)) == (255, 0, 0)


@pytest.mark.slow
def test_export_names_an_import_that_cannot_run(pocketsim, probe, tmp_path):
    write(probe / "words.py", "from maze import GREETING")
    code, _, errors = pocketsim("export probe -o site")
    assert code == 2 and "words.py, line 1: maze" in errors and not (tmp_path / "site").exists()


class Serve:
    """`pocketsim serve probe` in a process of its own, which prints to the file `log`."""

    def __init__(self, log, *options):
        self.log = log
        command = [sys.executable, "-m", "simulator", "serve", "probe", *options]
        with log.open("w") as output:
            self.process = subprocess.Popen(command, stdout=output, stderr=output, preexec_fn=obey_interrupts)

    def __enter__(self):
        return self

    def __exit__(self, *details):
        self.process.kill()
        self.process.wait()

    def printed(self):
        return self.log.read_text("utf-8", errors="replace")

    def wait_for(self, pattern):
        """Searches all of the output, since a page that is open can be answered before the address is printed."""
        deadline = time.monotonic() + TIMEOUT_MILLISECONDS / 1000
        while not (match := re.search(pattern, self.printed())):
            assert self.process.poll() is None and time.monotonic() < deadline, self.printed()
            time.sleep(0.05)
        return match


def obey_interrupts():
    """A background job inherits the signal ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def wait_until_saved(tab, recording):
    deadline = time.monotonic() + TIMEOUT_MILLISECONDS / 1000
    while f'"frame":{tab.call("frame")},' not in recording.read_text():
        assert time.monotonic() < deadline, tab.output
        tab.settle()


@pytest.mark.slow
@pytest.mark.browser
def test_serve_shows_output_saves_the_session_and_reloads(pocketsim, probe, tmp_path, monkeypatch):
    wheel = tmp_path / "maze-1.0-py3-none-any.whl"
    wheel.write_bytes(archives.pack({"maze.py": b"GREETING = 'from a wheel'"}))
    monkeypatch.setenv("PYTHONPATH", str(wheel), prepend=os.pathsep)
    options = ["--lan", "--host", "127.0.0.1", "--port", "0", "--package", wheel]

    with Serve(tmp_path / "serve.log", *options) as server, chromium() as browser:
        url = server.wait_for(r"Serving probe at (https://127\.0\.0\.1:\d+/\S{20,}/)\n")[1]
        assert "█▀▀▀▀▀█" in server.printed() or "█ ▄▄▄▄▄ █" in server.printed()
        with Tab(browser, ignore_https_errors=True) as tab:
            tab.open(url).step(30)
            assert not (tmp_path / "pocketsim-results").exists()
            tab.tap(20, 400)
            server.wait_for("touched at 16,328\n")
            recording = server.wait_for(r"Recording to (\S+)\n")[1]
            tab.step(70)
            wait_until_saved(tab, tmp_path / recording)
            assert "all verified" in pocketsim(f"replay {recording} --headless")[1]

            tab.page.keyboard.press("!")
            with pytest.raises(Exception, match="typed a bang"):
                tab.call("step")
            server.wait_for(r'(?s)File "game.py", line \d+.*ValueError: <b>typed a bang</b>')

            with tab.page.expect_navigation():
                write(probe / "words.py", "GREETING = (")
            assert "SyntaxError" in tab.message()
            with tab.page.expect_navigation():
                write(probe / "words.py", "from maze import GREETING")
            assert facts(tab.call("texts"))["greeting"] == "from a wheel"
        write(probe / "words.py", "GREETING = 'hello'")
        assert "typed a bang" in pocketsim(f"replay {recording} --headless")[2]
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(TIMEOUT_MILLISECONDS / 1000) == 0


@pytest.mark.slow
@pytest.mark.browser
def test_an_open_page_says_that_serve_has_stopped_and_saves_its_session_after_a_restart(pocketsim, probe, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])

    with chromium() as browser, Tab(browser) as tab:
        with Serve(tmp_path / "first.log", "--port", port) as server:
            url = server.wait_for(r"Serving probe at (\S+)\n")[1]
            tab.open(url).tap(20, 400)
            tab.step(70)
            first = server.wait_for(r"Recording to (\S+)\n")[1]
        tab.page.get_by_text("Disconnected from pocketsim serve").wait_for()
        tab.tap(200, 400)
        with Serve(tmp_path / "second.log", "--port", port) as server:
            assert server.wait_for(r"Serving probe at (\S+)\n")[1] == url
            recording = server.wait_for(r"Recording to (\S+)\n")[1]
            wait_until_saved(tab, tmp_path / recording)
    assert recording != first and "all verified" in pocketsim(f"replay {recording} --headless")[1]
