"""What one use of each newer feature costs in a frame: in a test, with pixels, in the window and in a browser."""

from __future__ import annotations

import shutil
import statistics
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.display import display
from benchmarks.features_game import COUNTS, FEATURES, FRAMES, TURNS
from benchmarks.harness import Table, check, cpu_time
from benchmarks.report import figure
from benchmarks.results import ROOT
from benchmarks.web import NOT_DRAWING
from simulator import Simulator
from simulator.render.software.rasteriser import expect_many_frames
from tests.simulator.web.chromium import Tab, chromium
from tests.simulator.web.sites import export
from tests.simulator.web.static_server import static_server

LOADING = 6  # frames of each turn that are not timed
TIMED = FRAMES - LOADING


def run() -> Iterator[Table]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        game = write_game(folder)
        recording = folder / "features.jsonl"
        expect_many_frames()
        columns = {
            "A test": on_the_desktop(game, lambda sim: None, recording),
            "With a screenshot": on_the_desktop(game, Simulator.screenshot),
            "The window": in_the_window(game),
            "A browser": in_a_browser(game, recording, folder),
        }
    lines = [["One use", *columns]]
    for feature in FEATURES:
        cells = []
        for seconds in columns.values():
            for_one = [seconds[TURNS.index((feature, count))] / count for count in COUNTS]
            cells.append("; ".join(figure(round(time * 1e6)) for time in for_one))
        lines.append([feature.__doc__ or "", *cells])
    yield Table("features", lines)


def write_game(folder: Path) -> Path:
    game = folder / "features"
    assets = game / "assets"
    assets.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("features_game.py"), game / "game.py")
    for pattern in ("meadow.tmx", "tiles*", "clouds*", "beetle*", "carrot*"):
        for path in (ROOT / "games" / "hopper" / "assets").glob(pattern):
            shutil.copy(path, assets)
    return game


def on_the_desktop(game: Path, show: Callable[[Simulator], object], recording: Path | None = None) -> list[float]:
    """Each turn's mean CPU time for a frame, with its checksum."""
    times = []
    with Simulator(game) as sim:
        sim.route("https://scores.example/*", json=[1, 2, 3])

        def play(frames: int) -> None:
            for _ in range(frames):
                sim.step()
                show(sim)
            sim.session.recorder.flush()

        for feature, count in TURNS:
            play(LOADING)
            start = cpu_time()
            play(TIMED)
            times.append((cpu_time() - start) / TIMED)
            check((sim.layer_names[-1], sim.top.count) == (feature.__name__, count), "each feature had its turn")
        if recording:
            sim.save_recording(recording)
    return times


def in_the_window(game: Path) -> list[float]:
    """With the window's renderer. As in the browser, the driver is told to draw nothing."""
    with display():
        # pyglet must not be imported before there is a display.
        from benchmarks.peer_gl import not_drawing, open_window
        from simulator.render.gpu.gl import GLRenderer

        window = open_window()
        renderer = GLRenderer()
        with not_drawing():
            times = on_the_desktop(game, lambda sim: renderer.draw(sim.session.current_frame()))
        window.close()
    return times


def in_a_browser(game: Path, recording: Path, folder: Path) -> list[float]:
    """Each turn's median time for a frame, by the page's clock."""
    export(game, folder / "site")
    with static_server(folder) as host, chromium() as browser, Tab(browser, script=NOT_DRAWING) as tab:
        tab.open(f"{host.url}site/")
        result = tab.call("replay", recording.read_text(encoding="utf-8"), {"draw": True})
    check(result["verified"] == len(TURNS) * FRAMES, "the browser played the same frames")
    starts = range(LOADING, len(TURNS) * FRAMES, FRAMES)
    return [statistics.median(result["milliseconds"][start : start + TIMED]) / 1000 for start in starts]
