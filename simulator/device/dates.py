"""The `datetime` and `date` that a game gets: the standard ones, but with the device's clock and time zone."""

from __future__ import annotations

from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from typing import TYPE_CHECKING, Any, cast

from engine.host import context
from simulator.device.moments import EPOCH, MICROSECOND

if TYPE_CHECKING:
    from simulator.device.services.clock import DeviceClock


def calling_clock() -> DeviceClock:
    """The clock of the device that this call belongs to."""
    return cast("DeviceClock", context.runtime_for("The device's clock").host.clock)


def _local_zone() -> tzinfo | None:
    """The device's zone. A value may outlive its game, and then has the computer's, which None stands for."""
    return calling_clock().zone if context.runtime_or_none() else None


class _StandInType(type):
    """Makes a stand-in count every value of the standard class as its own. A game's subclass of it is ordinary."""

    def __instancecheck__(cls, value: object) -> bool:
        return type.__instancecheck__(_STANDARD.get(cls, cls), value)

    def __subclasscheck__(cls, other: type) -> bool:
        return type.__subclasscheck__(_STANDARD.get(cls, cls), other)


class DeviceDate(date, metaclass=_StandInType):
    """A date. Only making one depends on the clock, so its values are of the standard class."""

    __slots__ = ()

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return date.__new__(_STANDARD.get(cls, cls), *args, **kwargs)

    @classmethod
    def today(cls) -> Any:
        now = DeviceDatetime.now()
        return cls(now.year, now.month, now.day)

    @classmethod
    def fromtimestamp(cls, timestamp: float, /) -> Any:
        then = DeviceDatetime.fromtimestamp(timestamp)
        return cls(then.year, then.month, then.day)


class DeviceDatetime(datetime, metaclass=_StandInType):
    """A datetime whose local time is the device's. Pickles name this class, so it must stay in this module."""

    __slots__ = ()

    @classmethod
    def now(cls, tz: tzinfo | None = None) -> Any:
        return cls.at(calling_clock().read(), tz)

    @classmethod
    def today(cls) -> Any:
        return cls.now()

    @classmethod
    def utcnow(cls) -> Any:
        return cls.now(UTC).replace(tzinfo=None)

    @classmethod
    def fromtimestamp(cls, timestamp: float, tz: tzinfo | None = None) -> Any:
        return cls.at(round(timestamp * 1e6), tz)

    def timestamp(self) -> float:
        return datetime.timestamp(self._aware())

    def astimezone(self, tz: tzinfo | None = None) -> Any:
        converted = datetime.astimezone(self._aware(), tz or _local_zone())
        if tz is None:  # the standard method gives a fixed offset
            fixed = timezone(converted.utcoffset() or timedelta(), converted.tzname() or "")
            return converted.replace(tzinfo=fixed)
        return converted

    def __repr__(self) -> str:
        return ("datetime." if type(self) is DeviceDatetime else "") + super().__repr__()

    def __conform__(self, protocol: object) -> str:
        """sqlite3 finds its adapter for a datetime by the exact class, and otherwise asks this."""
        return self.isoformat(" ")

    @classmethod
    def at(cls, microseconds: int, tz: tzinfo | None) -> Any:
        """So long after 1970. It uses arithmetic, since Windows refuses a negative timestamp."""
        time = (EPOCH + microseconds * MICROSECOND).astimezone(tz or _local_zone())
        return cls(*time.timetuple()[:6], time.microsecond, tz, fold=time.fold)

    def _aware(self) -> datetime:
        return self if self.tzinfo else self.replace(tzinfo=_local_zone())


_STANDARD: dict[type, type] = {DeviceDate: date, DeviceDatetime: datetime}

# Messages show these names. Pickle uses `__qualname__`.
DeviceDate.__name__ = "date"
DeviceDatetime.__name__ = "datetime"
