"""A moment and its time zone as text, as in 2027-03-28T01:59:00+01:00[Europe/Berlin], the form of RFC 9557."""

from __future__ import annotations

import re
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from typing import NamedTuple

from engine.errors import InvalidValueError, did_you_mean

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)
YEARS = range(1900, 9000)

_ZONE_AT_END = re.compile(r"(?:\[([A-Za-z][\w+/-]*)\]|\s([A-Za-z][\w+/-]+))$", re.ASCII)
_MAX_LENGTH = 100


class Moment(NamedTuple):
    """A time with a fixed offset, and the name of its zone if it has one. Holding one needs no zone data."""

    time: datetime
    zone_name: str | None = None

    def __str__(self) -> str:
        return self.time.isoformat() + (f"[{self.zone_name}]" if self.zone_name else "")

    @property
    def microseconds(self) -> int:
        """Since 1970."""
        return (self.time - EPOCH) // MICROSECOND

    def zone(self) -> tzinfo:
        """Its time zone, with summer time if it has a name."""
        return zone_named(self.zone_name) if self.zone_name else self.time.tzinfo or UTC


def parse_moment(when: object, zone: tzinfo = UTC) -> Moment:
    """A datetime, a date or ISO text. One that has no zone is in `zone`."""
    name = None
    if isinstance(when, datetime):
        time = when
    elif isinstance(when, date):
        time = datetime(when.year, when.month, when.day)
    else:
        time, name = _parse_text(when)
    if time.year not in YEARS:
        raise InvalidValueError(f"The time is in the year {time.year}. It takes one from {YEARS[0]} to {YEARS[-1]}.")
    if time.tzinfo is None:
        time = time.replace(tzinfo=zone_named(name) if name else zone)
    name = name or getattr(time.tzinfo, "key", None)
    offset = timezone(time.utcoffset() or timedelta())
    return Moment(datetime.combine(time.date(), time.time(), offset), name)


def checked_moment(when: object, zone: tzinfo = UTC) -> str:
    """A user's time as text, once its zone is known to exist."""
    moment = parse_moment(when, zone)
    moment.zone()
    return str(moment)


def zone_named(name: str) -> tzinfo:
    """The zone of this name in the IANA database."""
    if name == "UTC":
        return UTC
    import zoneinfo  # takes some milliseconds, and most games never need it

    try:
        return zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        hint = did_you_mean(name, sorted(zoneinfo.available_timezones()))
        raise InvalidValueError(
            f"There is no time zone {name!r}.{hint} It takes a name such as Europe/Berlin, or an offset such as +01:00."
        ) from None


def _parse_text(when: object) -> tuple[datetime, str | None]:
    problem = ""
    if isinstance(when, str) and len(when) <= _MAX_LENGTH:
        text = when.strip()
        name = None
        if named := _ZONE_AT_END.search(text):
            name = named[1] or named[2]
            text = text[: named.start()].rstrip()
        try:
            return datetime.fromisoformat(re.sub("z$", "Z", text)), name
        except ValueError as error:
            problem = "" if "isoformat" in str(error) else f" ({error})"
    raise InvalidValueError(
        f"The time is {when!r:.60}{problem}. It takes a datetime, or ISO text such as 2027-12-24, "
        "2027-12-24T18:30+01:00 or '2027-12-24 18:30 Europe/Berlin'."
    )
