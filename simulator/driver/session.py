"""`Session`: a game on a device, with the recorder listening. The window and `Simulator` both drive one."""

from __future__ import annotations

import json
import operator
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from engine.errors import InvalidValueError, UsageError
from engine.files import PathLike
from engine.game import Game
from engine.graphics.display_list import DisplayList
from engine.layer import Layer
from engine.runtime import Observer
from simulator.device.device import Device
from simulator.device.events import HardwareEvent, make_event
from simulator.device.profile import Profile, load_profile
from simulator.device.saved_data import SavedData
from simulator.driver.loader import GameFile, InstalledGame
from simulator.recording.format import Header, refuse_to_overwrite
from simulator.recording.recorder import Recorder


class Session:
    """Making one checks the options; `launch()` then runs the game's code, so a crash there can be recorded."""

    def __init__(
        self,
        game: Game | GameFile | PathLike,
        *,
        device: PathLike | Profile = "iphone",
        orientation: str | None = None,
        seed: int = 0,
        limits: str = "strict",
        storage: Mapping[str, Any] | PathLike | None = None,
        start: str | type[Layer] | None = None,
        observer: Observer | None = None,
    ) -> None:
        try:
            seed = operator.index(seed)
        except TypeError:
            raise InvalidValueError(f"The seed is {seed!r}. It takes a whole number.") from None
        profile, self.app = load_profile(device), InstalledGame(game, start)
        self.device = Device(
            profile, self.app, orientation=orientation, seed=seed, limits=limits, saved=SavedData(storage)
        )
        self.device.observer = observer
        self.recorder = Recorder(_HeaderMaker(self.device, self.app))
        self._next_finger = 0
        self._in_game = False
        self._saved_to: set[Path] = set()
        weakref.finalize(self, self.app.unload)

    @classmethod
    def as_recorded(cls, game: Game | GameFile | PathLike, header: Header, observer: Observer | None = None) -> Session:
        return cls(
            game, device=header.profile, orientation=header.orientation, seed=header.seed, limits=header.limits,
            storage=header.storage, start=header.start, observer=observer,
        )  # fmt: skip

    def launch(self) -> Session:
        with self.running_game():
            self.device.launch()
        return self

    def new_finger(self) -> int:
        """An id that no finger of this session has had."""
        self._next_finger += 1
        return self._next_finger - 1

    def send(self, kind: str, /, **data: Any) -> None:
        """Queue a hardware event for the next step. `device/events.py` lists them."""
        self.send_event(make_event(kind, data))

    def send_event(self, event: HardwareEvent) -> None:
        if event.kind == "redraw":
            self.current_frame()
            return
        if event.kind == "down":
            self._next_finger = max(self._next_finger, event.data["finger"] + 1)
        self.device.send(event)

    def step(self, frames: int = 1) -> None:
        """Once the game has ended, only a queued event makes a frame pass."""
        device, recorder = self.device, self.recorder
        with self.running_game():
            for _ in range(frames):
                if device.pending:
                    recorder.add_events(device.pending)
                elif device.runtime is None:
                    break
                try:
                    device.step()
                except BaseException:
                    recorder.add_frame(None)
                    raise
                recorder.add_frame(device.display_list)

    def current_frame(self) -> DisplayList:
        """The latest frame. Before the first step the game is asked to draw, and the recording notes that."""
        device = self.device
        if device.display_list is None:
            self.recorder.add_events([HardwareEvent("redraw", {})])
            with self.running_game():
                device.redraw()
        return device.display_list or DisplayList(b"", (), (device.profile.width, device.profile.height), device.scale)

    def save_recording(self, path: PathLike, *, overwrite: bool = False) -> Path:
        """A file that this session saved may be saved over, since the new one holds all that it did."""
        path = Path(path)
        if not overwrite and path.resolve() not in self._saved_to:
            refuse_to_overwrite(path, "pass overwrite=True")
        self.recorder.save(path)
        self._saved_to.add(path.resolve())
        return path

    def quit(self) -> None:
        """Close it as a player does: the game gets `on_terminate`, and so can save."""
        try:
            with self.running_game():
                self.device.terminate()
        finally:
            self.close()

    def close(self) -> None:
        """Release what it holds, without running any of the game's code."""
        self.recorder.stop_streaming()
        self.app.unload()
        self.device.saved.save()

    @contextmanager
    def running_game(self) -> Iterator[None]:
        """Give the game its own global generators. Wrapping many steps in this swaps them only once."""
        runtime = self.device.runtime
        if runtime and runtime.busy:
            raise UsageError("A simulator cannot be stepped from inside its own game's handlers.")
        outermost, self._in_game = not self._in_game, True
        if outermost:
            self.device.randomness.swap()
        try:
            yield
        finally:
            if outermost:
                self.device.randomness.swap()
                self._in_game = False


class _HeaderMaker:
    """Keeps the settings at launch. The files are read only when a recording is saved."""

    def __init__(self, device: Device, app: InstalledGame) -> None:
        self._device, self._app, self._orientation = device, app, device.held

    def __call__(self) -> Header:
        device, app = self._device, self._app
        return Header(
            None if app.file is None else app.file.name if app.file.bundled else app.file.path,
            device.profile,
            self._orientation,
            device.seed,
            device.textures.limits,
            getattr(app.start, "__name__", app.start),  # type: ignore[arg-type]
            json.loads(device.saved.at_launch),
            app.fingerprints(device.runtime.library.used if device.runtime else ()),
        )
