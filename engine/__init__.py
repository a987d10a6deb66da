"""All that a game imports."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from engine.assets.image import Frame, Image
from engine.assets.loading import load_image
from engine.errors import AssetError, MissingHardwareError, PocketsimError, PocketsimWarning
from engine.events import Event
from engine.game import Game
from engine.geometry import Rect, Vec
from engine.graphics.animation import Animation
from engine.graphics.batch import SpriteBatch
from engine.graphics.camera import Camera
from engine.graphics.canvas import Canvas
from engine.graphics.sprite import Sprite
from engine.graphics.tilemap import TileMap
from engine.input.gesture_events import Pan, Pinch, Stroke, Swipe, Twist
from engine.input.polling import Input
from engine.input.sensors import Acceleration, Compass, Gyroscope, Location, Microphone, Proximity
from engine.input.text import Text
from engine.input.touch import Touch
from engine.layer import Layer
from engine.screen import Screen
from engine.sound import Music, Sound
from engine.timing import Timer
from engine.tween import Tween
from engine.ui.button import Button
from engine.ui.joystick import Joystick
from engine.ui.menu import Menu
from engine.ui.pause import PauseOverlay

__version__ = "0.2.0"

# Imported on first use, since most games start without them.
_LATER = {
    "CollisionMap": "engine.collision.map",
    "Control": "engine.ui.control",
    "Group": "engine.graphics.group",
    "Mesh": "engine.graphics.mesh",
    "NineSlice": "engine.graphics.nine_slice",
    "Particles": "engine.particles.emitter",
    "ScrollView": "engine.ui.scroll_view",
    "Slider": "engine.ui.slider",
    "TextField": "engine.ui.text_field",
    "Toggle": "engine.ui.toggle",
    "asset_path": "engine.resources",
    "load_map": "engine.tiled.map",
    "load_sheet": "engine.resources",
    "Match": "engine.input.strokes",
    "StrokeRecognizer": "engine.input.strokes",
    "load_atlas": "engine.assets.atlas",
    "stroke_shape": "engine.input.strokes",
}

if TYPE_CHECKING:
    from engine.assets.atlas import load_atlas
    from engine.collision.map import CollisionMap
    from engine.input.strokes import Match, StrokeRecognizer, stroke_shape
else:

    def __getattr__(name: str) -> Any:
        if name not in _LATER:
            raise AttributeError(f"module 'engine' has no attribute {name!r}")
        return getattr(import_module(_LATER[name]), name)


__all__ = [
    "Acceleration", "Animation", "AssetError", "Button", "Camera", "Canvas", "CollisionMap", "Compass", "Event",
    "Frame", "Game", "Gyroscope", "Image", "Input", "Joystick", "Layer", "Location", "Match", "Menu", "Microphone",
    "MissingHardwareError", "Music", "Pan", "PauseOverlay", "Pinch", "PocketsimError", "PocketsimWarning",
    "Proximity", "Rect", "Screen", "Sound", "Sprite", "SpriteBatch", "Stroke", "StrokeRecognizer", "Swipe", "Text",
    "TileMap", "Timer", "Touch", "Tween", "Twist", "Vec", "load_atlas", "load_image", "stroke_shape",
]  # fmt: skip
