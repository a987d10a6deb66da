"""`Host`: all that the engine knows of the device that it runs on."""

from __future__ import annotations

from collections.abc import Set
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from engine.assets.images.image import Image
from engine.geometry.screen_mapping import ScreenMapping
from engine.geometry.vectors import Rect
from engine.host.storage import Storage


class TextureService(Protocol):
    """Texture memory and its limits."""

    def admit(self, image: Image) -> bool:
        """Apply the rules for a single texture. False means that the GPU would draw it white."""

    def admit_repeating(self, image: Image) -> bool:
        """As `admit`, for a texture that is drawn repeated."""

    def charge(self, image: Image, holder: object) -> None:
        """Keep `image` in memory for `holder`."""

    def release(self, holder: object, image: Image | None = None) -> None:
        """End the holder's use of `image`, or of all its images."""


class PlayOptions(NamedTuple):
    """How a sound is to be played."""

    volume: float
    loop: bool
    pitch: float
    pan: float
    fade: float  # seconds
    voices: int  # the most plays of its file that may sound at once


class SpeakerService(Protocol):
    """Sound and vibration. `sound` is the object that a voice belongs to."""

    master_volume: float
    paused: bool

    def duration(self, path: Path) -> float:
        """A file's length in seconds. Raises AssetError if it cannot be played."""

    def play(self, sound: object, name: str, path: Path, options: PlayOptions, *, music: bool) -> None: ...

    def volume(self, sound: object, name: str, *, music: bool) -> float | None: ...
    def set_volume(self, sound: object, name: str, volume: float, *, music: bool) -> None: ...

    def set_paused(self, sound: object, name: str, paused: bool, *, music: bool) -> None: ...

    def stop(self, sound: object, name: str, fade: float, *, music: bool) -> None: ...

    def set_master_volume(self, volume: float) -> None: ...

    def set_all_paused(self, paused: bool) -> None: ...

    def vibrate(self) -> None: ...


class KeyboardService(Protocol):
    """The on-screen keyboard."""

    visible: bool

    def show(self) -> None: ...

    def hide(self) -> None: ...

    @property
    def rect(self) -> Rect:
        """The part of the viewport that it covers, which changes as it slides."""


class KeysService(Protocol):
    """A hardware keyboard and a controller."""

    def read(self) -> Set[str]:
        """The held keys, as the layer whose code is running may know them."""


class SensorService(Protocol):
    """The sensors' latest readings."""

    def has(self, name: str) -> bool: ...

    def can_read(self, name: str) -> bool:
        """Whether the device has it, or the host stands in for it."""

    def read(self, name: str) -> Any:
        """A sensor's reading. Raises MissingHardwareError if the device lacks it."""


class ClockService(Protocol):
    """The date and time."""

    @property
    def now(self) -> datetime: ...


class LanguageService(Protocol):
    """The player's language."""

    @property
    def tag(self) -> str: ...


class NetworkService(Protocol):
    """Requests and their replies."""

    @property
    def online(self) -> bool: ...

    def start(self, request: Any, headers: dict[str, str], timeout: float, fetch: Any) -> None:
        """Make a `Request`, and give its `Fetch` the response in a later frame."""


class SharingService(Protocol):
    """What a game hands to the system."""

    def open_url(self, url: str) -> None: ...

    def share(self, text: str, url: str | None) -> None: ...

    def share_recording(self) -> None: ...


class Host(Protocol):
    """What the engine asks of a device. `Runtime` is what a device may ask of the engine."""

    name: str
    frame: int
    orientation: str
    mapping: ScreenMapping
    viewport: Rect  # the mapping's
    scale: float  # pixels to a physical point
    active: bool  # False during a call, while locked and in the background

    @property
    def storage(self) -> Storage: ...

    @property
    def clock(self) -> ClockService: ...

    @property
    def language(self) -> LanguageService: ...

    @property
    def textures(self) -> TextureService: ...

    @property
    def speaker(self) -> SpeakerService: ...

    @property
    def keyboard(self) -> KeyboardService: ...

    @property
    def network(self) -> NetworkService: ...

    @property
    def sharing(self) -> SharingService: ...

    @property
    def keys(self) -> KeysService: ...

    @property
    def sensors(self) -> SensorService: ...
