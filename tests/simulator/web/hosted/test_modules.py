"""The standard library and numpy as a site has them: what `export` accepts must import and work."""

import json
import pkgutil
import sys
from importlib.util import find_spec

import pytest

from simulator.web.errors import ExportError
from simulator.web.export.sources import Sources
from tests.simulator.web.hosted.node import HostedPython

pytestmark = pytest.mark.slow

HAS_SIDE_EFFECTS = {"antigravity", "this"}  # when it is imported
IMPORT_EACH = """
import importlib, json, warnings
warnings.simplefilter("ignore")
failures = {}
for name in NAMES:
    try:
        importlib.import_module(name)
    except BaseException as error:
        failures[name] = repr(error)
print(json.dumps(failures))
"""
# Each must give the same value here and there. They cover the modules that rest on C, the system or data files.
EXPRESSIONS = [
    "numpy.unique([3, 1, 3]).tolist()",
    "numpy.ma.masked_less([1, 2, 3], 2).sum().item()",
    "numpy.matlib.eye(1).tolist()",  # it has `from numpy import *`
    "numpy.median([1, 2, 7]).item()",
    "numpy.linalg.solve([[2, 0], [0, 4]], [2, 2]).tolist()",
    "numpy.fft.fft([1, 0, 0, 0]).real.tolist()",
    "numpy.polynomial.Polynomial([1, 2])(3).item()",
    "numpy.random.default_rng(1).integers(100, size=3).tolist()",
    "numpy.strings.upper(['a']).tolist()",
    "numpy.testing.assert_allclose([1], [1])",
    "numpy.rec.fromarrays([[1]], names='a').a.tolist()",
    "numpy.lib.stride_tricks.sliding_window_view([1, 2, 3], 2).tolist()",
    "bool(numpy.sum.__doc__ and json.dumps.__doc__)",
    "bz2.decompress(bz2.compress(b'a'))",
    "lzma.decompress(lzma.compress(b'a'))",
    "gzip.decompress(gzip.compress(b'a'))",
    "sqlite3.connect(':memory:').execute('select 1 + 1').fetchall()",
    "[hashlib.new(name, b'a').hexdigest() for name in ('md5', 'sha1', 'sha256', 'sha512', 'sha3_256', 'blake2b')]",
    "hmac.digest(b'key', b'a', 'sha256')",
    "str(decimal.Decimal(1) / 7)",
    "str(fractions.Fraction('0.75'))",
    "statistics.median([1, 2, 7])",
    "unicodedata.name('é')",
    "'あ'.encode('shift_jis') + 'é'.encode('cp1252') + 'é.example'.encode('idna')",
    "uuid.uuid4().version + len(secrets.token_bytes(4))",
    "xml.etree.ElementTree.fromstring('<a b=\"c\"/>').attrib",
    "xml.dom.minidom.parseString('<a/>').documentElement.tagName",
    "ctypes.c_uint8(257).value",
    "list(csv.reader(['a,\"b,c\"']))",
    "datetime.datetime.strptime('2020-02-29', '%Y-%m-%d').weekday()",
    "pickle.loads(pickle.dumps({1: 2}))",
    "plistlib.loads(plistlib.dumps([1]))",
    "queue.Queue().empty()",
    "random.Random(1).sample(range(100), 3)",
    "tempfile.TemporaryFile().write(b'abc')",
    "gettext.gettext('a') + html.escape('<') + urllib.parse.quote('é')",
]
EVALUATE_EACH = """
import importlib, json, re
values = {}
for expression in EXPRESSIONS:
    modules = {}
    for dotted in re.findall(r"\\b[a-z]\\w*(?:\\.\\w+)+", expression):
        parts = dotted.split(".")
        for length in range(1, len(parts)):
            try:
                modules[parts[0]] = __import__(".".join(parts[:length]))
            except ImportError:
                break
    try:
        values[expression] = repr(eval(expression, modules))
    except Exception as error:
        values[expression] = f"raised {error!r}"
print(json.dumps(values))
"""
IN_THE_RUNTIME = """
import js, json, pyodide_js, signal, time
from simulator.web.host.json_guard import MAX_NESTING, guard_json

signals = []
signal.signal(signal.SIGALRM, lambda *_: signals.append(1))
js.signalRegularly(int(signal.SIGALRM))
runtime = pyodide_js._module
counts = set()
end = time.monotonic() + 0.5
while time.monotonic() < end:
    counts.add(runtime.HEAP32[getattr(runtime, "__Py_emscripten_signal_clock") >> 2])
print(len(signals) > 1 and max(counts) > 100)  # Python's own count starts at 50
pyodide_js.setInterruptBuffer()

guard_json()
deepest = "[" * MAX_NESTING + "]" * MAX_NESTING
print(json.dumps(json.loads(deepest)) == deepest)
try:
    json.loads(b"[" * 100_000)
except RecursionError as error:
    print(type(error).__name__)
"""
# One that is not would be compiled by the page, as the game starts or in the middle of play.
FIND_SOURCE_MODULES = '''
import engine, json, os, sys, simulator.web.host.game, simulator.session.stand_ins
for name in engine.__all__:
    getattr(engine, name)
os.makedirs("/game")
with open("/game/game.py", "w") as file:
    file.write("""
import datetime, random, time
from engine import *
class Play(Layer):
    stroke_templates = ["circle"]
    def on_stroke(self, stroke): pass
    def on_render(self, canvas):
        self.storage["roll"] = random.random()
        canvas.text(f"é ✓ wrapped words {time.time()}", rect=(0, 0, 60, 90))
        canvas.polyline([(0, 0), (50, 90), (90, 0), (0, 60)], "red", 5)
game = Game(Play)
""")
from simulator.session.session import Session
session = Session("/game/game.py").launch()
session.step(61)
session.recorder.snapshot()
libraries = [module for name, module in sys.modules.items() if not name.startswith("pocketsim_game")]
origins = {str(getattr(getattr(module, "__spec__", None), "origin", "")) for module in libraries}
assert not os.path.exists(f"{sys.path[1]}/argparse.py"), "the rare modules were unpacked"
print(json.dumps(sorted(origin for origin in origins if origin.endswith(".py"))))
'''
# The iOS path must also be able to run a game's libraries.
COUNT_WASM_GC = "import js, numpy; assert numpy.unique([1, 1]).size == 1; print(js.smallModules)"
IPHONE = {"userAgent": "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) Version/18.5", "platform": "iPhone"}
IPAD = {"userAgent": "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)", "platform": "MacIntel", "maxTouchPoints": 5}
ANDROID = {"userAgent": "Mozilla/5.0 (Linux; Android 14)", "platform": "Linux armv81", "maxTouchPoints": 5}


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    return HostedPython(tmp_path_factory.mktemp("hosted"))


