"""All that a game imports."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from engine.assets.image import Frame, Image
from engine.assets.loading import load_image
from engine.display.color import Color
from engine.errors import (
    AssetError,
    InvalidValueError,
    MissingHardwareError,
    PocketsimError,
    PocketsimWarning,
    UsageError,
)
from engine.events import Event
from engine.game import Game
from engine.geometry import Rect, Vec
from engine.graphics.animation import Animation
from engine.graphics.batch import SpriteBatch
from engine.graphics.camera import Camera
from engine.graphics.canvas import Canvas
from engine.graphics.nine_slice import NineSlice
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
from engine.stack import Stack
from engine.storage import Storage
from engine.timing import Timer
from engine.tween import Tween
from engine.ui.button import Button
from engine.ui.control import Control
from engine.ui.joystick import Joystick
from engine.ui.menu import Menu
from engine.ui.pause import PauseOverlay

__version__ = "0.2.0"

# Imported on first use, since most games start without them.
_LATER = {
    "CollisionMap": "engine.collision.map",
    "Group": "engine.graphics.group",
    "MapObject": "engine.tiled.objects",
    "Match": "engine.input.strokes",
    "Mesh": "engine.graphics.mesh",
    "Movement": "engine.graphics.sweep",
    "Particles": "engine.particles.emitter",
    "ScrollView": "engine.ui.scroll_view",
    "Slider": "engine.ui.slider",
    "StrokeRecognizer": "engine.input.strokes",
    "TextField": "engine.ui.text_field",
    "Tile": "engine.tiled.tileset",
    "TileLayer": "engine.tiled.tile_layer",
    "TiledMap": "engine.tiled.map",
    "Toggle": "engine.ui.toggle",
    "asset_path": "engine.resources",
    "load_atlas": "engine.assets.atlas",
    "load_map": "engine.tiled.map",
    "load_sheet": "engine.resources",
    "stroke_shape": "engine.input.strokes",
}

if TYPE_CHECKING:
    from engine.assets.atlas import load_atlas
    from engine.collision.map import CollisionMap
    from engine.graphics.group import Group
    from engine.graphics.mesh import Mesh
    from engine.graphics.sweep import Movement
    from engine.input.strokes import Match, StrokeRecognizer, stroke_shape
    from engine.particles.emitter import Particles
    from engine.resources import asset_path, load_sheet
    from engine.tiled.map import TiledMap, load_map
    from engine.tiled.objects import MapObject
    from engine.tiled.tile_layer import TileLayer
    from engine.tiled.tileset import Tile
    from engine.ui.scroll_view import ScrollView
    from engine.ui.slider import Slider
    from engine.ui.text_field import TextField
    from engine.ui.toggle import Toggle
else:

    def __getattr__(name: str) -> Any:
        if name not in _LATER:
            raise AttributeError(f"module 'engine' has no attribute {name!r}")
        return getattr(import_module(_LATER[name]), name)


__all__ = [
    "Acceleration", "Animation", "AssetError", "Button", "Camera", "Canvas", "CollisionMap", "Color", "Compass",
    "Control", "Event", "Frame", "Game", "Group", "Gyroscope", "Image", "Input", "InvalidValueError", "Joystick",
    "Layer", "Location", "MapObject", "Match", "Menu", "Mesh", "Microphone", "MissingHardwareError", "Movement",
    "Music", "NineSlice", "Pan", "Particles", "PauseOverlay", "Pinch", "PocketsimError", "PocketsimWarning",
    "Proximity", "Rect", "Screen", "ScrollView", "Slider", "Sound", "Sprite", "SpriteBatch", "Stack", "Storage",
    "Stroke", "StrokeRecognizer", "Swipe", "Text", "TextField", "Tile", "TileLayer", "TileMap", "TiledMap", "Timer",
    "Toggle", "Touch", "Tween", "Twist", "UsageError", "Vec", "asset_path", "load_atlas", "load_image", "load_map",
    "load_sheet", "stroke_shape",
]  # fmt: skip
