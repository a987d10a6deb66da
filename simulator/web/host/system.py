"""The browser's own time, zone and language, from which a visit starts."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

from engine.errors import InvalidValueError
from simulator.device.moments import zone_named
from simulator.device.services.language import first_language

ZONES_FILE = "zones.zip"  # in the archive of a game that uses local time
PACKAGES_FOLDER = "packages"  # likewise, for a library that few games need


def visit_settings(folder: Path, facts: Mapping[str, Any]) -> dict[str, Any]:
    """The launch settings. A zone that the site has no data for keeps its present offset."""
    now = datetime.now(timezone(timedelta(minutes=facts.get("utc_offset", 0))))
    if (folder / ZONES_FILE).exists():
        sys.path.append(str(folder / ZONES_FILE))
        with suppress(InvalidValueError):
            now = now.astimezone(zone_named(facts.get("time_zone") or ""))
    return {"now": now, "language": first_language([facts.get("language") or ""])}
