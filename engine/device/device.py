"""`self.device`: the phone as a game sees it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Set
from datetime import datetime
from typing import Any

from engine.device.links import LINK_SCHEMES, checked_url
from engine.device.network import Fetch, Response, checked_timeout, make_request
from engine.device.sound import Audio
from engine.errors import UsageError, choose, did_you_mean
from engine.events import DT
from engine.geometry.vectors import Rect
from engine.host import context
from engine.host.protocols import Host
from engine.input.sensors import HARDWARE, SENSORS, Acceleration


class GameKeyboard:
    """The on-screen keyboard. What is typed on it reaches `on_text`."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self.shown_by: object = None

    def show(self) -> None:
        """Slide the keyboard up. It stays until `hide()`, or until the layer that asked for it leaves the stack."""
        runtime = context.running.get()
        self.shown_by = runtime.current if runtime else context.calling_layer()
        self._host.keyboard.show()

    def hide(self) -> None:
        """Slide the keyboard away."""
        self._host.keyboard.hide()

    @property
    def visible(self) -> bool:
        """Whether the keyboard is up, or on its way up."""
        return self._host.keyboard.visible

    @property
    def rect(self) -> Rect:
        """The part of the viewport that it covers now; no height while it is hidden."""
        return self._host.keyboard.rect


class GameDevice:
    """The phone as a game sees it. Each sensor is an attribute, such as `compass`, that gives its latest reading."""

    __slots__ = ("_host", "audio", "keyboard")

    def __init__(self, host: Host) -> None:
        self._host = host
        self.keyboard = GameKeyboard(host)
        self.audio = Audio(host.speaker)

    @property
    def name(self) -> str:
        """The device's name, such as "iPhone 4"."""
        return self._host.name

    @property
    def scale(self) -> float:
        """Pixels to a physical point."""
        return self._host.scale

    @property
    def safe_area(self) -> Rect:
        """The part of the viewport that is clear of the notch and the home indicator."""
        return self._host.mapping.safe_area

    @property
    def fold(self) -> Rect | None:
        """The strip of the viewport that lies in a half-open phone's fold, or None. Keep controls out of it."""
        return self._host.mapping.fold

    @property
    def clear_area(self) -> Rect:
        """The safe area or, on a half-open phone, the larger part of it that lies to one side of the fold."""
        return self._host.mapping.clear_area

    @property
    def orientation(self) -> str:
        """The interface's orientation."""
        return self._host.orientation

    @property
    def frame(self) -> int:
        """The number of frames that have run."""
        return self._host.frame

    @property
    def time(self) -> float:
        """Simulated seconds since the device started; they never pause."""
        return self._host.frame * DT

    @property
    def now(self) -> datetime:
        """The date and time, in the device's time zone. It runs with simulated time."""
        return self._host.clock.now

    @property
    def language(self) -> str:
        """The player's language, as a tag such as "ja-JP"."""
        return self._host.language.tag

    @property
    def accelerometer(self) -> Acceleration:
        """The accelerometer's latest reading."""
        reading: Acceleration = self._host.sensors.read("accelerometer")
        return reading

    @property
    def keys(self) -> Set[str]:
        """The set of keys and controller's buttons that are held. It is empty for a layer whose keys are blocked."""
        return self._host.keys.read()

    def has(self, hardware: str) -> bool:
        """Whether the device has this sensor, a "camera" or "vibration"."""
        return self._host.sensors.has(choose("hardware", hardware, HARDWARE))

    def vibrate(self) -> None:
        """Vibrate briefly. As on the phone, this does nothing on a device with no motor."""
        self._host.speaker.vibrate()

    @property
    def online(self) -> bool:
        """Whether there is a network. A request may fail all the same."""
        return self._host.network.online

    def fetch(
        self,
        url: str,
        *,
        method: str = "GET",
        json: Any = None,
        body: str | bytes | None = None,
        headers: Mapping[str, str] | None = None,
        timeout: float = 10,
        then: Callable[[Response], object] | None = None,
    ) -> Fetch:
        """Start an HTTP request. `then(response)` runs in a later update of this layer; or await the result.

        `json` or `body` makes a GET into a POST. A failure is a response whose status is 0, and not an exception.
        """
        request, checked_headers = make_request(url, method, json, body, headers)
        seconds = checked_timeout(timeout)
        fetch = Fetch(then)
        self._host.network.start(request, checked_headers, seconds, fetch)
        return fetch

    def open_url(self, url: str) -> None:
        """Open an http, https or mailto address outside the game."""
        self._host.sharing.open_url(checked_url(url, LINK_SCHEMES, "open_url"))

    def share(self, text: str, url: str | None = None) -> None:
        """Offer a text, and perhaps a link, to the player's other apps."""
        if not isinstance(text, str):
            raise UsageError(f'share takes text, such as f"I scored {{score}}!", not {text!r:.60}.')
        self._host.sharing.share(str(text), None if url is None else checked_url(url, LINK_SCHEMES, "share"))

    def share_recording(self) -> None:
        """Offer the player this session as a file, which they can send to you. Nothing is uploaded."""
        self._host.sharing.share_recording()

    def __getattr__(self, name: str) -> Any:
        if name in SENSORS:
            return self._host.sensors.read(name)
        known = [*SENSORS, *(attribute for attribute in dir(type(self)) if not attribute.startswith("_"))]
        raise AttributeError(f"The device has no attribute {name!r}.{did_you_mean(name, known)}")
