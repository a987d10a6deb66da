"""The handlers that a layer may define, and the checks made when its class is defined."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from engine.errors import UsageError, nearest
from engine.events import HANDLERS

if TYPE_CHECKING:
    from engine.assets.image import Image
    from engine.graphics.canvas import Canvas
    from engine.input import sensors
    from engine.input.gesture_events import Pan, Pinch, Stroke, Swipe, Twist
    from engine.input.polling import Input
    from engine.input.text import Text
    from engine.input.touch import Touch

# What other engines call them, where spelling alone would suggest the wrong handler.
_ELSEWHERE = {
    "on_draw": "on_render", "on_paint": "on_render", "on_tick": "on_update", "on_step": "on_update",
    "on_tap": "on_click", "on_press": "on_click", "on_touch": "on_touch_began", "on_touch_down": "on_touch_began",
    "on_touch_up": "on_touch_ended", "on_mouse_down": "on_touch_began", "on_mouse_up": "on_touch_ended",
    "on_drag": "on_pan", "on_start": "on_add", "on_init": "on_add", "on_load": "on_add", "on_enter": "on_add",
    "on_exit": "on_remove", "on_pause": "on_suspend", "on_tilt": "on_accelerate", "on_key_down": "on_text",
}  # fmt: skip


MYPY = False
if MYPY:  # which would refuse a handler that leaves out its argument. Editors read the signatures below
    _any = cast("Callable[..., Any]", None)

    class Handlers:
        on_add = on_remove = on_focus = on_blur = on_update = on_render = on_touch_began = _any
        on_touch_moved = on_touch_ended = on_touch_cancelled = on_click = on_input = on_double_tap = _any
        on_long_press = on_swipe = on_pan = on_pinch = on_twist = on_stroke = on_accelerate = on_shake = _any
        on_proximity = on_location = on_microphone = on_compass = on_gyroscope = on_photo = on_text = _any
        on_rotate = on_suspend = on_resume = on_memory_warning = on_terminate = _any

else:

    class Handlers:
        """Each takes its one argument or none. An input handler returns True to keep its event from below."""

        # Empty on purpose: they are for editors to complete and for super() to reach, and are never dispatched to.
        def on_add(self) -> None: ...
        def on_remove(self) -> None: ...
        def on_focus(self) -> None: ...
        def on_blur(self) -> None: ...
        def on_update(self, dt: float) -> None: ...
        def on_render(self, canvas: Canvas) -> None: ...
        def on_touch_began(self, touch: Touch) -> bool | None: ...
        def on_touch_moved(self, touch: Touch) -> bool | None: ...
        def on_touch_ended(self, touch: Touch) -> bool | None: ...
        def on_touch_cancelled(self, touch: Touch) -> None: ...
        def on_click(self, touch: Touch) -> bool | None: ...
        def on_input(self, input: Input) -> bool | None: ...
        def on_double_tap(self, touch: Touch) -> bool | None: ...
        def on_long_press(self, touch: Touch) -> bool | None: ...
        def on_swipe(self, swipe: Swipe) -> bool | None: ...
        def on_pan(self, pan: Pan) -> bool | None: ...
        def on_pinch(self, pinch: Pinch) -> bool | None: ...
        def on_twist(self, twist: Twist) -> bool | None: ...
        def on_stroke(self, stroke: Stroke) -> bool | None: ...
        def on_accelerate(self, acceleration: sensors.Acceleration) -> bool | None: ...
        def on_shake(self, acceleration: sensors.Acceleration) -> bool | None: ...
        def on_proximity(self, proximity: sensors.Proximity) -> bool | None: ...
        def on_location(self, location: sensors.Location) -> bool | None: ...
        def on_microphone(self, microphone: sensors.Microphone) -> bool | None: ...
        def on_compass(self, compass: sensors.Compass) -> bool | None: ...
        def on_gyroscope(self, gyroscope: sensors.Gyroscope) -> bool | None: ...
        def on_photo(self, image: Image) -> bool | None: ...
        def on_text(self, text: Text) -> bool | None: ...
        def on_rotate(self, orientation: str) -> None: ...
        def on_suspend(self, reason: str) -> None: ...
        def on_resume(self) -> None: ...
        def on_memory_warning(self) -> None: ...
        def on_terminate(self) -> None: ...


def handler_table(cls: type) -> dict[str, bool]:
    """Check a layer class's handlers, its mixins' included. Returns whether each takes an argument."""
    members = {
        name: member
        for base in reversed(cls.__mro__)
        if base is not Handlers
        for name, member in vars(base).items()
        if name.startswith("on_")
    }
    table = {}
    for name, member in members.items():
        if isinstance(member, (staticmethod, classmethod)):
            table[name] = takes_argument(cls.__name__, name, getattr(cls, name), bound=True)
        elif callable(member):
            table[name] = takes_argument(cls.__name__, name, member, bound=not hasattr(member, "__get__"))
        elif name in HANDLERS and member is not None:
            raise UsageError(f"{cls.__name__}.{name} is a handler, so it must be a method: def {_example(name)}.")
    return table


def takes_argument(owner: str, name: str, function: Callable[..., Any], *, bound: bool) -> bool:
    """Whether a handler wants its argument. Raises if it could never be called."""
    if name not in HANDLERS:
        raise UsageError(
            f"{owner}.{name} is not a handler. Did you mean {_ELSEWHERE.get(name) or nearest(name, HANDLERS, 0)}? "
            "Every on_* method name is reserved, so give a method of your own another name."
        )
    argument, fix = HANDLERS[name][1], f"Write: def {_example(name)}."
    if inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function):
        raise UsageError(f"{owner}.{name} would never run: a handler cannot be async or yield. Use a Timer to wait.")
    signature = inspect.signature(function)
    names = list(signature.parameters)
    if not bound and (not names or names[0] == argument):
        raise UsageError(f"{owner}.{name} has no self. {fix}")
    if "canvas" in names and argument != "canvas":
        raise UsageError(f"{owner}.{name} is given no canvas: draw in on_render(self, canvas). {fix}")
    for count in (1, 0) if argument else (0,):
        try:
            signature.bind(*[None] * (count + (not bound)))
        except TypeError:
            continue
        return count == 1
    allowed = f"takes one argument, {argument}, or none" if argument else "takes no argument"
    raise UsageError(f"{owner}.{name}({', '.join(names)}) cannot be called: this handler {allowed}. {fix}")


def _example(name: str) -> str:
    argument = HANDLERS[name][1]
    return f"{name}(self, {argument})" if argument else f"{name}(self)"
