"""The pytest plugin, run on small suites."""

import json
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest

# pytester forgets the modules first imported in a run, and these cannot be imported twice.
import simulator.render.software.rasteriser
import simulator.testing.plugin
import simulator.testing.recording_items
import simulator.tools.trace  # noqa: F401
from simulator import Simulator
from simulator.session.session import Session

GAME = """
from engine import Button, Game, Layer

class Counter(Layer):
    def on_add(self):
        self.count = 0
        self.add = Button("Add", self.more, anchor="top")
        self.crash = Button("Crash", lambda: 1 / 0, anchor="bottom")

    def more(self):
        self.count += 1
        print("counted")

    def on_render(self, canvas):
        canvas.draw(self.add)
        canvas.draw(self.crash)
        canvas.text(f"Count {self.count}", 10, 100)

game = Game(Counter)
"""


@pytest.fixture
def suite(pytester):
    pytester.makepyfile(counter=GAME)
    pytester.makeini("[pytest]")
    return pytester


def run(suite, source, *options):
    suite.makepyfile(test_it=source)
    return suite.runpytest("-p", "no:hypothesispytest", *options)


def left(suite, folder="pocketsim-results"):
    return sorted(path.name for path in (suite.path / folder).glob("*/[!.]*"))


def record(suite, name):
    with Simulator(suite.path / "counter.py") as sim:
        sim.tap("Add")
        sim.step(5)
        return sim.save_recording(suite.path / name)


def test_a_game_is_found_beside_the_test_or_under_the_root_from_any_folder(suite, monkeypatch):
    deep = suite.mkdir("deep")
    (deep / "near.py").write_text(GAME.replace("Count ", "Near "))
    (deep / "counter").mkdir()  # a folder with the game's name that holds no game
    (deep / "test_deep.py").write_text(
        "def test(launch):\n"
        "    assert 'Near 0' in launch('near.py').texts\n"
        "    assert 'Count 0' in launch('counter').texts\n"
    )
    monkeypatch.chdir(suite.mkdir("elsewhere"))
    suite.runpytest(deep).assert_outcomes(passed=1)
    assert not (suite.path / "pocketsim-results").exists()


def test_the_matrices_multiply_only_the_tests_that_launch(suite):
    (suite.path / "tiny.yaml").write_text("extends: iphone\nwidth: 200\n")
    source = """
        import pytest

        def test_size(launch):
            print("size", *launch("counter.py").viewport.size)

        def test_pinned(launch):
            assert launch("counter.py", "iphone", orientation="portrait").viewport.size == (320, 480)

        @pytest.mark.parametrize("pocketsim_device", ["iphone-4"])
        def test_own(launch):
            assert 960 in launch("counter.py").screenshot().shape

        def test_unrelated():
            pass
    """
    options = (
        "--pocketsim-device=ipad,tiny.yaml",
        "--pocketsim-orientation=portrait",
        "--pocketsim-orientation=landscape",
    )
    result = run(suite, source, "-sv", *options)
    result.assert_outcomes(passed=4 + 4 + 2 + 1)
    for size in ("768 1024", "1024 768", "200 480", "480 200"):
        assert f"size {size}" in result.stdout.str()
    assert "test_size[tiny-landscape_right]" in result.stdout.str()


def test_a_matrix_can_be_a_setting_and_an_overriding_fixture_wins(suite):
    suite.makeini("[pytest]\npocketsim_orientation = all\npocketsim_device = ipad, iphone-4")
    source = """
        import pytest

        @pytest.fixture(params=["iphone"])
        def pocketsim_device(request):
            return request.param

        def test(launch):
            assert 320 in launch("counter.py").viewport.size
    """
    run(suite, source).assert_outcomes(passed=4)


def test_a_wrong_device_is_one_usage_error(suite):
    result = run(suite, "def test(launch): pass", "--pocketsim-device=ipod")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*--pocketsim-device: Unknown device 'ipod'*ipod-touch*"])


def test_another_plugin_may_own_the_plain_names(suite):
    suite.makeconftest("""
        import pytest

        def pytest_addoption(parser):
            for name in ("--device", "--orientation", "--output", "--update-screenshots"):
                parser.addoption(name)

        @pytest.fixture
        def device():
            return "cuda"
    """)
    run(suite, "def test(launch, device): assert launch('counter.py').running", "--device=cuda").assert_outcomes(1)


