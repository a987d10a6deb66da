"""Time zone data for the browser, whose Python has none. Only a game that may need it gets it."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Collection
from functools import cache
from importlib import metadata

from simulator.web.export.archives import Files
from simulator.web.host.system import ZONES_FILE

# Without one of these names, code cannot tell one zone from another.
_LOCAL_TIME_NAMES = {
    *("now", "today", "fromtimestamp", "timestamp", "astimezone", "zoneinfo", "ZoneInfo", "available_timezones"),
    *("localtime", "mktime", "strftime", "ctime", "asctime", "timezone", "altzone", "daylight", "tzname"),
}


def zone_files(mentioned: Collection[str]) -> Files:
    """What to add to the archive of a game whose code has these names."""
    return {} if _LOCAL_TIME_NAMES.isdisjoint(mentioned) else {ZONES_FILE: _zones()}


@cache
def _zones() -> bytes:
    """The `tzdata` package and its licence. It is left uncompressed, since its files compress far better together."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in sorted(metadata.files("tzdata") or ()):
            if file.parts[0] == "tzdata" and file.suffix not in (".pyc", ".tab", ".zi"):
                archive.writestr(zipfile.ZipInfo(file.as_posix()), file.read_binary())
            elif file.name.startswith("LICENSE"):  # `importlib.metadata` would take its own folder for a whole package
                archive.writestr(zipfile.ZipInfo(f"tzdata/{file.name}"), file.read_binary())
    return buffer.getvalue()
