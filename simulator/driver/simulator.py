"""`Simulator`: a game on a simulated phone, driven from code with no display."""

# Imports inside methods keep start-up quick for the many tests that never draw, audit or replay.

from __future__ import annotations

import operator
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import InvalidValueError, UsageError
from engine.files import PathLike
from engine.frame.scene import Drawn
from engine.geometry.vectors import Rect
from engine.host.storage import Storage
from engine.layers.layer import Layer
from engine.runtime.game import Game
from simulator.device.events import make_event
from simulator.device.launch_options import LaunchOptions, StartSpec, given_settings
from simulator.device.moments import checked_moment
from simulator.device.profile import Profile
from simulator.device.services.camera import encode_photo
from simulator.device.services.sensors import SHAKE_GAP_FRAMES
from simulator.device.services.speaker import PlayedSound
from simulator.driver import queries
from simulator.driver.gestures import TIMEOUT, GestureMixin
from simulator.driver.network import NetworkMixin
from simulator.driver.queries import Target, TargetError, frames_in
from simulator.session.session import Session

if TYPE_CHECKING:
    from simulator.driver.audit import Finding
    from simulator.render.stats import FrameStats


class Simulator(GestureMixin, NetworkMixin):
    """A game on a simulated phone, driven from code with no display.

    `game` is a file, a folder, a dotted module, a bundled game's name or a Game. `storage` is the values to start
    with, or a file to keep them in. `start` is a layer to begin at, or a call such as "Level(3)". `now` is the
    time at launch, as a datetime or ISO text, in UTC if it has no zone. The default is 2027-01-01 09:41 UTC.
    """

    def __init__(
        self,
        game: Game | PathLike,
        device: PathLike | Profile = "iphone",
        *,
        orientation: str | None = None,
        seed: int = 0,
        limits: str = "strict",
        storage: Mapping[str, Any] | PathLike | None = None,
        start: StartSpec = None,
        now: datetime | str | None = None,
        language: str = "en-US",
    ) -> None:
        options = LaunchOptions(
            device,
            orientation=orientation,
            seed=seed,
            limits=limits,
            storage=storage,
            start=start,
            settings=given_settings(now=now, language=language),
        )
        self.session = Session(game, options)
        self.session.is_watched = False  # a plain script has no limit on a frame, and pytest sets its own
        self.session.launch()

    @classmethod
    def replay(
        cls, path: PathLike, *, game: Game | PathLike | None = None, verify: bool = True, device: PathLike | None = None
    ) -> Simulator:
        """The simulator at a recording's end. Raises DivergenceError if a frame differs.

        It raises RecordingError if frames lack checksums, unless `verify` is false.
        On another `device` each touch is aimed at what it was on, and frames are not compared. Unless `verify` is
        false, it then raises if a target cannot be touched there, or the game goes through other layers.
        """
        from simulator.replay.playback import Playback  # it takes 7 ms, and most tests replay nothing

        playback = Playback(path, game=game, verify=verify, device=device)
        with closing(playback):
            playback.advance()
            playback.require_checksums()
            playback.require_journey()
        return cls.from_session(playback.session)

    @classmethod
    def from_session(cls, session: Session) -> Simulator:
        """A simulator that drives an existing session."""
        simulator = cls.__new__(cls)
        simulator.session = session
        return simulator

    def __enter__(self) -> Simulator:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Simulator at frame {self.frame}: {self.layers}>"

    def close(self) -> None:
        """Save the storage and release the game's modules. The game gets no `on_terminate`."""
        self.session.close()

    # Time

    def step(self, frames: int = 1) -> None:
        """Run this many frames of 1/60 s."""
        if not hasattr(frames, "__index__") or frames < 0:
            raise InvalidValueError(f"Cannot step {frames!r} frames. Give a whole number, or use sim.wait(seconds).")
        self.session.step(operator.index(frames))

    def wait(self, seconds: float) -> None:
        """Run for this many simulated seconds."""
        self.session.step(frames_in(seconds) if seconds != 0 else 0)

    def wait_for(
        self, target: Target | type[Layer] | Callable[[], Any], *, timeout: float = TIMEOUT, gone: bool = False
    ) -> Any:
        """Step until a text, sprite or layer is there, or a function is true, and return it; or until it is `gone`."""
        return queries.wait_for(self.session, target, timeout, gone)

    @property
    def now(self) -> datetime:
        """The device's date and time, in its time zone."""
        return self.session.device.clock.peek()

    def set_clock(self, when: datetime | str) -> None:
        """Make the clock jump. No frames pass. If `when` has a time zone, that becomes the device's."""
        self.session.send("set_clock", now=checked_moment(when, self.now.tzinfo or UTC))

    # The body and the sensors

    def rotate(self, orientation: str) -> None:
        """Turn the device. It also takes "face_up" and "face_down"."""
        self._do("rotate", orientation=orientation)

    def resize(self, width: int, height: int, **more: Any) -> None:
        """Change the portrait panel's size, in points. `more` may be `scale` and the profile's safe areas."""
        self._do("resize", width=width, height=height, **more)

    def fold(self) -> None:
        """Close a phone that folds. It starts closed."""
        self.session.device.hinge.require()
        self._do("fold")

    def unfold(self, *, half: bool = False) -> None:
        """Open a phone that folds: flat, or by `half`, so that the game has a `device.fold`."""
        self.session.device.hinge.require()
        self._do("unfold", half=half)

    def tilt(self, x: float, y: float, z: float = 0) -> None:
        """Set gravity, in g on the device's axes. The interface does not turn."""
        self.session.device.sensors.require("accelerometer")
        self._do("tilt", x=x, y=y, z=z)

    def shake(self) -> None:
        """Shake the device, and wait for it to come to rest."""
        self.session.device.sensors.require("accelerometer")
        self._do("shake")
        self.step(SHAKE_GAP_FRAMES + 5)

    def sense(self, sensor: str, **values: float) -> None:
        """Set another sensor: `sim.sense("compass", heading=90)`."""
        event = make_event("sense", {"sensor": sensor, **values})
        self.session.device.sensors.require(sensor)
        self._do(event.kind, **event.data)

    def photo(self, path: PathLike) -> None:
        """Give the game a picture file, as if the camera had taken it."""
        self.session.device.sensors.require("camera")
        self._do("photo", image=encode_photo(path, self.session.device.profile))

    def type(self, text: str, *, timeout: float = TIMEOUT) -> None:
        """Type a character in each frame, once the game shows the keyboard. "\\b" deletes and "\\n" is return."""
        try:
            self.wait_for(lambda: self.keyboard_visible, timeout=timeout)
        except TargetError:
            raise TargetError(
                f"Cannot type {text!r}: the keyboard is not up. A game asks for it with self.device.keyboard.show()."
            ) from None
        for character in unicodedata.normalize("NFC", text):
            self._do("text", text=character)

    def send(self, event: str, /, **fields: Any) -> None:
        """Queue a hardware event, as a recording names it, for the next step."""
        self.session.send(event, **fields)

    # Keys and controllers

    def key_down(self, key: str) -> None:
        """Hold a key, such as "left" or "space", or a controller's button, such as "pad_a"."""
        self._do("key_down", key=key)

    def key_up(self, key: str) -> None:
        """Release a key."""
        self._do("key_up", key=key)

    def press(self, key: str, *, seconds: float = 0.1) -> None:
        """Hold a key for so long, and release it."""
        frames = frames_in(seconds)
        self.key_down(key)
        self.step(frames - 1)
        self.key_up(key)

    def stick(self, x: float, y: float) -> None:
        """Push a controller's stick, from -1 to 1 on each axis, with `y` downwards. (0, 0) lets it go."""
        self._do("stick", x=x, y=y)

    # Interruptions

    def home(self) -> None:
        """Press the home button. It ends the game, or on a device with multitasking suspends it."""
        self._do("home")

    def lock(self) -> None:
        """Lock the screen."""
        self._do("lock")

    def call(self) -> None:
        """Ring the phone. Then `answer()`, or decline with `resume()`."""
        self._do("call")

    def answer(self) -> None:
        """Answer the call. That ends the game, or on a device with multitasking suspends it."""
        if self.session.device.state != "call":
            raise UsageError("The phone is not ringing. Call sim.call() first.")
        self._do("answer")

    def resume(self) -> None:
        """Unlock, decline the call, or bring the game back from the background."""
        if not self.running:
            raise UsageError("The game has ended, so it cannot resume. Start it again with sim.relaunch().")
        self._do("resume")

    def memory_warning(self) -> None:
        """Send the game a memory warning."""
        self._do("memory_warning")

    def relaunch(self) -> None:
        """End the game and start it afresh with what it stored. `frame` counts on."""
        self._do("relaunch")

    # The state of the game and the device

    @property
    def frame(self) -> int:
        """The number of frames that have run."""
        return self.session.device.frame

    @property
    def running(self) -> bool:
        """Whether the game has not ended."""
        return self.session.device.running

    @property
    def layers(self) -> list[Any]:
        """The layers on the stack, bottom first."""
        return self.session.device.layers

    @property
    def layer_names(self) -> list[str]:
        """The names of the layers' classes, bottom first."""
        return self.session.device.layer_names

    @property
    def top(self) -> Any:
        """The top layer, or None once the game has ended."""
        layers = self.layers
        return layers[-1] if layers else None

    def layer(self, name: Any) -> Any:
        """The topmost layer of that class, given by its name or itself."""
        layer = queries.layer_named(self.session, name)
        if layer is None:
            raise TargetError(f"There is no layer {getattr(name, '__name__', name)!r}. The stack holds {self.layers}.")
        return layer

    @property
    def module(self) -> Any:
        """The game's module, as this launch ran it."""
        return self.session.app.module

    @property
    def orientation(self) -> str:
        """The interface's orientation, which stays put if the game does not allow the device's."""
        return self.session.device.orientation

    @property
    def viewport(self) -> Rect:
        """The area that the game draws in, in game units."""
        return self.session.device.viewport

    @property
    def safe_area(self) -> Rect:
        """The part of the viewport that is clear of the notch and the home indicator."""
        return self.session.device.mapping.safe_area

    @property
    def texts(self) -> list[str]:
        """The texts in view, in the order drawn."""
        return queries.current_scene(self.session).texts

    @property
    def frame_stats(self) -> FrameStats:
        """What the latest frame would cost on the phone: `draw_calls`, `quads` and `overdraw`."""
        from simulator.render.stats import frame_stats  # it takes over 1 ms, and few tests ask

        return frame_stats(self.session.current_frame())

    def audit(self) -> list[Finding]:
        """Layout and budget findings for the latest frame, each with `kind`, `target` and `message`."""
        from simulator.driver.audit import audit_frame  # it takes 2 ms, and most tests audit nothing

        return audit_frame(queries.current_scene(self.session), self.session.device)

    def describe(self) -> str:
        """The screen as short text: each layer, its controls with their place and state, its texts and its sprites."""
        return queries.describe(self.session)

    def find_all(self, target: Target) -> list[Drawn]:
        """The texts and sprites in view that match, topmost first, each with `.rect` and `.layer`."""
        return queries.matches(self.session, target)

    @property
    def keyboard_visible(self) -> bool:
        """Whether the keyboard is up, or on its way up."""
        return self.session.device.keyboard.visible

    @property
    def sounds(self) -> list[PlayedSound]:
        """The names of all the sounds played, each with `.frame`, `.volume`, `.loop`, `.pitch` and `.pan`."""
        return self.session.sounds.all()

    @property
    def music(self) -> str | None:
        """The name of the music that is playing, or None."""
        return self.session.device.speaker.music

    @property
    def vibrations(self) -> int:
        """How many times the device has vibrated."""
        return self.session.device.speaker.vibrations

    @property
    def storage(self) -> Storage:
        """The game's storage."""
        return self.session.device.storage

    @property
    def texture_bytes(self) -> int:
        """The bytes of texture memory in use."""
        return self.session.device.textures.bytes

    def screenshot(self, path: PathLike | None = None) -> NDArray[np.uint8]:
        """The whole screen as height × width × 3 device pixels, upright. With `path` it is also saved."""
        from simulator.render.software.rasteriser import rasterise  # a browser has no renderer in Python

        pixels = rasterise(self.session.current_frame())
        if path is not None:
            from simulator.render.image_files import save_image  # Pillow takes 20 ms, and a browser has none

            save_image(path, pixels)
        return pixels

    def assert_screenshot(self, name: str, *, tolerance: int = 2, max_pixels: int = 0) -> None:
        """Compare the screen with a stored picture. Up to `max_pixels` may differ by more than `tolerance` levels."""
        from simulator.driver.screenshots import assert_screenshot  # it needs Pillow, as above

        __tracebackhide__ = True
        assert_screenshot(self.session, name, tolerance, max_pixels)

    def save_recording(self, path: PathLike, *, overwrite: bool = False) -> Path:
        """Write all that has happened as a recording, and return its path."""
        return self.session.save_recording(path, overwrite=overwrite)

    def _do(self, kind: str, /, **data: Any) -> None:
        self.session.send(kind, **data)
        self.session.step()