def test_a_failure_leaves_a_recording_that_replays_and_passing_clears_it(suite):
    source = """
        def test_it(launch):
            sim = launch("counter.py")
            sim.tap("Add")
            assert "Count 2" in sim.texts
    """
    result = run(suite, source, "--junitxml=report.xml", "--pocketsim-output=my results")
    result.assert_outcomes(failed=1)
    assert left(suite, "my results") == ["recording.jsonl", "screen.png", "trace.html"]
    result.stdout.fnmatch_lines(["recording: pocketsim replay *", "trace: *open file://*trace.html in a browser"])
    assert result.outlines.count("counted") == 1  # the trace's replay is silent
    recording = Path(shlex.split(next(line for line in result.outlines if "pocketsim replay" in line))[-1])
    assert "Count 1" in Simulator.replay(recording).texts
    assert "pocketsim_trace" in [item.get("name") for item in ElementTree.parse("report.xml").iter("property")]

    run(suite, source).assert_outcomes(failed=1)  # what an earlier run left is not collected
    recording.with_name("notes.txt").write_text("mine")
    passing = source.replace('"Count 2"', '("Count 1")')  # of another length, or its old bytecode may be taken
    run(suite, passing, "--pocketsim-output=my results").assert_outcomes(passed=1)
    assert left(suite, "my results") == ["notes.txt"]


@pytest.mark.parametrize(
    "source",
    [
        "def test(launch):\n sim = launch('counter.py'); sim.tap('Add'); assert sim.top.count == 2",
        "def test(launch):\n sim = launch('counter.py'); sim.tap('Add'); sim.tap('Missing', timeout=0.1)",
        "import simulator\ndef test():\n with simulator.Simulator('counter.py') as sim: sim.tap('Add'); assert False",
    ],
    ids=["an assert", "a missing target", "a closed simulator"],
)
def test_a_failure_describes_the_screen_once(suite, source):
    result = run(suite, source, "--tb=short", "-rN")
    result.stdout.fnmatch_lines(["*At frame *:", "* Counter", "* Button 'Add' at (*", "* texts: 'Count 1'"])
    assert result.stdout.str().count("texts: 'Count 1'") == 1


def test_a_crash_shows_the_frames_of_the_test_and_the_game_alone(suite):
    result = run(suite, "def test(launch): launch('counter.py').tap('Crash')", "--tb=short")
    result.stdout.fnmatch_lines(["test_it.py:1: in test", "counter.py:*: in <lambda>", "E*ZeroDivisionError*"])
    assert "gestures.py" not in result.stdout.str()
    with pytest.raises(ZeroDivisionError):
        Simulator.replay(next(suite.path.glob("pocketsim-results/*/recording.jsonl")))
    assert "gestures.py" in suite.runpytest("--full-trace").stdout.str()


@pytest.mark.parametrize(
    "source",
    [
        "from simulator import Simulator\ndef test():\n sim = Simulator('counter.py'); sim.step(); assert False",
        "from counter import game\ndef test(launch):\n launch(game).tap('Missing', timeout=0.1)",
        "import pytest\n@pytest.fixture\ndef sim(launch):\n launch('counter.py').tap('Crash')\ndef test(sim): pass",
        "def test(launch):\n launch('broken.py')",
        "import unittest, simulator\nclass T(unittest.TestCase):\n def test(self):\n"
        "  sim = simulator.Simulator('counter.py'); self.assertEqual(sim.frame, 7)",
        "import unittest, simulator\nclass T(unittest.TestCase):\n def test(self): self.fail()\n"
        " def setUp(self): self.sim = simulator.Simulator('counter.py')\n def tearDown(self): self.sim.close()",
    ],
    ids=["no fixture", "a Game object", "in a fixture", "at launch", "unittest", "unittest with setUp"],
)
def test_every_way_of_failing_leaves_artifacts(suite, source):
    suite.makepyfile(broken=GAME.replace("self.count = 0", "self.count = 1 // 0"))
    result = run(suite, source, "--tb=no")
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    assert {"recording.jsonl", "trace.html"} <= set(left(suite))
    result.stdout.fnmatch_lines(["recording: *replay*recording.jsonl*"])


def test_a_missing_game_shows_the_frame_of_the_test_alone(suite):
    output = run(suite, "def test(launch): launch('nope.py')", "--tb=short").stdout.str()
    assert "nope.py" in output
    assert "launcher.py" not in output


def test_two_screens_cannot_be_stored_under_one_name(suite):
    source = """
        import pytest

        @pytest.mark.parametrize("taps", [0, 0, 1])
        def test(launch, taps):
            sim = launch("counter.py")
            for _ in range(taps):
                sim.tap("Add")
            sim.assert_screenshot("count")
    """
    for _ in "first", "with the reference there":
        result = run(suite, source, "--pocketsim-update-screenshots")
        result.assert_outcomes(passed=2, failed=1)
        result.stdout.fnmatch_lines(["E*already stands for another screen*a name of its own*"])
    suite.makepyfile(counter=GAME.replace("Count ", "Total "))
    suite.runpytest("--pocketsim-update-screenshots", "-k", "0").assert_outcomes(passed=2)