def public_modules(name, folders):
    yield name
    for module in pkgutil.iter_modules(folders):
        if not module.name.startswith("_") and module.name not in ("test", "tests", "conftest"):
            inside = [f"{module.module_finder.path}/{module.name}"] if module.ispkg else []
            yield from public_modules(f"{name}.{module.name}", inside)


def is_accepted(name, folder):
    script = folder / "game.py"
    script.write_text(f"import {name}")
    try:
        Sources(script).check_imports({"numpy"})
    except ExportError:
        return False
    return True


def test_every_module_that_export_accepts_imports(hosted, tmp_path):
    names = []
    for top in sorted({*sys.stdlib_module_names, "numpy"} - HAS_SIDE_EFFECTS):
        if not top.startswith("_"):
            spec = find_spec(top)
            names += public_modules(top, list(spec.submodule_search_locations or []) if spec else [])
    accepted = [name for name in names if is_accepted(name, tmp_path)]
    assert {"numpy.ma", "xml.dom.minidom", "sqlite3"} <= set(accepted)
    printed = hosted.run(f"NAMES = {accepted!r}\n{IMPORT_EACH}")
    failures = json.loads(printed.splitlines()[-1])
    assert not failures, "\n".join(f"{name}: {error}" for name, error in failures.items())


def test_the_modules_give_the_desktops_results(hosted, capsys):
    script = f"EXPRESSIONS = {EXPRESSIONS!r}\n{EVALUATE_EACH}"
    there = json.loads(hosted.run(script).splitlines()[-1])
    capsys.readouterr()
    exec(script, {})
    here = json.loads(capsys.readouterr().out)
    assert not [value for value in here.values() if value.startswith("raised")]
    assert there == here


@pytest.mark.parametrize(("navigator", "count"), [(IPHONE, 0), (IPAD, 0), (ANDROID, 2)])
def test_ios_is_kept_off_wasm_gc_which_crashes_safari_18(hosted, navigator, count):
    assert int(hosted.run(COUNT_WASM_GC, navigator=navigator).splitlines()[-1]) == count


def test_what_only_the_runtime_can_show(hosted):
    """One start of it checks a private name of Pyodide's that page/stuck.js uses, and the guard on JSON."""
    assert hosted.run(IN_THE_RUNTIME).split() == ["True", "True", "RecursionError"]


def test_a_games_package_is_not_replaced_when_the_rare_modules_are_unpacked(hosted):
    script = """
import pathlib, site
theirs = pathlib.Path(site.getsitepackages()[0], "charset_normalizer", "__init__.py")
theirs.parent.mkdir()
theirs.write_text("print('theirs')")
import argparse, charset_normalizer
"""
    assert hosted.run(script).split() == ["theirs"]


def test_the_standard_modules_that_the_engine_imports_are_compiled(hosted):
    printed = hosted.run(FIND_SOURCE_MODULES)
    assert json.loads(printed.splitlines()[-1]) == []
