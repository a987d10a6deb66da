"""`replay --browser` and `pytest --pocketsim-browser`, and every drawable in the real page."""

import itertools
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import PIL.Image
import pytest

from engine.frame.passes import QUAD
from simulator import Simulator
from simulator.recording.reader import read_recording
from simulator.render.software.rasteriser import rasterise
from simulator.replay.playback import Playback, recorded_game
from simulator.web.errors import NoBrowserError
from simulator.web.replay import BROWSER_VARIABLE, BrowserReplayer, find_browser
from tests.release.pinned import FILES
from tests.simulator.web.sites import require_runtime
from tests.spies import write, write_picture, write_sound
from tests.systems import IS_WINDOWS

GALLERY = FILES / "0.2" / "gallery" / "recordings"
PAGES = sorted(path.stem for path in GALLERY.glob("*.jsonl") if not path.name.startswith("all-"))
# WebGL may round a corner to a sixteenth of a pixel, as Chromium's software driver does. A slanted edge that passes
# that near to a pixel's centre can then fall on its other side, and a turned minimap has a thousand such edges.
SNAPPING = list(itertools.product((0, -1 / 32, 1 / 32), repeat=2))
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
# What the gallery, which is pinned, does not draw.
DRAWABLES = """
    from engine import Draggable, Game, Gradient, Layer, Sprite, render_image


    class Play(Layer):
        def on_add(self):
            self.badge = render_image((40, 40), lambda canvas: canvas.circle((20, 20), 20, Gradient("gold", "red", 45)))

        def on_render(self, canvas):
            canvas.clear(Gradient("navy", "sienna"))
            canvas.rect((10, 10, 140, 50), Gradient("white", "teal", 30), radius=12)
            canvas.arc((200, 40), 30, 20, 250, "orange")
            canvas.arc((270, 40), 30, -90, 120, "lime", outline=6)
            canvas.polygon([(10, 80), (140, 95), (60, 150)], "pink", smooth=True)
            canvas.polyline([(160, 80), (220, 150), (300, 90)], "cyan", 5, smooth=True)
            with canvas.composite(alpha=0.7, mask=lambda canvas: canvas.circle((80, 210), 45)):
                canvas.rect((20, 170, 120, 80), "white")
                with canvas.composite(blend="multiply", mask=Sprite(self.badge, 80, 210), invert=True):
                    canvas.rect((50, 180, 80, 60), "teal")
            canvas.text("Outlined", 160, 180, size=30, outline=2, outline_color="black", shadow=(2, 3))
            canvas.text("[b]Bold[/b] [img=ship] [color=gold][size=28]120[/size][/color]", 20, 280, markup=True)
            canvas.draw(Sprite("starter/coin_0", 280, 440))
            canvas.draw(Draggable("Ship", "ship", lambda point: False, rect=(20, 380, 64, 64)))


    game = Game(Play, size=(320, 480))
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


def share_drawn_wrong(replayer, path, folder):
    """Verifies a recording in the page, and compares its last frame with the reference."""
    recording = read_recording(path)
    result = replayer.replay(recording, recorded_game(recording), screenshot=folder / "page.png")
    assert result.verified == result.frames == recording.length

    playback = Playback(recording)
    playback.advance()
    frame = playback.session.current_frame()
    drawn = np.asarray(PIL.Image.open(folder / "page.png")).astype(int)
    is_wrong = np.abs(drawn - rasterise(frame)).max(axis=2) > 3
    assert is_wrong.mean() <= 0.003
    for x, y in SNAPPING[1:] if is_wrong.mean() > 1 / 2000 else ():
        is_wrong &= np.abs(drawn - rasterise(with_slanted_edges_moved(frame, x, y))).max(axis=2) > 3
    return is_wrong.mean()


def with_slanted_edges_moved(frame, x, y):
    """By so many pixels. A batch that has only upright quads stays where it is."""
    *earlier, screen = frame.passes
    batches = []
    for batch in screen.batches:
        a, b, c, d, left, top = batch.matrix
        if b or c or batch.primitives.dtype != QUAD or batch.primitives["rotation"].any():
            batch = batch._replace(matrix=(a, b, c, d, left + x / screen.scale, top + y / screen.scale))
        batches.append(batch)
    return SimpleNamespace(passes=[*earlier, replace(screen, batches=batches)])


@pytest.mark.slow
@pytest.mark.browser
@pytest.mark.parametrize("page", PAGES)
def test_a_page_of_the_gallery_verifies_and_looks_like_the_reference(replayer, page, tmp_path):
    assert share_drawn_wrong(replayer, GALLERY / f"{page}.jsonl", tmp_path) <= 1 / 2000


@pytest.mark.slow
@pytest.mark.browser
def test_composites_gradients_arcs_styled_text_and_a_draggable_look_like_the_reference(replayer, tmp_path):
    game = write(tmp_path / "game" / "game.py", DRAWABLES)
    write_picture(game.parent / "assets" / "ship.png", color="red")
    with Simulator(game) as sim:
        sim.drag("Ship", (240, 340))
        sim.step(2)  # while it springs back
        sim.save_recording(tmp_path / "drawables.jsonl")
    assert share_drawn_wrong(replayer, tmp_path / "drawables.jsonl", tmp_path) <= 1 / 2000


@pytest.mark.slow
@pytest.mark.browser
def test_a_replay_reports_its_progress_in_each_second_of_play(replayer, tmp_path):
    game = write(tmp_path / "game" / "game.py", GAME)
    write_sound(game.parent / "assets" / "pop.wav")
    with Simulator(game) as sim:
        sim.step(200)
        sim.save_recording(tmp_path / "run.jsonl")
    recording = read_recording(tmp_path / "run.jsonl")
    reports = []
    replayer.replay(recording, recorded_game(recording), progress=lambda *report: reports.append(report[:2]))
    assert reports == [(0, 200), (60, 200), (120, 200), (180, 200)]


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
    pictures = sorted(pytester.path.glob("pocketsim-results/*/browser.png"))
    assert len(pictures) == 2
    for picture in pictures:
        assert np.asarray(PIL.Image.open(picture))[20:45, 40:80, 1].max() == 255, "the frame is drawn whole"


def test_the_browser_is_found_on_the_path_or_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv(BROWSER_VARIABLE, raising=False)
    programs = {name: tmp_path / (f"{name}.exe" if IS_WINDOWS else name) for name in ("chromium", "mine", "other")}
    for program in programs.values():
        program.touch(0o755)
    assert Path(find_browser()) == programs["chromium"]
    monkeypatch.setenv(BROWSER_VARIABLE, "mine")
    assert Path(find_browser()) == programs["mine"]
    assert Path(find_browser(str(programs["other"]))) == programs["other"]
    with pytest.raises(NoBrowserError, match="no program 'absent'"):
        find_browser("absent")


def test_without_playwright_the_way_to_install_it_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright", None)
    with pytest.raises(NoBrowserError, match="pip install playwright"):
        BrowserReplayer()
