"""To be deleted once the session passes real ends."""

from typing import Any

Services = Any


def default_services(options: object) -> None:
    """No real ends."""
