"""Plays a game or a recording with an observer that times each frame."""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from engine.errors import plural
from engine.files import PathLike
from simulator.device.device import Device
from simulator.device.events import HardwareEvent
from simulator.device.launch_options import LaunchOptions
from simulator.device.services.table import effect_types
from simulator.recording.frame_times import FrameTimes
from simulator.recording.recording import Recording
from simulator.replay.playback import Playback, suppress_output
from simulator.session.cpu_clock import cpu_seconds
from simulator.session.loop import InputSource, RunLoop
from simulator.session.observers import FrameProgress, Progress, RunObserver, no_progress
from simulator.session.session import Session
from simulator.tools.monkey.rounds import wander
from simulator.tools.profiler.sampler import Sample, Sampler, interrupting_loops

SLOWEST = 5
MAX_NAMED = 3  # of one frame's textures or stored keys
COUNT_EVERY = 31  # frames between counts of the drawn items, for a usual figure

Samples = defaultdict[Sample, float]  # seconds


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
    item_counts: list[int] = field(default_factory=list)
    samples: Samples = field(default_factory=lambda: defaultdict(float))
    slowest: list[SlowFrame] = field(default_factory=list)  # a heap
    error: BaseException | None = None  # the game's, which ended the run


def profile_recording(
    recording: Recording, *, game: PathLike | None = None, frames: int | None = None, progress: Progress = no_progress
) -> Measurements:
    """Play a recording's input. It is not verified, so the game may have been changed since."""
    playback = Playback(recording, game=game, record=False)
    length = min(frames or playback.length, playback.length)
    with closing(playback), closing(playback.session):
        profiler = _Profiler(playback.session, f"the recording {Path(recording.path).name}")
        profiler.measurements.players_times = recording.header.frame_times
        return profiler.run(
            launch=lambda: playback.advance(0),
            play=lambda: playback.advance(length),
            progress=FrameProgress(progress, length, "Profiling"),
        )


def profile_game(
    game: PathLike, options: LaunchOptions, *, frames: int, progress: Progress = no_progress
) -> Measurements:
    """Have the monkey play for about so many frames, without leaving the game or turning the phone."""
    session = Session(game, options, record=False)

    def play() -> None:
        for _ in wander(session, frames, options.seed, without=("rotate", "fold", "leave", "interrupt")):
            pass

    with closing(session):
        profiler = _Profiler(session, f"a monkey with seed {options.seed}")
        return profiler.run(launch=session.launch, play=play, progress=FrameProgress(progress, frames, "Profiling"))


class _TimedSource(InputSource):
    """Starts the clock once a frame's input has been sent, so that choosing and reading input is not counted."""

    def __init__(self, source: InputSource, sampler: Sampler) -> None:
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
    def __init__(self, session: Session, source: str) -> None:
        self._session = session
        self.measurements = Measurements(source, session.device.name, session.app.folder)
        self._sampler = Sampler(self._add)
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
            self.measurements.launch_seconds = cpu_seconds() - started
            self._remember(session.device)
            session.source = _TimedSource(session.source, self._sampler)
            try:
                with session.observed_by(self, progress), interrupting_loops(), self._sampler.running():
                    play()
            except (Exception, SystemExit) as error:
                self.measurements.error = error
        return self.measurements

    def on_events(self, events: Sequence[HardwareEvent]) -> None:
        device = self._session.device
        self._sampler.end_frame()
        self._events = [event.type.label(event.data, device).title for event in events]
        self._sampler.begin_frame()

    def on_frame(self, device: Device) -> None:
        seconds = self._sampler.end_frame()
        measurements = self.measurements
        measurements.frame_seconds.append(seconds)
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
                samples=self._samples,
            )
            heapq.heappush(slowest, slow)
            if len(slowest) > SLOWEST:
                heapq.heappop(slowest)
        self._samples = defaultdict(float)
        self._events = []
        self._remember(device)

    def on_crash(self, device: Device, error: BaseException) -> None:
        self.on_frame(device)

    def _add(self, sample: Sample, seconds: float) -> None:
        self._samples[sample] += seconds
        self.measurements.samples[sample] += seconds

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
