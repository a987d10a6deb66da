"""The names of the orientations, by the side that the home button is on."""

from __future__ import annotations

from collections.abc import Iterable

from engine.errors import InvalidValueError, choose
from engine.geometry.vectors import Vec

# Each is a quarter turn anticlockwise from the one before.
ORIENTATIONS = ("portrait", "landscape_right", "portrait_upside_down", "landscape_left")
FLAT = ("face_up", "face_down")  # ways to hold the device that leave the interface as it was


def one_orientation(name: object, *, flat: bool = False) -> str:
    """The checked name of one orientation. `flat` also allows face up and face down."""
    name = choose("orientation", name, (*ORIENTATIONS, "landscape", *(FLAT if flat else ())))
    return "landscape_right" if name == "landscape" else name


def allowed_orientations(names: str | Iterable[str] | None) -> tuple[str, ...]:
    """The orientations that `Game(orientations=…)` means."""
    if names is None:
        return ORIENTATIONS
    allowed: list[str] = []
    is_several = isinstance(names, Iterable) and not isinstance(names, str)
    for name in names if is_several else [names]:
        allowed += ["landscape_right", "landscape_left"] if name == "landscape" else [one_orientation(name)]
    if not allowed:
        raise InvalidValueError("A game needs at least one orientation. Leave orientations out to allow all four.")
    return tuple(dict.fromkeys(allowed))


def turn(orientation: str, dx: float, dy: float) -> Vec:
    """A direction on the portrait panel, as a direction in the interface."""
    for _ in range(ORIENTATIONS.index(orientation)):
        dx, dy = dy, -dx
    return Vec(dx + 0.0, dy + 0.0)
