"""`Session`: a game on a device, with the recorder listening. The window and `Simulator` both drive one."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from engine.errors import UsageError
from engine.files import PathLike
from engine.frame.display_list import DisplayList
from engine.runtime.game import Game
from simulator.device.default_services import Services, default_services
from simulator.device.device import Device
from simulator.device.events import HardwareEvent, make_event
from simulator.device.launch_options import LaunchOptions
from simulator.recording.format import Header, refuse_to_overwrite
from simulator.recording.recorder import Recorder
from simulator.session.loader import GameFile, InstalledGame
from simulator.session.namespace import forget_aliases
from simulator.session.sound_log import SoundLog


class Session:
    """One run of a game. Making it checks the options; `launch()` runs the game's code, so a crash can be recorded.

    Keywords override fields of `options`. With `record` false the recorder is told nothing.
    """

    def __init__(
        self,
        game: Game | GameFile | PathLike,
        options: LaunchOptions | None = None,
        services: Services | None = None,
        *,
        record: bool = True,
        **overrides: Any,
    ) -> None:
        options = self.options = (options or LaunchOptions()).replace(**overrides)
        services = services or default_services(options)
        self.app = InstalledGame(game, options.start)
        self.device = Device(self.app, options, services)
        self.recorder = Recorder(partial(_header, self.device, self.app, options))
        self.sounds = SoundLog(self.device.speaker)
        self.record = record
        self._next_finger = 0
        self._in_game = False
        self._saved_to: set[Path] = set()
        weakref.finalize(self, self.app.unload)

    @classmethod
    def as_recorded(cls, game: Game | GameFile | PathLike, header: Header) -> Session:
        """A session with the options of a recording."""
        options = LaunchOptions(
            header.profile, header.orientation, header.seed, header.limits, header.storage, header.start
        )
        return cls(game, options)

    def launch(self) -> Session:
        """Load and start the game. Returns the session."""
        self._run_outside_a_step(self.device.launch)
        return self

    def new_finger(self) -> int:
        """An id that no finger of this session has had."""
        self._next_finger += 1
        return self._next_finger - 1

    def send(self, kind: str, /, **data: Any) -> None:
        """Queue a hardware event for the next step. `device/events.py` lists them."""
        self.send_event(make_event(kind, data))

    def send_event(self, event: HardwareEvent) -> None:
        """Queue an event that is already checked."""
        if event.kind == "redraw":
            self.current_frame()
            return
        if event.kind == "down":
            self._next_finger = max(self._next_finger, event.data["finger"] + 1)
        self.device.send(event)

    def step(self, frames: int = 1) -> None:
        """Run this many frames. Once the game has ended, only a queued event makes a frame pass."""
        device = self.device
        recorder = self.recorder if self.record else None
        outermost = self._enter()
        try:
            for _ in range(frames):
                if not device.pending and device.runtime is None:
                    break
                if recorder is None:
                    device.step()
                    continue
                if device.pending:
                    recorder.add_events(device.pending)
                try:
                    device.step()
                except BaseException:
                    recorder.add_frame(None)
                    raise
                recorder.add_frame(device.display_list, device.effects, device.layer_names)
        except BaseException:
            device.saved.rescue()
            raise
        finally:
            if outermost:
                self._leave()

    def current_frame(self) -> DisplayList:
        """The latest frame. Before the first step the game is asked to draw, and the recording notes that."""
        device = self.device
        if device.display_list is None:
            self.recorder.add_events([HardwareEvent("redraw", {})])
            self._run_outside_a_step(device.redraw)
        return device.display_list or device.blank_frame()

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
            with self.running_game():
                self.device.terminate()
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

    @contextmanager
    def running_game(self) -> Iterator[None]:
        """Give the game its own global generators. Wrapping many steps in this swaps them only once."""
        outermost = self._enter()
        try:
            yield
        finally:
            if outermost:
                self._leave()

    def _run_outside_a_step(self, action: Callable[[], None]) -> None:
        with self.running_game():
            try:
                action()
            except BaseException:
                self.recorder.note_crash()
                self.device.saved.rescue()
                raise

    def _enter(self) -> bool:
        """Returns whether this is the outermost call, which must `_leave`."""
        runtime = self.device.runtime
        if runtime and runtime.busy:
            raise UsageError("A simulator cannot be stepped from inside its own game's handlers.")
        if self._in_game:
            return False
        self._in_game = True
        self.device.randomness.swap()
        return True

    def _leave(self) -> None:
        self._in_game = False
        self.device.randomness.swap()
        forget_aliases()


def _header(device: Device, app: InstalledGame, options: LaunchOptions) -> Header:
    """The settings at launch. The game's files are read only now, when a recording is saved."""
    return Header(
        None if app.file is None else app.file.name if app.file.bundled else app.file.path,
        options.profile,
        options.orientation,
        options.seed,
        options.limits,
        options.start_text,
        device.saved.initial,
        app.fingerprints(device.runtime.library.used if device.runtime else ()),
    )