def test_an_unforeseen_error_keeps_the_frame_of_ours_that_raised_it(suite):
    suite.makepyfile(counter=GAME.replace("1 / 0", "self.storage['missing']"))
    output = run(suite, "def test(launch): launch('counter.py').tap('Crash')", "--tb=short").stdout.str()
    assert "mapping.py" in output
    assert "gestures.py" not in output


def test_a_test_that_sets_game_state_keeps_its_own_failure(suite):
    source = """
        def test(launch):
            sim = launch("counter.py")
            sim.step(3)
            sim.top.count = 41
            sim.tap("Add")
            assert sim.top.count == 43
    """
    result = run(suite, source)
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["E*assert 42 == 43", "From frame 4 a replay differs*"])


def test_a_results_folder_that_cannot_be_written_hides_nothing(suite):
    (suite.path / "pocketsim-results").write_text("a file")
    result = run(suite, "def test(launch): assert launch('counter.py').frame == 7")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["E*assert 0 == 7", "recording: could not be written*"])


def test_an_expected_failure_leaves_nothing(suite):
    source = "import pytest\n@pytest.mark.xfail\ndef test(launch): launch('counter.py').tap('Crash')"
    run(suite, source).assert_outcomes(xfailed=1)
    assert left(suite) == []


def test_recordings_are_collected_and_other_json_lines_are_not(suite):
    text = record(suite, "plain.jsonl").read_text()
    (suite.path / "edited.JSONL").write_text(f"# A note\n\n{text}", encoding="utf-16", newline="\r\n")
    (suite.path / "data.jsonl").write_text(json.dumps({"about": '"format": "pocketsim-recording"'}) + "\n" + text)
    (suite.path / "binary.jsonl").write_bytes(bytes(range(256)))
    (suite.path / "empty.jsonl").touch()
    suite.runpytest().assert_outcomes(passed=2)

    (suite.path / "damaged.jsonl").write_text(text + "oops\n")
    suite.makepyfile(counter=GAME.replace("+= 1", "+= 2"))
    result = suite.runpytest("plain.jsonl", "damaged.jsonl")
    result.assert_outcomes(failed=2)
    result.stdout.fnmatch_lines(
        [
            "*plain.jsonl diverges at frame 3*",
            '  "Count 1" became "Count 2"',
            "*counter.py*--pocketsim-update-recordings*",
            "screen:*red outlines*",
            "trace:*",
            "*damaged.jsonl, line *",
        ]
    )


def test_a_recording_that_verifies_nothing_fails_unless_it_says_so(suite):
    text = record(suite, "good.jsonl").read_text()
    header, *body = text.splitlines(keepends=True)
    events = "".join(line for line in body if '"event"' in line)
    failing = {
        "conflict": (f"<<<<<<< HEAD\n{text}=======\n{text}>>>>>>> theirs\n", "line 1: This is a git conflict"),
        "header": (header, "no frame is verified"),
        "events": (header + events, "no frame is verified"),
        "unknown": (text.replace('"checksum":3', '"checksum":99'), "unknown version 99"),
        "cut": (text[:-30], "last line is cut off"),
        "cut_header": (header[:90], "no whole header"),
        "headless": ("".join(body), "This is not a recording"),
        "garbled": (text[40:], "not valid JSON"),
    }
    for name, (content, _) in failing.items():
        (suite.path / f"{name}.jsonl").write_text(content)
    (suite.path / "input.jsonl").write_text(header + events + '{"frame": 9, "checks": ""}\n')
    result = suite.runpytest()
    result.assert_outcomes(passed=2, failed=len(failing))
    for name, (_, words) in failing.items():
        result.stdout.fnmatch_lines([f"*/{name}.jsonl*{words}*"])


@pytest.mark.parametrize("line", ["self.count = 0", "self.count += 1", "canvas.draw(self.add)"])
def test_the_recording_of_a_crash_passes_once_it_is_fixed(suite, line):
    suite.makepyfile(counter=GAME.replace(line, "1 / 0"))
    session = Session(suite.path / "counter.py")
    with pytest.raises(ZeroDivisionError):
        Simulator.from_session(session.launch()).tap("Add")
    session.save_recording(suite.path / "crash.jsonl")
    suite.makepyfile(counter=GAME)
    suite.runpytest("-W", "error::engine.PocketsimWarning").assert_outcomes(passed=1)


