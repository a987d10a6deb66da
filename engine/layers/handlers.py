"""The handlers that a layer may define, and the checks made when its class is defined."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from engine.errors import UsageError, nearest
from engine.events import GESTURE, KEYBOARD, RENDER, SENSOR, TOUCH, UPDATE

if TYPE_CHECKING:
    from engine.assets.images.image import Image
    from engine.geometry.vectors import Rect
    from engine.graphics.canvas import Canvas
    from engine.input import sensors
    from engine.input.controls import Text
    from engine.input.gestures import Pan, Pinch, Stroke, Swipe, Twist
    from engine.input.touch import Input, Touch

# What other engines call them, where spelling alone would suggest the wrong handler.
_ELSEWHERE = {
    "on_draw": "on_render",
    "on_paint": "on_render",
    "on_tick": "on_update",
    "on_step": "on_update",
    "on_tap": "on_click",
    "on_press": "on_click",
    "on_touch": "on_touch_began",
    "on_touch_down": "on_touch_began",
    "on_touch_up": "on_touch_ended",
    "on_mouse_down": "on_touch_began",
    "on_mouse_up": "on_touch_ended",
    "on_drag": "on_pan",
    "on_start": "on_add",
    "on_init": "on_add",
    "on_load": "on_add",
    "on_enter": "on_add",
    "on_exit": "on_remove",
    "on_pause": "on_suspend",
    "on_tilt": "on_accelerate",
    "on_key": "on_key_down",
    "on_key_press": "on_key_down",
    "on_key_release": "on_key_up",
    "on_touch_start": "on_touch_began",
}
# Only a method is one of these handlers, since a layer that draws keys may keep callbacks under such names.
_METHODS_ONLY = ("on_key_down", "on_key_up")


class HandlerSpec(NamedTuple):
    """What the engine knows of one handler."""

    flag: int  # of the event filter that blocks it; 0 if nothing does
    argument: str | None


HANDLERS: dict[str, HandlerSpec] = {}


def handler(flag: int = 0) -> Callable[[Callable[..., object]], Any]:
    """List a method in HANDLERS. The result is untyped, so that a checker lets an override leave out the argument."""

    def register(method: Callable[..., object]) -> Any:
        code = method.__code__
        HANDLERS[method.__name__] = HandlerSpec(flag, code.co_varnames[1] if code.co_argcount > 1 else None)
        return method

    return register


class Handlers:
    """The handlers of a layer. Each takes its one argument or none; an input handler returns True to consume its event.

    These are for editors to complete and for `super()` to reach. The engine calls only a subclass's own.
    """

    @handler()
    def on_add(self) -> None:
        """The layer has been put on the stack."""

    @handler()
    def on_remove(self) -> None:
        """The layer has left the stack."""

    @handler()
    def on_focus(self) -> None:
        """Touches reach the layer again."""

    @handler()
    def on_blur(self) -> None:
        """A layer above has blocked touches."""

    @handler(UPDATE)
    def on_update(self, dt: float) -> None:
        """Advance the game by one frame of `dt` seconds."""

    @handler(RENDER)
    def on_render(self, canvas: Canvas) -> None:
        """Draw the layer."""

    @handler(TOUCH)
    def on_touch_began(self, touch: Touch) -> bool | None:
        """A finger came down."""

    @handler(TOUCH)
    def on_touch_moved(self, touch: Touch) -> bool | None:
        """A finger moved."""

    @handler(TOUCH)
    def on_touch_ended(self, touch: Touch) -> bool | None:
        """A finger lifted."""

    @handler(TOUCH)
    def on_touch_cancelled(self, touch: Touch) -> None:
        """A finger no longer reaches this layer."""

    @handler(TOUCH)
    def on_click(self, touch: Touch) -> bool | None:
        """A finger lifted near where it came down."""

    @handler(TOUCH)
    def on_input(self, input: Input) -> bool | None:
        """Poll the layer's fingers, once a frame."""

    @handler(GESTURE)
    def on_double_tap(self, touch: Touch) -> bool | None:
        """A second tap closely followed the first."""

    @handler(GESTURE)
    def on_long_press(self, touch: Touch) -> bool | None:
        """A finger has rested for half a second."""

    @handler(GESTURE)
    def on_swipe(self, swipe: Swipe) -> bool | None:
        """A finger moved quickly in one direction."""

    @handler(GESTURE)
    def on_pan(self, pan: Pan) -> bool | None:
        """Fingers are being dragged."""

    @handler(GESTURE)
    def on_pinch(self, pinch: Pinch) -> bool | None:
        """Two fingers are moving apart or together."""

    @handler(GESTURE)
    def on_twist(self, twist: Twist) -> bool | None:
        """Two fingers are turning."""

    @handler(GESTURE)
    def on_stroke(self, stroke: Stroke) -> bool | None:
        """One of `stroke_templates` was drawn."""

    @handler(SENSOR)
    def on_accelerate(self, acceleration: sensors.Acceleration) -> bool | None:
        """The accelerometer has a reading."""

    @handler(SENSOR)
    def on_shake(self, acceleration: sensors.Acceleration) -> bool | None:
        """The device was shaken."""

    @handler(SENSOR)
    def on_proximity(self, proximity: sensors.Proximity) -> bool | None:
        """The phone came near the face, or left it."""

    @handler(SENSOR)
    def on_location(self, location: sensors.Location) -> bool | None:
        """The location changed."""

    @handler(SENSOR)
    def on_microphone(self, microphone: sensors.Microphone) -> bool | None:
        """The microphone's level changed."""

    @handler(SENSOR)
    def on_compass(self, compass: sensors.Compass) -> bool | None:
        """The heading changed."""

    @handler(SENSOR)
    def on_gyroscope(self, gyroscope: sensors.Gyroscope) -> bool | None:
        """The gyroscope has a reading."""

    @handler(SENSOR)
    def on_photo(self, image: Image) -> bool | None:
        """The camera took a photo."""

    @handler(KEYBOARD)
    def on_text(self, text: Text) -> bool | None:
        """A character was typed."""

    @handler(KEYBOARD)
    def on_key_down(self, key: str) -> bool | None:
        """A key, or a controller's button, went down."""

    @handler(KEYBOARD)
    def on_key_up(self, key: str) -> None:
        """A key that this layer saw go down came up, or no longer reaches the layer."""

    @handler()
    def on_rotate(self, orientation: str) -> None:
        """The interface turned."""

    @handler()
    def on_resize(self, viewport: Rect) -> None:
        """The viewport or its safe area changed without a rotation."""

    @handler()
    def on_suspend(self, reason: str) -> None:
        """The game is about to lose input, because of "lock", "call" or "home"."""

    @handler()
    def on_resume(self) -> None:
        """The game has input again."""

    @handler()
    def on_memory_warning(self) -> None:
        """The system is short of memory."""

    @handler()
    def on_terminate(self) -> None:
        """The game is about to end."""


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
        elif name in HANDLERS and member is not None and name not in _METHODS_ONLY:
            raise UsageError(f"{cls.__name__}.{name} is a handler, so it must be a method: def {_example(name)}.")
    return table


