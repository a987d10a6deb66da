"""The software rasteriser alone, beside pygame-ce's drawing alone. Only ours also converts the frame to RGB."""

from __future__ import annotations

from collections.abc import Iterator

from benchmarks.harness import Row, cpu_time, interleave
from benchmarks.our_scene import Balls, launch
from benchmarks.peer_pygame import PygameScene
from benchmarks.scene import check_same
from simulator.render.software import rasterise


def compare(rotated: bool = False, opacity: int = 255) -> list[float]:
    sim, peer = launch(Balls, 1000, rotated, opacity), PygameScene(1000, rotated, opacity)
    sim.step()
    peer.move()
    display_list = sim._session.current_frame()
    ready = None if rotated else [(image, (int(x), int(y))) for image, (x, y) in peer.blits()]
    times = interleave(
        lambda: rasterise(display_list), lambda: peer.draw(ready or peer.blits()), seconds=3, clock=cpu_time
    )
    check_same(rasterise(display_list), peer.screenshot(), "pygame-ce", rotated)
    return times


def run() -> Iterator[Row]:
    yield Row("Rasterise 1,000 sprites", "pygame-ce `fblits`", *compare(), faster=2.5)
    yield Row("Rasterise 1,000 sprites with no opaque pixel", "pygame-ce `fblits`", *compare(opacity=200))
    yield Row("Rasterise 1,000 sprites, rotated and scaled", "pygame-ce `rotozoom`", *compare(rotated=True), faster=8)
    yield Row("Rasterise 1,000 sprites, rotated, with no opaque pixel", "pygame-ce `rotozoom`", *compare(True, 200))
