"""`BrowserGame`: the host that the page drives. It turns the page's input into a session's hardware events."""

from __future__ import annotations

import json
import os
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.assets.images import predecoded
from engine.errors import AssetError
from engine.input.sensors import SENSORS
from simulator.device.audio.summary import SoundIdentity
from simulator.device.device import Device
from simulator.device.events import make_event
from simulator.device.services.clock import WallClock
from simulator.device.services.speaker import Command, SpeakerEnd
from simulator.recording.format import header_text
from simulator.recording.frame_times import FrameTimeLog
from simulator.render.gpu.encoding import FrameEncoder
from simulator.session.loader import GameFile, digest_of
from simulator.session.loop import PlayerInput
from simulator.session.observers import FrameProgress, Progress, RunObserver, no_progress
from simulator.session.session import Session
from simulator.session.watchdog import StuckFrameError
from simulator.web.errors import BrowserReplayError
from simulator.web.host.browser import Browser, Page, PagePlacement, browser_profile, place, screen_values
from simulator.web.host.ends import PageEnds
from simulator.web.host.json_guard import guard_json
from simulator.web.host.keys import PageKeys
from simulator.web.host.recording import DeferredRecorder
from simulator.web.host.saves import BrowserStore, Traits
from simulator.web.host.system import PACKAGES_FOLDER, visit_settings
from simulator.web.host.text_input import PageTyping

_MAX_RATE = SENSORS["gyroscope"].fields["x"].high


