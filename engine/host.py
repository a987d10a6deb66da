"""`Host`: all that the engine knows of the device that it runs on."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Protocol

from engine.assets.image import Image
from engine.geometry import Rect
from engine.storage import Storage


class TextureMemory(Protocol):
    def admit(self, image: Image) -> bool:
        """Apply the rules for a single texture. False means that the GPU would draw it white."""

    def charge(self, image: Image, holder: object) -> None: ...

    def release(self, holder: object, image: Image | None = None) -> None: ...


class Speaker(Protocol):
    def duration(self, path: Path) -> float:
        """Raises AssetError if the file cannot be played."""

    def play(self, name: str, path: Path, volume: float, *, loop: bool, music: bool) -> None: ...

    def set_volume(self, name: str, volume: float) -> None: ...

    def stop(self, name: str) -> None: ...

    def vibrate(self) -> None: ...


class Keyboard(Protocol):
    def show(self) -> None: ...

    def hide(self) -> None: ...

    @property
    def visible(self) -> bool: ...

    @property
    def rect(self) -> Rect:
        """What it covers now, as it slides."""


class Sensors(Protocol):
    def has(self, name: str) -> bool: ...

    def read(self, name: str) -> Any:
        """Raises MissingHardwareError if the device lacks it."""


class Host(Protocol):
    frame: int
    orientation: str
    viewport: Rect

    @property
    def name(self) -> str: ...

    @property
    def scale(self) -> float: ...

    @property
    def active(self) -> bool:
        """False during a call, while locked and in the background."""

    @property
    def storage(self) -> Storage: ...

    @property
    def textures(self) -> TextureMemory: ...

    @property
    def speaker(self) -> Speaker: ...

    @property
    def keyboard(self) -> Keyboard: ...

    @property
    def sensors(self) -> Sensors: ...
