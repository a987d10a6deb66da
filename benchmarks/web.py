"""An exported game in headless Chromium: its download, its start, and the cost of its frames.

The frames are those of each bundled play-through. As in `submit`, every GL call and upload is made, but the driver is
told to draw nothing, in the browser and on the desktop alike. `live_play` has a player's frames on a slower CPU.
"""

from __future__ import annotations

import gzip
import json
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.display import display
from benchmarks.harness import Row, Table, check, cpu_time
from simulator.replay.playback import Playback
from simulator.web.export import runtime
from tests.simulator.web.chromium import NOT_DRAWING, Tab, chromium
from tests.simulator.web.sites import export
from tests.simulator.web.static_server import static_server

PLAYTHROUGHS = sorted((Path(__file__).parent.parent / "tests" / "games").glob("*/playthrough.jsonl"))
FRAMES = 1200
ROUNDS = 2
BARE_PAGE = """<script type="module">
import { loadPyodide } from "./pyodide.mjs";
window.pocketsim = { ready: (async () => {
  const wheel = fetch("numpy.whl").then((response) => response.arrayBuffer());
  const pyodide = await loadPyodide({ packageBaseUrl: location.href });
  pyodide.unpackArchive(await wheel, "wheel");
  pyodide.runPython("import numpy");
})() };
</script>"""
STAMP_THE_START = """
    console.timeStamp("started");
    addEventListener("DOMContentLoaded", async () => {
        await window.pocketsim.ready;
        console.timeStamp("ready");
        window.readyAt = performance.now();
        pocketsim.pause?.();
    });
"""
WATCHDOG_SWITCH = """
    const original = signalRegularly;
    signalRegularly = (pyodide, signal) => {
        window.setWatched = (isOn) => (isOn ? original(pyodide, signal) : pyodide.setInterruptBuffer());
    };
"""


def write_bare_site(folder: Path) -> None:
    files = runtime.load_runtime()
    folder.mkdir()
    for name in runtime.PYODIDE:
        (folder / name).write_bytes(files[name])
    (folder / "numpy.whl").write_bytes(next(data for name, data in files.items() if name.startswith("numpy")))
    (folder / "pyodide-lock.json").write_text(json.dumps(runtime.LOCK_FILE))
    (folder / "index.html").write_text(BARE_PAGE)


def thread_time(tab: Tab) -> float:
    """The CPU seconds of the page's main thread, which other programs disturb less than the wall clock."""
    return next(item["value"] for item in tab.send("Performance.getMetrics")["metrics"] if item["name"] == "ThreadTime")


def start_up(browser: Any, url: str) -> tuple[float, float]:
    """Seconds on the clock and of the main thread, from a first visit until the game has drawn its first frame."""
    with Tab(browser, script=NOT_DRAWING + STAMP_THE_START) as tab:
        browser.start_tracing(page=tab.page, categories=["devtools.timeline"])
        tab.page.goto(url)
        milliseconds = tab.page.wait_for_function("window.readyAt", polling=250).json_value()  # this can time out
        events = json.loads(browser.stop_tracing())["traceEvents"]
    *_, started, ready = sorted((event["ts"], event["tts"]) for event in events if event["name"] == "TimeStamp")
    return milliseconds / 1000, (ready[1] - started[1]) / 1e6


def desktop_step(recording: Path) -> float:
    from benchmarks.peer_gl import not_drawing, open_window
    from simulator.render.gpu.gl import GLRenderer

    window = open_window()
    renderer = GLRenderer()
    playback = Playback(recording)
    playback.advance(0)
    with not_drawing():
        start = cpu_time()
        for _ in range(min(FRAMES, playback.length)):
            playback.advance(1)
            renderer.draw(playback.session.current_frame())
        seconds = cpu_time() - start
    window.close()
    return seconds / playback.frame