def takes_argument(owner: str, name: str, function: Callable[..., Any], *, bound: bool) -> bool:
    """Whether a handler wants its argument. Raises if it could never be called."""
    if name not in HANDLERS:
        raise _not_a_handler(owner, name)
    argument = HANDLERS[name].argument
    fix = f"Write: def {_example(name)}."
    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        raise UsageError(f"{owner}.{name} would never run: a handler cannot yield. To wait, use async def and await.")
    if inspect.iscoroutinefunction(function) and HANDLERS[name].flag in (UPDATE, RENDER):
        raise UsageError(
            f"{owner}.{name} cannot be async, since it runs in every frame. Move what waits to an async def "
            "on_add(self), or to another async def method, and start that once with Script(self.method())."
        )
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


def bound_handlers(layer: object, table: dict[str, bool]) -> dict[str, Callable[[Any], object]]:
    """A layer's handlers, each as a function of one argument. `table` is its class's `handler_table`."""
    table = dict(table)
    for name, value in vars(layer).items():
        if name in _METHODS_ONLY and name not in table:
            continue
        if name.startswith("on_") and callable(value) and hasattr(type(layer), name):
            table[name] = takes_argument(type(layer).__name__, name, value, bound=True)
    return {
        name: getattr(layer, name) if wants_argument else _ignoring_argument(getattr(layer, name))
        for name, wants_argument in table.items()
    }


def _ignoring_argument(method: Callable[[], object]) -> Callable[[Any], object]:
    return lambda _: method()


def _not_a_handler(owner: str, name: str) -> UsageError:
    subject = name.removeprefix("on_")
    similar = nearest(subject, [known.removeprefix("on_") for known in HANDLERS], 0.7)
    meant = _ELSEWHERE.get(name) or (similar and f"on_{similar}")
    return UsageError(
        f"{owner}.{name} is not a handler.{f' Did you mean {meant}?' if meant else ''} "
        f"Every on_* method name is reserved, so rename a method of your own, for example to handle_{subject}."
    )


def _example(name: str) -> str:
    argument = HANDLERS[name].argument
    return f"{name}(self, {argument})" if argument else f"{name}(self)"
