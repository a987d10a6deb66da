"""`Services`: the parts of a device that a host may supply."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from simulator.device.launch_options import LaunchOptions
from simulator.device.services.keyboard import Keyboard
from simulator.device.services.saved_data import SavedData
from simulator.device.services.sensors import Sensors
from simulator.device.services.speaker import Speaker
from simulator.device.services.textures import TextureMemory


@dataclass(frozen=True)
class Services:
    """What a `Device` is handed. Each belongs to one device."""

    saved: SavedData
    speaker: Speaker
    keyboard: Keyboard
    sensors: Sensors
    textures: TextureMemory


def default_services(options: LaunchOptions, duration: Callable[[Path], float] | None = None) -> Services:
    """The simulated services. `duration` measures a sound file, for a host that cannot decode one."""
    profile = options.profile
    return Services(
        SavedData(options.storage),
        Speaker("vibration" in profile.hardware, duration),
        Keyboard(profile),
        Sensors(profile),
        TextureMemory(profile, options.limits),
    )