def browser_frames(tab: Tab, recording: Path) -> tuple[float, list[float]]:
    """The main thread's mean seconds a frame, and each frame's milliseconds on the clock."""
    text = recording.read_text(encoding="utf-8")
    start = thread_time(tab)
    tab.call("replay", text, {"frames": 0})  # reading the recording and launching are no part of a step
    launched = thread_time(tab)
    result = tab.call("replay", text, {"draw": True, "frames": FRAMES})
    seconds = thread_time(tab) - launched - (launched - start)
    check(result["verified"] > result["frames"] - 60, "the browser played the recorded frames")
    return seconds / result["frames"], result["milliseconds"]


def watchdog_cost(browser: Any, url: str, recording: Path) -> tuple[float, float]:
    """The least seconds a frame with the page's check for an endless loop, and without it, taken in turns."""
    with Tab(browser, script=NOT_DRAWING) as tab:
        tab.page.route("**/stuck.js", _add_switch)
        tab.open(url).send("Performance.enable")
        seconds: dict[bool, list[float]] = {True: [], False: []}
        for is_on in (True, False) * (ROUNDS + 1):
            tab.page.evaluate("(isOn) => setWatched(isOn)", is_on)
            seconds[is_on].append(browser_frames(tab, recording)[0])
    return min(seconds[True]), min(seconds[False])


def _add_switch(route: Any) -> None:
    response = route.fetch()
    route.fulfill(response=response, body=response.text() + WATCHDOG_SWITCH)


def run() -> Iterator[Row | Table]:
    with (
        tempfile.TemporaryDirectory() as name,
        static_server(name, wasm_type="application/wasm") as host,  # which plain Pyodide needs
        display(),
        chromium() as browser,
    ):
        games = {recording.parent.name: recording for recording in PLAYTHROUGHS}
        sites = {game: export(game, Path(name, game), with_previews=True) for game in games}
        shared = [data for path, data in sites["gems"].files.items() if not path.startswith("game-")]
        size = sum(len(gzip.compress(data, 6)) for data in shared)
        yield Row("Download a site besides its game, gzipped", "a budget", size, 12e6, at_most=1, unit="B")

        write_bare_site(Path(name, "bare"))
        rounds = [{page: start_up(browser, f"{host.url}{page}/") for page in ("bare", *games)} for _ in range(ROUNDS)]
        medians = {page: np.median([times[page] for times in rounds], axis=0) for page in rounds[0]}
        slowest = max(games, key=lambda game: medians[game][1])
        for column, clock in enumerate(("by the clock", "CPU of the main thread")):
            work = f"Start {slowest}, the slowest, in a browser ({clock})"
            yield Row(work, "Pyodide importing numpy", medians[slowest][column], medians["bare"][column], at_most=1.5)

        lines = [["Game", "Its download", "Start", "Median frame", "99th percentile"]]
        for game, recording in games.items():
            with Tab(browser, script=NOT_DRAWING) as tab:
                tab.open(f"{host.url}{game}/").send("Performance.enable")
                tab.call("replay", recording.read_text(encoding="utf-8"), {"frames": 0})
                turns = [(desktop_step(recording), *browser_frames(tab, recording)) for _ in range(ROUNDS)]
            desktop, ours = (statistics.median(turn[column] for turn in turns) for column in (0, 1))
            yield Row(f"A step of {game} with its WebGL submission", "the desktop", ours, desktop, at_most=3)
            first = turns[0][2]  # as a player meets it, with nothing compiled or cached
            archive = sum(len(data) for path, data in sites[game].files.items() if path.startswith("game-"))
            frames = (np.median(first), np.percentile(first, 99))
            lines.append(
                [game, f"{archive / 1e6:.1f} MB", f"{medians[game][0]:.1f} s", *(f"{ms:.1f} ms" for ms in frames)]
            )
        watched, unwatched = watchdog_cost(browser, f"{host.url}gems/", games["gems"])
        yield Row("A step of gems in a browser, with the watchdog", "without it", watched, unwatched, at_most=1.05)
        yield Table("web", lines)