def test_recordings_can_be_updated_but_input_only_ones_stay(suite):
    path = record(suite, "played.jsonl")
    input_only = path.read_text().splitlines()[0] + '\n{"frame": 9, "checks": ""}\n'
    (suite.path / "input.jsonl").write_text(input_only)
    suite.makepyfile(counter=GAME.replace("+= 1", "+= 2"))
    result = suite.runpytest("--pocketsim-update-recordings")
    result.assert_outcomes(passed=2)
    result.stdout.fnmatch_lines(["Updated *played.jsonl, accepting a change from frame 3:"])
    assert (suite.path / "input.jsonl").read_text() == input_only
    suite.runpytest().assert_outcomes(passed=2)


def test_an_endless_loop_fails_with_its_line_and_a_recording_that_fails_too(suite):
    suite.makepyfile(counter=GAME.replace("self.count += 1", "while True: pass"))
    options = "-o", "pocketsim_frame_timeout=0.5"
    result = run(suite, "def test(launch): launch('counter.py').tap('Add')", *options)
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines([">*while True: pass", "E*The game is stuck*"])
    assert left(suite) == ["recording.jsonl", "screen.png"]
    result = suite.runpytest(next(suite.path.glob("pocketsim-results/*/recording.jsonl")), *options)
    result.stdout.fnmatch_lines(["*The game is stuck*", "*while True: pass"])


@pytest.mark.slow
def test_pytest_timeout_ends_an_endless_loop_without_playing_it_again(suite):
    suite.makepyfile(counter=GAME.replace("self.count += 1", "while True: pass"))
    suite.makepyfile(test_it="import simulator.driver.simulator\ndef test(launch): launch('counter.py').tap('Add')")
    result = suite.runpytest_subprocess("--timeout=5", "-o", "pocketsim_frame_timeout=0", timeout=120)
    result.assert_outcomes(failed=1)
    assert "recording.jsonl" in left(suite) and "trace.html" not in left(suite)


def test_classic_is_the_first_six_devices(suite):
    run(suite, "def test(launch): pass", "--pocketsim-device=classic,ipad").assert_outcomes(passed=6)


def test_it_all_works_under_xdist(suite):
    record(suite, "played.jsonl")
    source = """
        def test_screen(launch):
            launch("counter.py").assert_screenshot("start")

        def test_fails(launch):
            launch("counter.py").tap("Crash")
    """
    suite.makepyfile(test_it=source)
    options = "-n2", "--pocketsim-orientation=portrait,landscape", "--pocketsim-update-screenshots"
    result = suite.runpytest_subprocess(*options)
    result.assert_outcomes(passed=3, failed=2)
    assert left(suite).count("trace.html") == result.stdout.str().count("pocketsim replay") == 2
    assert len(list(suite.path.glob("screenshots/test_it/start-iphone-*.png"))) == 2


def test_an_unrelated_run_imports_nothing_of_ours(pytester):
    (pytester.path / "data.jsonl").write_text('{"a": 1}\n')
    source = """
        import sys
        import pytest

        @pytest.fixture
        def launch():
            return "a rocket"

        def test_fails(launch):
            assert not launch

        def test_imports():
            assert "pytest_pocketsim" in sys.modules
            assert not {"numba", "numpy", "pyglet", "PIL", "simulator", "engine"} & set(sys.modules)
    """
    pytester.makepyfile(source)
    pytester.runpytest_subprocess().assert_outcomes(passed=1, failed=1)
    assert not (pytester.path / "pocketsim-results").exists()


def test_a_run_says_what_its_recordings_covered_and_one_with_a_gap_fails(suite):
    with Simulator(suite.path / "counter.py") as sim:
        sim.step(150)
        header, first, _, last = sim.save_recording(suite.path / "whole.jsonl").read_text().splitlines(keepends=True)
    (suite.path / "gap.jsonl").write_text(header + first + last)
    (suite.path / "input.jsonl").write_text(header + '{"frame": 9, "checks": ""}')
    result = suite.runpytest()
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(
        ["*no checksums for 60 frames*frame 61*", "input.jsonl*input only*", "Verified 150 frames in 2 recordings."]
    )


@pytest.mark.parametrize("folder", ["pocketsim-results", "src/pocketsim-results/old"])
def test_saved_sessions_are_collected_only_when_they_are_named(suite, folder):
    (suite.path / folder).mkdir(parents=True)
    record(suite, f"{folder}/session.jsonl")
    record(suite, "kept.jsonl")
    for arguments in [(), (folder,), (f"{folder}/session.jsonl",)]:
        suite.runpytest(*arguments).assert_outcomes(passed=1)
