"""The kinds of event that a layer can keep from those below, and the handlers that receive them."""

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
TOUCH, GESTURE, SENSOR, KEYBOARD, UPDATE, RENDER = 1, 2, 4, 8, 16, 32
ALL = int(Event.ALL)

# handler: (the flag that blocks it, the name of its argument)
HANDLERS: dict[str, tuple[int, str | None]] = {
    "on_touch_began": (TOUCH, "touch"),
    "on_touch_moved": (TOUCH, "touch"),
    "on_touch_ended": (TOUCH, "touch"),
    "on_touch_cancelled": (TOUCH, "touch"),
    "on_click": (TOUCH, "touch"),
    "on_input": (TOUCH, "input"),
    "on_double_tap": (GESTURE, "touch"),
    "on_long_press": (GESTURE, "touch"),
    "on_swipe": (GESTURE, "swipe"),
    "on_pan": (GESTURE, "pan"),
    "on_pinch": (GESTURE, "pinch"),
    "on_twist": (GESTURE, "twist"),
    "on_stroke": (GESTURE, "stroke"),
    "on_accelerate": (SENSOR, "acceleration"),
    "on_shake": (SENSOR, "acceleration"),
    "on_proximity": (SENSOR, "proximity"),
    "on_location": (SENSOR, "location"),
    "on_microphone": (SENSOR, "microphone"),
    "on_compass": (SENSOR, "compass"),
    "on_gyroscope": (SENSOR, "gyroscope"),
    "on_photo": (SENSOR, "image"),
    "on_text": (KEYBOARD, "text"),
    "on_update": (UPDATE, "dt"),
    "on_render": (RENDER, "canvas"),
    "on_transition": (RENDER, "canvas"),
    "on_add": (0, None),
    "on_remove": (0, None),
    "on_blur": (0, None),
    "on_focus": (0, None),
    "on_rotate": (0, "orientation"),
    "on_suspend": (0, "reason"),
    "on_resume": (0, None),
    "on_memory_warning": (0, None),
    "on_terminate": (0, None),
}
