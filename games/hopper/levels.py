"""The levels and their order. A finished level is saved under its name, as the most stars taken in it."""

from collections.abc import Container

LEVELS = {  # the title for each map
    "meadow": "Meadow",
    "sunset_ridge": "Sunset Ridge",
    "moonlit_marsh": "Moonlit Marsh",
}
ORDER = list(LEVELS)


def level_after(name: str) -> str | None:
    """The next level, or None after the last."""
    if name == ORDER[-1]:
        return None
    return ORDER[ORDER.index(name) + 1]


def is_open(name: str, finished: Container[str]) -> bool:
    """A level opens when the one before it has been finished."""
    if name == ORDER[0]:
        return True
    previous = ORDER[ORDER.index(name) - 1]
    return previous in finished
