"""A game's `time` module."""

from __future__ import annotations

import calendar
import re
import time
from datetime import datetime, timedelta
from typing import Any

from simulator.device.dates import DeviceDatetime, calling_clock
from simulator.device.moments import EPOCH
from simulator.device.services.clock import SECOND

_UPTIMES = ("monotonic", "perf_counter")  # `process_time` stays real, so that a game can measure its own work
_ZONE_CONSTANTS = ("timezone", "altzone", "daylight", "tzname")


def replacements() -> dict[str, Any]:
    """The names that differ from the standard module's."""
    functions = _TimeFunctions()
    names = {name: getattr(functions, name) for name in dir(functions) if name[0] != "_" and hasattr(time, name)}
    for name in _UPTIMES:
        names[name] = functions.uptime
        names[f"{name}_ns"] = functions.uptime_ns
    return names | {"__getattr__": _other_name}


class _TimeFunctions:
    """They are bound methods so that, like the built-in ones, they take no `self` when a game's class holds them."""

    def time(self) -> float:
        return calling_clock().read() / SECOND

    def time_ns(self) -> int:
        return calling_clock().read() * 1000

    def uptime(self) -> float:
        return calling_clock().read_uptime() / SECOND

    def uptime_ns(self) -> int:
        return calling_clock().read_uptime() * 1000

    def clock_gettime(self, clock: int, /) -> float:
        return self.clock_gettime_ns(clock) / 1e9

    def clock_gettime_ns(self, clock: int, /) -> int:
        return self.time_ns() if clock == getattr(time, "CLOCK_REALTIME", None) else self.uptime_ns()

    def sleep(self, seconds: float, /) -> None:
        calling_clock().sleep(seconds)

    def gmtime(self, seconds: float | None = None, /) -> Any:
        return _as_struct(EPOCH + timedelta(seconds=self._whole(seconds)))

    def localtime(self, seconds: float | None = None, /) -> Any:
        return _as_struct(DeviceDatetime.fromtimestamp(self._whole(seconds), calling_clock().zone))

    def mktime(self, fields: Any, /) -> float:
        wall = EPOCH + timedelta(seconds=_wall_seconds(fields))
        local = wall.replace(tzinfo=calling_clock().zone)
        if fields[8] == 0 and local.dst():  # in the hour that comes twice, the second one is meant
            local = local.replace(fold=1)
        return local.timestamp()

    def asctime(self, fields: Any = None, /) -> str:
        return time.asctime(self.localtime() if fields is None else fields)

    def ctime(self, seconds: float | None = None, /) -> str:
        return time.asctime(self.localtime(seconds))

    def strftime(self, format: str, fields: Any = None, /) -> str:
        known = self.localtime() if fields is None else fields

        def with_zone(directive: re.Match[str]) -> str:
            """The system would fill these in from the computer's own zone."""
            if directive[0] not in ("%z", "%Z", "%s"):
                return directive[0]
            zoned = known if getattr(known, "tm_gmtoff", None) is not None else self.localtime(self.mktime(known))
            hours, minutes = divmod(abs(zoned.tm_gmtoff) // 60, 60)
            offset = f"{'-' if zoned.tm_gmtoff < 0 else '+'}{hours:02}{minutes:02}"
            return {"%z": offset, "%Z": zoned.tm_zone, "%s": str(_wall_seconds(zoned) - zoned.tm_gmtoff)}[directive[0]]

        return time.strftime(re.sub("%.", with_zone, format), known)

    def _whole(self, seconds: float | None) -> int:
        return int((self.time() if seconds is None else seconds) // 1)


def _other_name(name: str) -> Any:
    if name not in _ZONE_CONSTANTS:
        return getattr(time, name)
    clock = calling_clock()
    seasons = [_as_struct(datetime(clock.peek().year, month, 1, tzinfo=clock.zone)) for month in (1, 7)]
    winter, summer = sorted(seasons, key=lambda season: season.tm_gmtoff)
    values = {
        "timezone": -winter.tm_gmtoff,
        "altzone": -summer.tm_gmtoff,
        "daylight": int(winter.tm_gmtoff != summer.tm_gmtoff),
        "tzname": (winter.tm_zone, summer.tm_zone),
    }
    return values[name]


def _wall_seconds(fields: Any) -> int:
    """As in C, a field that is out of range carries over to the next."""
    years, month = divmod(fields[1] - 1, 12)
    return calendar.timegm((fields[0] + years, month + 1, *fields[2:6]))


def _as_struct(moment: datetime) -> time.struct_time:
    offset = int((moment.utcoffset() or timedelta()).total_seconds())
    return time.struct_time((*moment.timetuple()[:8], int(bool(moment.dst())), moment.tzname(), offset))
