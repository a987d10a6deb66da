"""Plays a game or a recording twice: once to time each frame, and once to sample what is in it.

Sampling makes Python two or three times slower, so the samples of a frame are scaled to its time in the first run.
That run has a process of its own, so that both pay for loading whatever is used for the first time.
"""

from __future__ import annotations

import heapq
import multiprocessing
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from engine.errors import plural
from engine.files import PathLike
from simulator.device.device import Device
from simulator.device.events import HardwareEvent
from simulator.device.services.table import effect_types
from simulator.recording.frame_times import FrameTimes
from simulator.recording.reader import read_recording
from simulator.replay.playback import Playback, suppress_output
from simulator.session.cpu_clock import cpu_seconds
from simulator.session.loop import InputSource, RunLoop
from simulator.session.observers import FrameProgress, Progress, RunObserver, no_progress
from simulator.session.session import Session
from simulator.tools.monkey.rounds import wander
from simulator.tools.profiler.sampler import COLLECTION, Sample, StackSampler, interrupting_loops

SLOWEST = 5
MAX_NAMED = 3  # of one frame's textures or stored keys
COUNT_EVERY = 31  # frames between counts of the drawn items, for a usual figure

Samples = defaultdict[Sample, float]  # seconds


@dataclass
class _Timings:
    """The seconds of the run that is not sampled."""

    launch: float = 0
    frames: list[float] = field(default_factory=list)
    collections: list[float] = field(default_factory=list)  # the part of each frame that collected garbage


@dataclass(order=True)
class SlowFrame:
    """One of the slowest frames, and what happened in it."""

    seconds: float
    frame: int
    layers: list[str] = field(compare=False)
    items: int = field(compare=False)
    happened: list[str] = field(compare=False)
    samples: Samples = field(compare=False)


@dataclass
class Measurements:
    """All that was measured in one run."""

    source: str  # in words
    device: str
    folder: Path  # the game's
    players_times: FrameTimes | None = None
    launch_seconds: float = 0
    frame_seconds: list[float] = field(default_factory=list)
    collection_seconds: list[float] = field(default_factory=list)  # of each frame
    item_counts: list[int] = field(default_factory=list)
    samples: Samples = field(default_factory=lambda: defaultdict(float))
    slowest: list[SlowFrame] = field(default_factory=list)  # a heap
    error: BaseException | None = None  # the game's, which ended the run


def profile_recording(
    path: PathLike, *, game: PathLike | None = None, frames: int | None = None, progress: Progress = no_progress
) -> Measurements:
    """Play a recording's input. It is not verified, so the game may have been changed since."""
    return _profile(partial(_play_recording, path, game, frames), progress)


def profile_game(
    game: PathLike, options: dict[str, Any], *, frames: int, progress: Progress = no_progress
) -> Measurements:
    """Have the monkey play for about so many frames. `options` are fields of `LaunchOptions`."""
    return _profile(partial(_play_game, game, options, frames), progress)


def _profile(play: Callable[[_Timings | None, Progress], Measurements], progress: Progress) -> Measurements:
    progress(0, 1, "Timing")
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        timings = pool.submit(_time, play).result()
    return play(timings, progress)


def _time(play: Callable[[_Timings | None, Progress], Measurements]) -> _Timings:
    with suppress(Exception, SystemExit):  # the second run raises it where it can be reported
        run = play(None, no_progress)
        return _Timings(run.launch_seconds, run.frame_seconds, run.collection_seconds)
    return _Timings()


def _play_recording(
    path: PathLike, game: PathLike | None, frames: int | None, timings: _Timings | None, progress: Progress
) -> Measurements:
    recording = read_recording(path)
    playback = Playback(recording, game=game, record=False)
    length = min(frames or playback.length, playback.length)
    with closing(playback), closing(playback.session):
        profiler = _Profiler(playback.session, f"the recording {Path(path).name}", timings)
        profiler.measurements.players_times = recording.header.frame_times
        return profiler.run(
            launch=lambda: playback.advance(0),
            play=lambda: playback.advance(length),
            progress=FrameProgress(progress, length, "Profiling"),
        )


def _play_game(
    game: PathLike, options: dict[str, Any], frames: int, timings: _Timings | None, progress: Progress
) -> Measurements:
    session = Session(game, record=False, **options)
    seed = session.options.seed

    def play() -> None:
        for _ in wander(session, frames, seed, without=("rotate", "fold", "leave", "interrupt")):
            pass

    with closing(session):
        profiler = _Profiler(session, f"a monkey with seed {seed}", timings)
        return profiler.run(launch=session.launch, play=play, progress=FrameProgress(progress, frames, "Profiling"))


class _TimedSource(InputSource):
    """Starts the clock once a frame's input has been sent, so that choosing and reading input is not counted."""

    def __init__(self, source: InputSource, sampler: StackSampler) -> None:
        self._inner = source
        self._sampler = sampler

    @property
    def is_recorded(self) -> bool:
        return self._inner.is_recorded

    def feed(self, loop: RunLoop) -> float:
        self._inner.feed(loop)
        if loop.device.running or loop.device.pending:  # or no frame follows
            self._sampler.begin_frame()
        return loop.device.frame + 1


