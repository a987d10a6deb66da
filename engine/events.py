"""The frame rate, and the kinds of event that a layer can block."""

from __future__ import annotations

import enum

FRAME_RATE = 60
DT = 1 / FRAME_RATE


class Event(enum.IntFlag):
    """The flags of a layer's `event_filter`: what lower layers don't get."""

    NONE = 0
    TOUCH = 1
    GESTURE = 2
    SENSOR = 4
    KEYBOARD = 8
    UPDATE = 16
    RENDER = 32
    INPUT = TOUCH | GESTURE | SENSOR | KEYBOARD
    ALL = INPUT | UPDATE | RENDER


# Plain integers, since arithmetic on an enum costs more than an idle frame.
TOUCH = 1
GESTURE = 2
SENSOR = 4
KEYBOARD = 8
UPDATE = 16
RENDER = 32
ALL = int(Event.ALL)
