"""`Session`: a run loop for a game on a device, with the recorder as its first observer."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from engine.files import PathLike
from engine.frame.scene import Scene
from engine.runtime.game import Game
from simulator.device.device import Device, Ends
from simulator.device.events import HardwareEvent
from simulator.device.launch_options import LaunchOptions
from simulator.device.service import Effect
from simulator.device.services.speaker import PlayedSound
from simulator.recording.checksums.visible import PlainEffect
from simulator.recording.format import Header, refuse_to_overwrite
from simulator.recording.recorder import Recorder
from simulator.recording.spool import Spool
from simulator.recording.targets import TargetFinder, TouchTarget
from simulator.session.loader import GameFile, InstalledGame
from simulator.session.loop import RunLoop
from simulator.session.observers import RunObserver
from simulator.session.sockets import guard_sockets


class RecorderInput(Protocol):
    """The part of a `Recorder` that a run feeds."""

    frame: int

    def add_events(self, events: Iterable[HardwareEvent]) -> None:
        """These events are about to be delivered."""

    def add_target(self, find: Callable[[], TouchTarget | None]) -> None:
        """A finger is about to land or lift."""

    def add_frame(
        self, scene: Scene | None, effects: Sequence[PlainEffect] = (), layers: Sequence[str] | None = None
    ) -> None:
        """A step has ended."""

    def note_crash(self) -> None:
        """The game raised outside a step."""


class Session(RunLoop):
    """One run of a game. Making it checks the options; `launch()` runs the game's code, so a crash can be recorded.

    `ends` are what the host puts behind the device's services. With `record` false the recorder is told nothing.
    Other keywords override fields of `options`.
    """

    def __init__(
        self,
        game: Game | GameFile | PathLike,
        options: LaunchOptions | None = None,
        *,
        ends: Ends | None = None,
        record: bool = True,
        **overrides: Any,
    ) -> None:
        options = (options or LaunchOptions()).replace(**overrides)
        guard_sockets()
        self.options = options
        self.app = InstalledGame(game, options.start)
        super().__init__(Device(self.app, options, ends))
        self.recorder = Recorder(partial(_header, self.device, self.app, options), self.device.speaker)
        self.sounds = SoundLog(self.device)
        self.is_recorded = record
        if record:
            self.record_through(self.recorder)
        self._saved_to: set[Path] = set()
        weakref.finalize(self, self.app.abandon)

    @classmethod
    def as_recorded(
        cls, game: Game | GameFile | PathLike, header: Header, *, ends: Ends | None = None, record: bool = True
    ) -> Session:
        """A session with the options of a recording."""
        return cls(game, header.launch_options(), ends=ends, record=record)

    def record_through(self, recorder: RecorderInput) -> None:
        """Give this each event and frame. A host that passes them on to `recorder` later starts with `record` false."""
        self.add_observer(_RecorderObserver(recorder))
        self.device.event_listeners.append(TargetFinder(self.device, recorder.add_target))

    def launch(self) -> Session:
        """Load and start the game. Returns the session."""
        self._run(self._call_game, self.device.launch)
        return self

    def save_recording(self, path: PathLike, *, overwrite: bool = False) -> Path:
        """Write the recording so far. A file that this session saved may be saved over, since nothing is lost."""
        path = Path(path)
        if not overwrite and path.resolve() not in self._saved_to:
            refuse_to_overwrite(path, "pass overwrite=True")
        self.recorder.save(path)
        self._saved_to.add(path.resolve())
        return path

    def quit(self) -> None:
        """Close the game as a player does: it gets `on_terminate`, and so can save."""
        try:
            self._run(self._call_game, self.device.terminate)
        finally:
            self.close()

    def close(self) -> None:
        """Save the storage and release the session's files and modules, without running any of the game's code."""
        try:
            self.device.saved.close()
        finally:
            self.recorder.stop_streaming()
            self.app.unload()
            if self.device.runtime:
                self.device.runtime.close()


class _RecorderObserver(RunObserver):
    """Gives the recorder each event and frame."""

    def __init__(self, recorder: RecorderInput) -> None:
        self._recorder = recorder

    def on_events(self, events: Sequence[HardwareEvent]) -> None:
        self._recorder.add_events(events)

    def on_frame(self, device: Device) -> None:
        scene = Scene(device.display_list) if device.display_list else None  # without layers, which take time
        self._recorder.add_frame(scene, device.effects, device.layer_names)

    def on_crash(self, device: Device, error: BaseException) -> None:
        if device.frame > self._recorder.frame:
            self._recorder.add_frame(None)
        else:
            self._recorder.note_crash()


class SoundLog:
    """Every sound that a session has played. They go to a spool, so they take memory only once a test reads them."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._spool = Spool[tuple[str, int, float, bool, float, float]]()
        self._read: list[PlayedSound] = []
        device.effect_listeners.append(self._note)

    def all(self) -> list[PlayedSound]:
        """All so far, oldest first."""
        for name, frame, volume, loop, pitch, pan in self._spool.between(len(self._read), len(self._spool)):
            played = PlayedSound(name)
            played.frame = frame
            played.volume = volume
            played.loop = loop
            played.pitch = pitch
            played.pan = pan
            self._read.append(played)
        return list(self._read)

    def _note(self, effect: Effect) -> None:
        if effect.kind == "sound":
            play = effect.value
            self._spool.append((str(effect.name), self._device.frame, play.volume, play.loop, play.pitch, play.pan))


def _header(device: Device, app: InstalledGame, options: LaunchOptions) -> Header:
    """The settings at launch. The game's files are read only now, when a recording is saved."""
    game: Path | str | None = None
    if app.file:
        game = app.file.reference
    return Header(
        game=game,
        profile=options.profile,
        orientation=options.orientation,
        seed=options.seed,
        limits=options.limits,
        start=options.start_text,
        settings=dict(options.settings),
        storage=device.saved.initial,
        files=app.fingerprints(device.runtime.library.used if device.runtime else ()),
    )
