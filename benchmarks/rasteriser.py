"""The compiled rasteriser alone: on the bundled games' frames beside the reference, and on sprites beside pygame-ce."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle

from benchmarks.harness import Row, check, cpu_time, interleave
from benchmarks.our_scene import Balls, launch
from benchmarks.peer_pygame import PygameScene
from benchmarks.results import ROOT
from benchmarks.scene import check_same
from engine.frame.display_list import DisplayList
from engine.graphics import reference
from simulator.render.software import compiled
from simulator.replay.playback import Playback

SAMPLES = 12  # frames of each play-through


def real_frames(game: str) -> list[DisplayList]:
    playback = Playback(ROOT / "tests/games" / game / "playthrough.jsonl", verify=False, checksums="skip")
    frames = []
    for _ in range(SAMPLES):
        playback.advance(playback.length // (SAMPLES + 1))
        frames.append(playback.session.current_frame())
    return frames


def draw_all(rasterise: Callable[[DisplayList], object], frames: list[DisplayList]) -> None:
    for frame in frames:
        rasterise(frame)


def compare_on(game: str) -> list[float]:
    frames = real_frames(game)
    check(all((compiled.rasterise(one) == reference.rasterise(one)).all() for one in frames), "the bytes were the same")
    times = interleave(*(partial(draw_all, one.rasterise, frames) for one in (compiled, reference)), clock=cpu_time)
    return [time / SAMPLES for time in times]


def compare(rotated: bool) -> list[float]:
    sim = launch(Balls, 1000, rotated)
    peer = PygameScene(1000, rotated)
    frames = []
    for _ in range(2):  # they take turns, since the pixels of one frame that repeats would be kept
        sim.step()
        peer.move()
        frames.append(sim.session.current_frame())
    turns = cycle(frames)
    ready = None if rotated else [(image, (int(x), int(y))) for image, (x, y) in peer.blits()]
    times = interleave(
        lambda: compiled.rasterise(next(turns)), lambda: peer.draw(ready or peer.blits()), seconds=3, clock=cpu_time
    )
    check_same(compiled.rasterise(frames[-1]), peer.screenshot(), "pygame-ce", rotated)
    return times


def run() -> Iterator[Row]:
    for path in sorted(ROOT.glob("tests/games/*/playthrough.jsonl")):
        yield Row(f"Rasterise a frame of {path.parent.name}", "the numpy reference", *compare_on(path.parent.name))
    yield Row("Rasterise 1,000 sprites", "pygame-ce `fblits`", *compare(rotated=False), faster=2.5)
    yield Row("Rasterise 1,000 sprites, rotated and scaled", "pygame-ce `rotozoom`", *compare(rotated=True), faster=8)
