"""Runs pytest in the browser's runtime. The engine and the libraries are the site's; only the test tools are added."""

import builtins
import json
import os
import site
import sys
from pathlib import Path

import pytest
from hypothesis import Phase, settings

from tests.simulator.web.hosted.desktop import borrow_module, call, on_desktop

ROOT = Path(__file__).resolve().parents[4]
PACKAGES = Path(site.getsitepackages()[0])
BORROWED = """
    PIL PIL.Image PIL.ImageColor PIL.ImageDraw PIL.ImageFont PIL.PngImagePlugin PIL.features
    texture2ddecoder soundfile pathspec
    fontTools fontTools.fontBuilder fontTools.pens fontTools.pens.ttGlyphPen fontTools.ttLib fontTools.ttLib.tables
    fontTools.ttLib.tables.DefaultTable fontTools.ttLib.tables.TupleVariation
""".split()  # noqa: SIM905
EXAMPLES = 8  # of each property test; the desktop tries more


def add_the_desktops_tools():
    """What a site lacks: parts of `simulator`, such as the renderer that screenshots use, and the starter art."""
    for source in (ROOT / "simulator").rglob("*.*"):
        target = PACKAGES / source.relative_to(ROOT)
        is_shipped = target.exists() or target.with_suffix(".pyc").exists()
        if source.is_file() and source.suffix != ".pyc" and not is_shipped:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(source.read_bytes())
    (PACKAGES / "simulator" / "games").symlink_to(ROOT / "games")
    (PACKAGES / "engine" / "assets" / "starter").symlink_to(ROOT / "engine" / "assets" / "starter")


def lend_libraries_to_tests_alone():
    for name in BORROWED:
        borrow_module(name)
    original = builtins.__import__

    def guarded(name, globals=None, locals=None, fromlist=(), level=0):
        if name in BORROWED and (globals or {}).get("__name__", "").startswith("engine."):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return original(name, globals, locals, fromlist, level)

    builtins.__import__ = guarded


def decode_pictures_as_an_export_does():
    from engine.assets.images import loading, predecoded

    decode_here = loading.decode_as_stored

    def decode(data):
        packed = on_desktop(call, "tests.simulator.web.hosted.node", "predecode", data)
        return predecoded.unpack_image(packed) if packed else decode_here(data)

    loading.decode_as_stored = decode


class Outcomes:
    """Writes a line for each test, and leaves out those that cannot run here."""

    def __init__(self, path, left_out):
        self._path = path
        self._left_out = left_out

    def pytest_ignore_collect(self, collection_path):
        return (
            collection_path.is_relative_to(ROOT) and str(collection_path.relative_to(ROOT)) in self._left_out
        ) or None

    @pytest.hookimpl(trylast=True)
    def pytest_configure(self):
        phases = [Phase.explicit, Phase.generate]  # shrinking would take minutes
        settings.register_profile("hosted", settings.get_profile("seeded"), max_examples=EXAMPLES, phases=phases)
        settings.load_profile("hosted")

    def pytest_collection_modifyitems(self, items):
        with open(self._path, encoding="utf-8") as file:
            tried = {json.loads(line)["name"] for line in file}
        kept = []
        for item in items:
            if item.nodeid in tried:  # before Python was started again
                continue
            names = {item.nodeid, item.nodeid.partition("[")[0]} & set(self._left_out)
            for name in names:
                self._write(name, "left out")
            if not names:
                kept.append(item)
        items[:] = kept

    def pytest_runtest_logstart(self, nodeid):
        self._write(nodeid, "started")

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            outcome = "passed" if hasattr(report, "wasxfail") else report.outcome
            self._write(report.nodeid, outcome, report.longreprtext[-1500:] + report.capstdout[-1500:], report.duration)

    def pytest_collectreport(self, report):
        if not report.passed:
            self._write(report.nodeid, report.outcome, report.longreprtext[-1500:])

    def _write(self, name, outcome, details="", seconds=0):
        with open(self._path, "a", encoding="utf-8") as file:
            print(json.dumps({"name": name, "outcome": outcome, "details": details, "seconds": seconds}), file=file)


def main(folder, arguments, left_out):
    import engine
    import simulator

    assert sys.platform == "emscripten"
    assert all(Path(package.__file__).is_relative_to(PACKAGES) for package in (engine, simulator))
    add_the_desktops_tools()
    lend_libraries_to_tests_alone()
    decode_pictures_as_an_export_does()
    os.chdir(ROOT)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    os.environ["PYTEST_PLUGINS"] = "pytest_pocketsim"
    without = " ".join(f"-p no:{name}" for name in ("cacheprovider", "faulthandler", "unraisableexception"))
    os.environ["PYTEST_ADDOPTS"] = f"{without} --capture=sys --assert=plain --tb=native"
    options = ["-o", "pythonpath=", "-q", "--no-summary", "--continue-on-collection-errors"]
    pytest.main([*options, f"--basetemp={folder}/t", *arguments], [Outcomes(f"{folder}/outcomes.jsonl", left_out)])
