"""The runtime that an export ships, under Node.js: the same Pyodide, standard library, wheels and engine archives."""

import io
import json
import os
import shutil
import subprocess
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from filelock import FileLock

from engine.assets.images.loading import decode_as_stored
from engine.assets.images.predecoded import pack_image
from simulator.web.export import runtime
from simulator.web.export.libraries import build_libraries
from simulator.web.export.right_to_left import bidi_files
from simulator.web.export.time_zones import zone_files
from simulator.web.export.wheels import installed_files
from tests.simulator.web.hosted.desktop import answer
from tests.simulator.web.sites import require_runtime

HERE = Path(__file__).parent
ROOT = HERE.parents[3]
ARCHIVES = ("libraries.tar.zst", "pocketsim.tar.zst")
TEST_TOOLS = ("pytest", "hypothesis")
INSTALLED_FONTS = (Path("/usr/share/fonts"), Path("/usr/lib/firefox-esr/fonts"))  # which tests of emoji read


def predecode(data):
    """What an export ships for a picture. The page decodes PVR itself."""
    image = decode_as_stored(data)
    return None if image.container == "pvr" else pack_image(image)


class HostedPython:
    """Works in `folder`, which the scripts see at the same path."""

    def __init__(self, folder):
        require_runtime()
        self._node = shutil.which("node") or pytest.skip("needs Node.js")
        self.folder = folder.resolve()
        fetched = runtime.load_runtime()
        archives = build_libraries(fetched).archives
        files = {name: fetched[name] for name in runtime.PYODIDE} | archives
        files["python_stdlib.zip"] = archives["standard.zip"]
        files["pyodide-lock.json"] = json.dumps(runtime.LOCK_FILE).encode()
        for name in ("unpack", "stuck"):
            files[f"{name}.mjs"] = (ROOT / "simulator" / "web" / "page" / f"{name}.js").read_bytes()
        self._site = self.folder / "site"
        self._site.mkdir()
        for name, data in files.items():
            (self._site / name).write_bytes(data)

    def run(self, script, *, folders=(), archives=ARCHIVES, navigator=None):
        """Runs a script, and returns what it printed."""
        requests, their_requests = os.pipe()
        their_answers, answers = os.pipe()
        job = {
            "site": str(self._site),
            "folders": [str(folder) for folder in (self.folder, *folders)],
            "script": script,
            "environment": {"ARCHIVES": json.dumps(archives)},
            "requests": their_requests,
            "answers": their_answers,
            "navigator": navigator,
        }
        log = self.folder / "output.txt"
        command = [self._node, HERE / "run.mjs", json.dumps(job)]
        theirs = (their_requests, their_answers)
        with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output, pass_fds=theirs) as node:
            for descriptor in theirs:
                os.close(descriptor)
            try:
                _serve(requests, answers)
            except BaseException:
                node.kill()
                raise
        printed = log.read_text("utf-8")
        assert node.returncode == 0, printed[-3000:]
        return printed

    def pytest(self, arguments, left_out=()):
        """Runs pytest on this repository, and returns the name, outcome and details of each test."""
        tools = _test_tools()
        ours = self.folder / "ours"
        if not ours.exists():
            ours.mkdir()
            for name in ("tests", "pytest_pocketsim.py"):
                (ours / name).symlink_to(ROOT / name)
            (zones,) = zone_files({"zoneinfo"}).values()  # as a game that tells the time has them
            with zipfile.ZipFile(io.BytesIO(zones)) as archive:
                archive.extractall(ours)
            for name, source in bidi_files().items():  # and as one that may draw right-to-left text has this
                (ours / "bidi").mkdir(exist_ok=True)
                (ours / "bidi" / Path(name).name).write_bytes(source)
        folders = [ROOT, tools, *filter(Path.is_dir, [ROOT.parent / "shared", *INSTALLED_FONTS])]
        outcomes = self.folder / "outcomes.jsonl"
        outcomes.write_text("")
        script = (
            f"import sys; sys.path += [{str(tools)!r}, {str(ours)!r}]\n"
            "sys.dont_write_bytecode = False\n"
            "from tests.simulator.web.hosted.inside import main\n"
            f"main({str(self.folder)!r}, {list(arguments)!r}, {list(left_out)!r})"
        )
        while True:
            try:
                self.run(script, folders=folders)
                return [outcome for outcome in _read(outcomes) if outcome["outcome"] != "started"]
            except AssertionError as error:  # a test can end Python itself, as by using up JavaScript's stack
                so_far = _read(outcomes)
                if not so_far or so_far[-1]["outcome"] != "started":
                    raise
                fatal = so_far[-1] | {"outcome": "fatal", "details": str(error)[-300:]}
                with outcomes.open("a", encoding="utf-8") as file:
                    print(json.dumps(fatal), file=file)


def _read(outcomes):
    return [json.loads(line) for line in outcomes.read_text("utf-8").splitlines()]


def _test_tools():
    """The folder of the browser's builds of the test tools, which are fetched once for each of the desktop's."""
    requirements = [f"{name}=={metadata.version(name)}" for name in TEST_TOOLS]
    folder = runtime.cache_folder().resolve() / "test-tools" / "-".join(requirements)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "complete").exists():
            for wheel in runtime.download_wheels(requirements).values():
                for name, data in installed_files(wheel).items():
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    (folder / name).write_bytes(data)
            (folder / "complete").touch()
    return folder


def _serve(requests, answers):
    with open(requests, "rb") as incoming, open(answers, "wb") as outgoing:
        while length := incoming.read(4):
            reply = answer(incoming.read(int.from_bytes(length, "little")))
            outgoing.write(len(reply).to_bytes(4, "little") + reply)
            outgoing.flush()