class _Profiler(RunObserver):
    """Without `timings` it only times frames. With them it samples."""

    def __init__(self, session: Session, source: str, timings: _Timings | None) -> None:
        self._timings = timings
        self._session = session
        self.measurements = Measurements(source, session.device.name, session.app.folder)
        self._sampler = StackSampler(self._add)
        self._samples: Samples = defaultdict(float)  # of this frame
        self._events: list[str] = []
        self._layers: list[str] = []
        self._textures: dict[int, str] = {}

    def run(self, launch: Callable[[], object], play: Callable[[], object], progress: RunObserver) -> Measurements:
        """A game that cannot launch raises. One that fails later is reported as far as it got."""
        session = self._session
        with suppress_output(), session.running_game():
            started = cpu_seconds()
            launch()
            self.measurements.launch_seconds = self._timings.launch if self._timings else cpu_seconds() - started
            self._remember(session.device)
            session.source = _TimedSource(session.source, self._sampler)
            try:
                with session.observed_by(self, progress):
                    self._measure(play)
            except (Exception, SystemExit) as error:
                self.measurements.error = error
        return self.measurements

    def _measure(self, play: Callable[[], object]) -> None:
        if self._timings:
            with interrupting_loops(), self._sampler.running():
                play()
        else:
            with self._sampler.timing():
                play()

    def on_events(self, events: Sequence[HardwareEvent]) -> None:
        device = self._session.device
        self._sampler.end_frame()
        self._events = [event.type.label(event.data, device).title for event in events]
        self._sampler.begin_frame()

    def on_frame(self, device: Device) -> None:
        seconds = self._sampler.end_frame()
        if self._timings:
            seconds = self._scale_samples(seconds, self._timings)
        self.measurements.frame_seconds.append(seconds)
        self.measurements.collection_seconds.append(self._samples.get(COLLECTION, 0))
        if self._timings:
            self._note_frame(device, seconds)
        self._samples = defaultdict(float)
        self._events = []

    def _scale_samples(self, sampled: float, timings: _Timings) -> float:
        """Make this frame's samples fit its time in the first run, which is returned."""
        index = len(self.measurements.frame_seconds)
        if index >= len(timings.frames):  # a game that is not deterministic went further this time
            return sampled
        collected = timings.collections[index]
        sampled -= self._samples.pop(COLLECTION, 0)  # the two runs collect in different frames
        factor = (timings.frames[index] - collected) / sampled if sampled > 0 else 1
        for sample in self._samples:
            self._samples[sample] *= factor
        if collected:
            self._samples[COLLECTION] = collected
        return timings.frames[index]

    def _note_frame(self, device: Device, seconds: float) -> None:
        measurements = self.measurements
        for sample, spent in self._samples.items():
            measurements.samples[sample] += spent
        if device.frame % COUNT_EVERY == 1:
            measurements.item_counts.append(len(device.scene.items))
        slowest = measurements.slowest
        if len(slowest) < SLOWEST or seconds > slowest[0].seconds:
            slow = SlowFrame(
                seconds=seconds,
                frame=device.frame,
                layers=device.layer_names,
                items=len(device.scene.items),
                happened=self._happened(device),
                samples=_within(self._samples, seconds),
            )
            heapq.heappush(slowest, slow)
            if len(slowest) > SLOWEST:
                heapq.heappop(slowest)
        self._remember(device)

    def on_crash(self, device: Device, error: BaseException) -> None:
        self.on_frame(device)

    def _add(self, sample: Sample, seconds: float) -> None:
        self._samples[sample] += seconds

    def _remember(self, device: Device) -> None:
        self._layers = device.layer_names
        self._textures = {id(image): image.name for image in device.textures.costs}

    def _happened(self, device: Device) -> list[str]:
        """What this frame had that most have not."""
        before = Counter(self._layers)
        after = Counter(device.layer_names)
        happened = ["the first frame"] if device.frame == 1 else []
        happened += [f"input: {title.lower()}" for title in dict.fromkeys(self._events)]
        happened += [f"{name} was removed" for name in before - after]
        happened += [f"{name} was added" for name in after - before]
        loaded = [image.name for image in device.textures.costs if id(image) not in self._textures]
        if loaded:
            more = ", …" if len(loaded) > MAX_NAMED else ""
            happened.append(f"{plural(len(loaded), 'new texture')} ({', '.join(loaded[:MAX_NAMED])}{more})")
        effects = dict.fromkeys((effect.kind, effect.name) for effect in device.effects)
        for kind, name in list(effects)[:MAX_NAMED]:
            declared = effect_types()[kind]
            happened.append(f"{declared.subject.format(name=repr(name))} {declared.did}")
        return happened


def _within(samples: Samples, seconds: float) -> Samples:
    """A frame's samples, without the time that they carry over from earlier frames which were too short to have one."""
    total = sum(samples.values())
    factor = seconds / total if total > seconds else 1
    return defaultdict(float, {sample: factor * spent for sample, spent in samples.items()})
