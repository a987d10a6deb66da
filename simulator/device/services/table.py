"""The table of services, and all that they declare, by name."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from engine.errors import choose
from simulator.device.service import EffectType, EventType, LaunchSetting, MonkeyMove, Service
from simulator.device.services.body import Body
from simulator.device.services.camera import PhotoCamera
from simulator.device.services.clock import DeviceClock
from simulator.device.services.hinge import Hinge
from simulator.device.services.keyboard import Keyboard
from simulator.device.services.keys import Keys
from simulator.device.services.language import Language
from simulator.device.services.lifecycle import Lifecycle
from simulator.device.services.network import Network
from simulator.device.services.saved_data import SavedData
from simulator.device.services.sensors import Sensors
from simulator.device.services.sharing import Sharing
from simulator.device.services.speaker import Speaker
from simulator.device.services.textures import TextureMemory
from simulator.device.services.touch_screen import TouchScreen

# In the order in which the device calls them. Storage is last, since saving a wrong value raises.
SERVICES: list[type[Service]] = [
    Lifecycle,
    DeviceClock,
    Language,
    TextureMemory,
    TouchScreen,
    Body,
    Hinge,
    Sensors,
    PhotoCamera,
    Keyboard,
    Keys,
    Speaker,
    Network,
    Sharing,
    SavedData,
]


def event_types() -> Mapping[str, EventType]:
    """Every kind of hardware event."""
    return _by_name(table="events", key="kind")


def effect_types() -> Mapping[str, EffectType]:
    """Every kind of effect."""
    return _by_name(table="effects", key="kind")


def monkey_moves() -> Mapping[str, MonkeyMove]:
    """All that the monkey may do, other than with its fingers."""
    return _by_name(table="moves", key="name")


def streamed_handlers() -> set[str]:
    """The handlers that a service calls in every frame."""
    return {handler for service in SERVICES for handler in service.streamed_handlers}


def launch_settings() -> Mapping[str, LaunchSetting]:
    """The settings that the services take at launch."""
    return _by_name(table="settings", key="name")


def checked_settings(given: Mapping[str, Any]) -> dict[str, Any]:
    """The value of every launch setting, as a recording's header holds it."""
    declared = launch_settings()
    values = {name: setting.default for name, setting in declared.items()}
    for name, value in given.items():
        setting = declared[choose("launch setting", name, declared)]
        values[setting.name] = setting.check(value)
    return values


def _by_name(table: str, key: str) -> dict[str, Any]:
    services: tuple[type, ...] = tuple(SERVICES)
    return _rows_of(services, table, key)


@lru_cache(maxsize=8)
def _rows_of(services: tuple[type, ...], table: str, key: str) -> dict[str, Any]:
    rows: dict[str, Any] = {}
    for service in services:
        for row in getattr(service, table):
            name = getattr(row, key)
            if name in rows:
                raise TypeError(f"{service.__name__}.{table} has {name!r}, which is declared already. Rename it.")
            rows[name] = row
    return rows