class BrowserGame:
    """One visit's session. `folder` holds the unpacked game archive, and `facts` is JSON from page/main.js."""

    def __init__(self, folder: str, browser: Browser, facts: str) -> None:
        self._folder = Path(folder)
        self._browser = browser
        settings = json.loads((self._folder / "settings.json").read_bytes())
        self._settings = settings
        predecoded.images.update({path.name: path for path in self._folder.glob("images/*")})
        if (self._folder / PACKAGES_FOLDER).exists():
            sys.path.append(str(self._folder / PACKAGES_FOLDER))
        if sys.platform == "emscripten":
            guard_json()
        warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"

        known = json.loads(facts)
        self._page = Page(**known["page"])
        self._next_page: Page | None = None  # waits for the fingers to lift
        self._placement = self._place(self._page)
        hardware = []
        if known["has_motion"]:
            hardware += ["accelerometer", "gyroscope"]
        if known["has_vibration"]:
            hardware.append("vibration")
        profile = browser_profile(self._placement, known["max_texture_size"], hardware)
        self._file = GameFile(self._folder / "game" / settings["main"], settings["name"], settings["bundled"])
        save = known["save"]
        traits = Traits(address=save["address"], source=save["source"], title=save["title"])
        self._session = Session(
            self._file,
            ends={"speaker": SpeakerEnd(play=self._play, measure=_sound_duration, identify=_sound_identity)},
            device=replace(profile, simulated_motion=not known["has_motion"]),
            orientation=self._placement.orientation,
            seed=known["seed"],
            limits="off",
            record=False,
            settings=visit_settings(self._folder, known),
            storage=BrowserStore(browser, name=settings["name"], id=save["id"], traits=traits),
        )
        self._recorder = DeferredRecorder(self._session.recorder)
        self._session.record_through(self._recorder)
        self._session.device.connect({"clock": WallClock()})
        self._ends = PageEnds(browser)
        self._session.device.connect(self._ends.ends)
        self._frame_times = FrameTimeLog()
        self._player = PlayerInput()
        self._session.source = self._player
        self._typing = PageTyping(browser, self._session.device)
        self.keys = PageKeys(self._session.device, self._queue, handheld=self._page.handheld)
        self._encoder = FrameEncoder()
        self._events: list[tuple[str, dict[str, Any]]] = []  # for the next step
        self._fingers: dict[int, int] = {}  # by the browser's id, which it reuses
        self._readings: dict[str, dict[str, Any]] = {}  # the latest that were sent
        self._body: list[str] = []  # of the recording
        self._taken = 0
        self._hidden = False
        self._has_ended = False

    @property
    def frame(self) -> int:
        """How many steps have run."""
        return self._session.device.frame

    def launch(self) -> None:
        """Run the game's module and its first layers."""
        with self._reporting():
            self._session.launch()

    def relaunch(self) -> None:
        """Start a game that has ended again."""
        self._has_ended = False
        self._events.append(("relaunch", {}))

    def advance(self, steps: int) -> bool:
        """Deliver the input so far, take some steps, and draw the last. Returns whether `catch_up` is due."""
        session = self._session
        with self._reporting():
            self.keys.before_steps(steps)
            events = self._typing.take_events() + self._events
            self._events = []
            self._player.queue += [make_event(kind, data) for kind, data in events]
            behind = session.device.clock.seconds_behind()
            if behind and (session.device.running or events) and not self._browser.is_paused():
                session.send("correct_clock", seconds=behind)
            before = self.frame
            started = time.perf_counter()
            session.step(steps)
            self._typing.after_step()
            if session.device.running:
                if not self._typing.awaits_system_keyboard:
                    self.draw()
            elif not self._has_ended:
                self._has_ended = True
                self._browser.ended()
            self._frame_times.add(before, self.frame, time.perf_counter() - started)
            self._ends.hand_over(lambda: self.recording(with_frame_times=True))
        return self._recorder.is_due

    def catch_up(self) -> None:
        """Record the latest frames. The page calls it once the last of them is on the screen."""
        self._recorder.catch_up()

    def draw(self) -> None:
        """Draw the latest frame."""
        self._browser.draw(self._encoder.encode(self._session.current_frame()))

    def texture(self, key: int) -> tuple[Any, ...]:
        """The content of a texture in the frame that is being drawn, as `FrameEncoder.texture` gives it."""
        return self._encoder.texture(key)

    def pointer(self, kind: str, id: int, x: float, y: float) -> None:
        """A finger or the mouse went "down" at, or did "move" or "up" to, a point of the page, or had a "cancel"."""
        if kind == "down":
            self._fingers[id] = self._session.new_finger()
        finger = self._fingers[id]
        if kind != "cancel":
            x, y = self._placement.to_panel(x, y)
            position = {"x": x, "y": y, "finger": finger}
            last = next((event for event in reversed(self._events) if event[1].get("finger") == finger), None)
            if last and last[0] == "move":  # one move in a step is enough, and a fast screen reports several
                last[1].update(position)
            else:
                self._events.append(("down" if kind == "down" else "move", position))
        if kind in ("up", "cancel"):
            self._events.append((kind, {"finger": self._fingers.pop(id)}))
            if self._next_page and not self._fingers:
                self._follow(self._next_page)

    def edit_text(self, text: str) -> None:
        """The page's text field now holds this."""
        self._typing.edit(text)

    def press_text_key(self, character: str) -> None:
        """A key that does not change the page's text field was pressed."""
        self._typing.press(character)

    def cover(self, top: float | None) -> None:
        """The phone's own keyboard covers the page from this height down, or nothing."""
        self._typing.cover(top, self._placement)

    def motion(self, x: float, y: float, z: float, *rates: float) -> None:
        """Acceleration in g, and then rotation in degrees a second, on the real device's axes."""
        to_body = self._placement.to_body
        self._send_reading("tilt", (*to_body(x, y), z), 3)
        if self._settings["uses_gyroscope"]:
            x, y, z = (min(max(rate, -_MAX_RATE), _MAX_RATE) for rate in rates)
            self._send_reading("sense", (*to_body(x, y), z), 1, sensor="gyroscope")

    def resize(self, page: str) -> None:
        """The page may have changed its size, density, safe area or orientation.

        A resize cancels the fingers. So a change of height alone, as when the browser's bar hides, waits for them.
        """
        changed = Page(**json.loads(page))
        if self._fingers and (changed.width, changed.angle) == (self._page.width, self._page.angle):
            self._next_page = changed
        else:
            self._follow(changed)

    def _follow(self, page: Page) -> None:
        self._page = page
        self._next_page = None
        before = self._placement
        self._placement = self._place(page)
        screen = screen_values(self._placement)
        orientation = self._placement.orientation
        if orientation != before.orientation:
            self._readings.clear()  # turning the simulated device resets its tilt
            self._events.append(("resize", screen | {"orientation": orientation}))
        elif screen != screen_values(before):
            if self._events and self._events[-1][0] == "resize":
                screen = self._events.pop()[1] | screen
            self._events.append(("resize", screen))

    def set_hidden(self, hidden: bool) -> None:
        """Suspend or resume. A hidden page gets no more frames and may be closed unannounced, so it steps at once."""
        if hidden != self._hidden:
            self._hidden = hidden
            self._events.append(("home" if hidden else "resume", {}))
            self.advance(1)

    def set_online(self, online: bool) -> None:
        """The browser has gained or lost its network."""
        self._events.append(("set_online", {"online": online}))

    def replied(self, id: int, status: int, body: Any, failure: str) -> None:
        """A request has ended. `body` is a Uint8Array."""
        self._ends.replied(id, status, body.to_bytes(), failure)

    def texts(self) -> list[str]:
        """The texts on screen, as `Simulator.texts` has them."""
        from simulator.driver.simulator import Simulator  # for tests alone, so a player does not wait for it

        return Simulator.from_session(self._session).texts if self._session.device.display_list else []

    def header(self, with_frame_times: bool = False) -> str:
        """The recording's first line. It names a game that is not bundled by its file, as if it lay beside that."""
        header = self._recorder.catch_up().header()
        file = self._file
        files = {name: self._settings["original_digests"].get(name, digest) for name, digest in header.files.items()}
        game = file.reference if file.bundled else Path(file.path.name)
        frame_times = self._frame_times.snapshot() if with_frame_times else None
        return header_text(replace(header, game=game, files=files, frame_times=frame_times), file.folder)

    def take_lines(self) -> str:
        """The recording's complete lines since the last call."""
        self._body.append(self._recorder.catch_up().take_lines())
        start = self._taken
        self._taken = len(self._body)
        return "".join(self._body[start:])

    def last_line(self) -> str:
        """What ends the recording if it stops now."""
        return self._recorder.catch_up().last_line()

    def recording(self, with_frame_times: bool = False) -> str:
        """The whole recording so far. One that a player shares holds this device's frame times."""
        self._body.append(self._recorder.catch_up().take_lines())
        return "".join([self.header(with_frame_times), *self._body, self.last_line()])

    def replay(self, recording: str, draw: bool, frames: int, progress: Progress = no_progress) -> dict[str, Any]:
        """Verify a recording of this game, or its first `frames` if that is not negative.

        With `draw`, each frame is drawn and timed.
        """
        from simulator.replay.playback import Playback  # a player's visit has no need of it
        from simulator.web.host.failures import explain_failure

        path = self._folder / "replay.jsonl"
        path.write_text(recording, "utf-8")
        silent_speaker = SpeakerEnd(measure=_sound_duration, identify=_sound_identity)
        playback = Playback(path, game=self._file, ends={"speaker": silent_speaker})
        listed = playback.recording.header.files
        for name, digest in self._settings["original_digests"].items():
            if listed.get(name) == digest:  # the site has a stand-in for the file, and that is no change
                listed[name] = digest_of(self._file.folder / name)
        timer = _FrameTimer(lambda: self._browser.draw(self._encoder.encode(playback.session.current_frame())))
        length = playback.length if frames < 0 else min(frames, playback.length)
        observers: list[RunObserver] = [timer] if draw else []
        observers.append(FrameProgress(progress, length, "Replaying in the browser"))
        try:
            playback.advance(0)
            timer.restart()
            playback.advance(None if length == playback.length else length, observers=observers)
            playback.require_checksums(length)
        except Exception as error:
            raise BrowserReplayError(explain_failure(error, playback, self._file)) from None
        finally:
            playback.close()
            playback.session.close()
        return {"frames": playback.frame, "verified": playback.checked, "milliseconds": timer.milliseconds}

    def _queue(self, kind: str, /, **data: Any) -> None:
        self._events.append((kind, data))

    def _place(self, page: Page) -> PagePlacement:
        placement = place(page, self._settings["size"], self._settings["orientations"])
        self._browser.place(*placement.box, placement.quarter_turns)
        return placement

    def _send_reading(self, kind: str, values: tuple[float, ...], digits: int, **fields: str) -> None:
        reading = {axis: round(value, digits) for axis, value in zip("xyz", values, strict=True)} | fields
        if reading != self._readings.get(kind):
            self._readings[kind] = reading
            self._events.append((kind, reading))

    def _play(self, command: Command) -> None:
        folder = f"{self._folder.as_posix()}/game/"
        path = command.path.resolve().as_posix().removeprefix(folder) if command.path else ""
        is_music = command.name == self._session.device.speaker.music
        self._browser.sound(
            command.action,
            command.id,
            path,
            command.volume,
            command.loop,
            is_music,
            command.serial,
            command.pitch,
            command.pan,
            command.gain,
        )

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:  # sys.exit() too
            from simulator.session.error_report import describe, game_frames

            self._session.device.saved.rescue()
            message = None
            if isinstance(error, StuckFrameError) and (frames := game_frames(error)):
                loop = frames[-1]
                message = f"The game stopped responding, at line {loop.lineno} of {Path(loop.filename).name}."
            self._browser.crashed(describe(error).replace(os.path.join(self._folder, "game", ""), ""), message)


class _FrameTimer(RunObserver):
    """Draws each frame, and notes how long it took to run and draw."""

    def __init__(self, draw: Callable[[], None]) -> None:
        self.milliseconds: list[float] = []
        self._draw = draw
        self.restart()

    def restart(self) -> None:
        self._started = time.perf_counter()

    def on_frame(self, device: Device) -> None:
        self._draw()
        self.milliseconds.append(1000 * (time.perf_counter() - self._started))
        self.restart()


def _sound_duration(path: Path) -> float:
    return float(_sound_facts(path)["duration"])


def _sound_identity(path: Path) -> SoundIdentity:
    facts = _sound_facts(path)
    return SoundIdentity(facts["digest"], lambda: bytes.fromhex(facts["summary"]))


def _sound_facts(path: Path) -> Any:
    """The export puts facts about a sound in place of its contents, unless it cannot decode them."""
    try:
        return json.loads(path.read_bytes())
    except ValueError:
        raise AssetError(f"{path.name} could not be decoded. `pocketsim check` says why.") from None
