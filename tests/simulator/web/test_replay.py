"""`replay --browser` and `pytest --pocketsim-browser`, and every drawable in the real page."""

import sys
from contextlib import closing

import numpy as np
import PIL.Image
import pytest

from simulator import Simulator
from simulator.recording.reader import read_recording
from simulator.replay.playback import Playback, recorded_game
from simulator.web.errors import NoBrowserError
from simulator.web.replay import BROWSER_VARIABLE, BrowserReplayer, find_browser
from tests.release.pinned import FILES
from tests.simulator.web.sites import require_runtime
from tests.spies import write, write_sound

GALLERY = FILES / "0.2" / "gallery" / "recordings"
PAGES = sorted(path.stem for path in GALLERY.glob("*.jsonl") if not path.name.startswith("all-"))
TURNED = ("Hexagonal", "Orthogonal")  # these get the renderers' tolerance for quads at odd angles
# The place of the tap chooses what goes wrong in a browser.
GAME = """
    import numpy as np

    from engine import Game, Layer, Sound


    class Play(Layer):
        def on_add(self):
            self.pop = Sound("pop")
            self.score = 0

        def on_click(self, touch):
            self.pop.play()
            if touch.x < 100:
                self.score = np.unique([7, 7])[0]
            elif touch.x < 200:
                self.score = (np.array([50_000]) * 50_000)[0]
            else:
                self.score = np.array([3_000_000_000], int)[0]

        def on_render(self, canvas):
            canvas.text(f"Score {self.score}", 20, 20, color="hsl(120, 100%, 50%)")


    game = Game(Play)
"""


@pytest.fixture(scope="module")
def replayer():
    require_browser()
    with closing(BrowserReplayer()) as replayer:
        yield replayer


def require_browser():
    require_runtime()
    pytest.importorskip("playwright")
    if not find_browser():
        pytest.skip("needs chromium")


@pytest.mark.slow
@pytest.mark.browser
@pytest.mark.parametrize("page", PAGES)
def test_a_page_of_the_gallery_verifies_and_looks_like_the_reference(replayer, page, tmp_path):
    recording = read_recording(GALLERY / f"{page}.jsonl")
    result = replayer.replay(recording, recorded_game(recording), screenshot=tmp_path / "page.png")
    assert result.verified == result.frames == recording.length

    playback = Playback(recording)
    playback.advance()
    reference = Simulator.from_session(playback.session).screenshot()
    difference = np.abs(np.asarray(PIL.Image.open(tmp_path / "page.png")).astype(int) - reference).max(axis=2)
    assert (difference > 3).mean() <= (0.003 if page in TURNED else 1 / 2000)


@pytest.mark.slow
@pytest.mark.browser
def test_pytest_explains_what_fails_only_in_a_browser(pytester):
    require_browser()
    game = write(pytester.path / "game.py", GAME)
    write_sound(pytester.path / "assets" / "pop.wav")
    for name, x in (("alike", 50), ("overflows", 150), ("raises", 250)):
        with Simulator(game) as sim:
            sim.tap(x, 200)
            sim.step(3)
            sim.save_recording(pytester.path / f"{name}.jsonl")

    result = pytester.runpytest_inprocess("--pocketsim-browser", "-p", "no:cacheprovider")
    result.assert_outcomes(passed=1, failed=2)
    result.stdout.fnmatch_lines(
        [
            "*overflows.jsonl passes on this computer, but not in a browser.",
            "*overflows.jsonl diverges at frame *",
            '*"Score 2500000000" became "Score -1794967296"',
            "The game's files are as recorded.",
            "*dtype=np.int64*",
            "*raises.jsonl passes on this computer, but not in a browser.",
            '*File "game.py", line *, in on_click',
            "OverflowError: *",
            "In a browser, verified * frames in 1 recording.",
        ]
    )
    assert "--update" not in result.stdout.str()
    assert len(list(pytester.path.glob("pocketsim-results/*/browser.png"))) == 2


def test_the_browser_is_found_on_the_path_or_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv(BROWSER_VARIABLE, raising=False)
    for name in ("chromium", "mine", "other"):
        (tmp_path / name).touch(0o755)
    assert find_browser() == str(tmp_path / "chromium")
    monkeypatch.setenv(BROWSER_VARIABLE, "mine")
    assert find_browser() == str(tmp_path / "mine")
    assert find_browser(str(tmp_path / "other")) == str(tmp_path / "other")
    with pytest.raises(NoBrowserError, match="no program 'absent'"):
        find_browser("absent")


def test_without_playwright_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright", None)
    with pytest.raises(NoBrowserError, match=r"pocketsim\[browser\]"):
        BrowserReplayer()
