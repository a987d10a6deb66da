"""What the engine was doing for a sample, and the known remedy for doing too much of it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePath
from types import CodeType
from typing import NamedTuple

from simulator.session.error_report import is_our_file
from simulator.tools.profiler.sampler import COLLECTION, Sample


class Work(NamedTuple):
    """A kind of work, in a few words."""

    name: str
    advice: str = ""


OWN_CODE = Work(
    "the game's own code",
    "Work this out when its inputs change and keep the result, spread it over frames in a script, "
    "or do it for all items at once with numpy.",
)
GARBAGE = Work("garbage collection", "Make fewer objects in each frame, and keep the sprites and lists that you reuse.")
_SAVING = Work(
    "keeping the saved game",
    "Keep what changes in every frame on the layer, and store it at a checkpoint and in on_suspend. "
    "Split a large stored value among several keys.",
)
_TEXT = Work(
    "drawing text",
    "A text is laid out again when its words, size or width change. Draw a changing number apart from a long text, "
    "and grow a text with canvas.transform, not with size.",
)
_MAKING_SPRITES = Work("making sprites", "Make each Sprite once, in on_add, then move it and draw it again.")
_SHAPES = Work(
    "building shapes",
    "Use fewer points, or draw what does not change once, with render_image.",
)
_DRAWING = Work(
    "drawing",
    "Draw many things of one kind with a SpriteBatch, Particles or a TileMap, and what never changes once, "
    "with render_image.",
)

# Each is a part of "path:function". The first that fits any call of the stack wins, so the narrow ones come first.
_KINDS = {
    "importlib._bootstrap": Work(
        "importing a module",
        "A feature's code loads when it is first used. Use it once before play starts, as on the title screen.",
    ),
    "engine/assets/images/image.py:__init__": Work(
        "making an Image", "Make the Image once, in on_add, and not in every frame."
    ),
    "engine/assets/images/": Work("loading art", "Make the sprites in on_add, so that their art loads before play."),
    "engine/maps/tiled/": Work("loading a map", "Load the map once, in on_add."),
    "simulator/device/audio/": Work("loading a sound", "Make the Sound in on_add, so that it loads before play."),
    "engine/graphics/compositing.py:render_image": Work(
        "render_image", "Keep the Image that it returns, and call it again only when the picture changes."
    ),
    "engine/host/storage/": _SAVING,
    "simulator/device/services/saved_data.py": _SAVING,
    "engine/graphics/sprites/collision.py": Work(
        "testing for collisions",
        "Give collides a whole list or a SpriteBatch in one call, not one sprite at a time in a loop.",
    ),
    "engine/text/": _TEXT,
    "engine/graphics/text.py": _TEXT,
    "engine/graphics/canvas.py:text": _TEXT,
    "engine/graphics/sprites/sprite.py:__init__": _MAKING_SPRITES,
    "engine/graphics/sprites/sprite.py:__new__": _MAKING_SPRITES,
    "engine/graphics/shapes/": _SHAPES,
    "engine/graphics/particles/": Work("particles", "Lower the emitter's rate, or its particles' lifetime."),
    "engine/maps/": Work("a tile map"),
    "engine/ui/": Work("controls"),
    "engine/graphics/canvas.py": _DRAWING,
    "engine/graphics/sprites/sprite.py:": Work(
        "changing sprites", "Move many sprites at once through the arrays of a SpriteBatch."
    ),
    "engine/graphics/": Work("assembling the frame"),
    "engine/layers/timers.py": Work("timers and tweens"),
    "engine/layers/router.py": Work("routing touches"),
    "engine/input/": Work("routing touches"),
}


def work_of(sample: Sample) -> Work:
    """The kind of work that a sample found."""
    if sample == COLLECTION:
        return GARBAGE
    places = [f"{PurePath(code.co_filename).as_posix()}:{code.co_name}" for code in sample.called]
    for part, work in _KINDS.items():
        if any(part in place for place in places):
            return work
    return OWN_CODE if sample.game and not is_in_engine(sample.called) else Work("the engine")


def is_in_engine(called: Sequence[CodeType]) -> bool:
    """Whether a line of the game had called the engine, and not a library or nothing."""
    return bool(called) and is_our_file(called[0].co_filename)
