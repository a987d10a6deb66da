"""Live play of each bundled game in its exported page: what each frame costs the browser's main thread.

The input is that of `tests/simulator/web/computer.py`, as events in the page. So a frame has all that a player's has:
the input, the step, the recording, sound, saves and the WebGL submission. The driver is told to draw nothing.
"""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.harness import Table, check
from simulator.session.loader import bundled_games
from tests.simulator.web.chromium import NOT_DRAWING, PAUSED_FROM_THE_START, Tab, chromium
from tests.simulator.web.computer import SEED, SIZE, Computer, play
from tests.simulator.web.sites import export
from tests.simulator.web.static_server import static_server

FRAMES = 2400
SLOWDOWN = 4
BUDGET = 1000 / 60  # milliseconds
# Each frame is a task of its own, as in play. The canvas is hidden, since showing it without a GPU takes a core.
PLAY = """async ([inputs, frames]) => {
    const canvas = document.getElementById("game");
    canvas.style.visibility = "hidden";
    const send = ([kind, x, y]) => {
        if (kind.startsWith("key")) {
            return document.body.dispatchEvent(new KeyboardEvent(kind, { key: x, bubbles: true }));
        }
        if (x !== undefined) window.mouseAt = { clientX: x, clientY: y };
        canvas.dispatchEvent(new PointerEvent(`pointer${kind}`, { ...mouseAt, button: 0, buttons: 1, bubbles: true }));
    };
    const channel = new MessageChannel();
    for (let frame = 1; frame < frames; frame++) {
        await new Promise((resolve) => {
            channel.port1.onmessage = resolve;
            channel.port2.postMessage(null);
        });
        console.timeStamp("frame starts");
        inputs[frame]?.forEach(send);
        await pocketsim.step();
        console.timeStamp("frame ends");
    }
}"""


class FrameCosts(NamedTuple):
    """The milliseconds of each frame of play, and of what the page did between it and the frame before."""

    own: np.ndarray
    previous: np.ndarray  # the frame before
    between: np.ndarray

    def share_in_time(self, slowdown: int = 1) -> float:
        """Of frames that end within 16.7 ms of their refresh. Work left over from the last refresh delays them."""
        delay = np.maximum(slowdown * (self.previous + self.between) - BUDGET, 0)
        return float((delay + slowdown * self.own <= BUDGET).mean())


def run() -> Iterator[Table]:
    lines = [["Game", "Median frame", "99th percentile", "Between frames", "In time", "At 4× the time", "Throttled 4×"]]
    with tempfile.TemporaryDirectory() as folder, static_server(folder) as host, chromium() as browser:
        for game in bundled_games():
            computer = play(game, FRAMES)
            export(game, Path(folder, game))
            url = f"{host.url}{game}/?seed={SEED}"
            processor, _ = frame_costs(browser, url, computer)
            throttled = "not measured"
            if is_machine_quiet():
                _, clock = frame_costs(browser, url, computer, SLOWDOWN)
                throttled = verdict(clock.share_in_time())
            milliseconds = [*np.percentile(processor.own, [50, 99]), processor.between.mean()]
            lines.append(
                [
                    game,
                    *(f"{each:.1f} ms" for each in milliseconds),
                    f"{processor.share_in_time():.1%}",
                    verdict(processor.share_in_time(SLOWDOWN)),
                    throttled,
                ]
            )
    yield Table("live_play", lines)


def is_machine_quiet() -> bool:
    """Chromium throttles by the clock, so it would multiply the time that other programs take too."""
    return not hasattr(os, "getloadavg") or os.getloadavg()[0] < (os.cpu_count() or 1) + 1


def verdict(share: float) -> str:
    return f"{share:.1%} {'met' if share >= 0.99 else '**missed**'}"


def frame_costs(browser: Any, url: str, computer: Computer, slowdown: int = 1) -> list[FrameCosts]:
    """Those of a first visit, in the thread's CPU time and by the clock.

    Loading frames are left out: those in which a layer is added or removed, and the next.
    """
    with Tab(browser, SIZE, phone=False, density=2, script=NOT_DRAWING + PAUSED_FROM_THE_START) as tab:
        tab.open(url)
        tab.page.keyboard.press("F2")  # any real key unlocks sound
        tab.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
        browser.start_tracing(page=tab.page, categories=["devtools.timeline"])
        tab.page.evaluate(PLAY, [{str(frame): each for frame, each in computer.inputs.items()}, computer.frame])
        events = json.loads(browser.stop_tracing())["traceEvents"]
        check(tab.call("texts") == computer.texts, "the page played the same game")

    stamps = sorted((event["ts"], event["tts"]) for event in events if event["name"] == "TimeStamp")
    check(len(stamps) == 2 * (computer.frame - 1), "the trace has each frame")
    changes = np.array(computer.layer_changes)
    is_playing = ~np.isin(np.arange(2, computer.frame), [changes, changes + 1])
    costs = []
    for times in np.array(stamps).T[::-1] / 1000:
        own = times[1::2] - times[::2]
        between = times[2::2] - times[1:-1:2]
        costs.append(FrameCosts(own[1:][is_playing], own[:-1][is_playing], between[is_playing]))
    return costs
