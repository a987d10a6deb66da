"""All that a game imports. Each name is loaded on first use, so that a game waits only for the parts that it needs."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

_NAMES_BY_MODULE = {
    "assets.atlas": "load_atlas",
    "assets.image": "Frame Image",
    "assets.loading": "load_image",
    "collision.map": "CollisionMap",
    "display.color": "Color",
    "errors": "AssetError InvalidValueError MissingHardwareError PocketsimError PocketsimWarning UsageError",
    "events": "Event",
    "game": "Game",
    "geometry": "Rect Vec",
    "graphics.animation": "Animation",
    "graphics.batch": "SpriteBatch",
    "graphics.camera": "Camera",
    "graphics.canvas": "Canvas",
    "graphics.group": "Group",
    "graphics.mesh": "Mesh",
    "graphics.nine_slice": "NineSlice",
    "graphics.sprite": "Sprite",
    "graphics.sweep": "Movement",
    "graphics.tilemap": "TileMap",
    "input.gesture_events": "Pan Pinch Stroke Swipe Twist",
    "input.polling": "Input",
    "input.sensors": "Acceleration Compass Gyroscope Location Microphone Proximity",
    "input.strokes": "Match StrokeRecognizer stroke_shape",
    "input.text": "Text",
    "input.touch": "Touch",
    "layer": "Layer",
    "particles.emitter": "Particles",
    "resources": "asset_path load_sheet",
    "screen": "Screen",
    "sound": "Music Sound",
    "stack": "Stack",
    "storage": "Storage",
    "tiled.map": "TiledMap load_map",
    "tiled.objects": "MapObject",
    "tiled.tile_layer": "TileLayer",
    "tiled.tileset": "Tile",
    "timing": "Timer",
    "tween": "Tween",
    "ui.button": "Button",
    "ui.control": "Control",
    "ui.joystick": "Joystick",
    "ui.menu": "Menu",
    "ui.pause": "PauseOverlay",
    "ui.scroll_view": "ScrollView",
    "ui.slider": "Slider",
    "ui.text_field": "TextField",
    "ui.toggle": "Toggle",
}
_MODULES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names.split()}

if TYPE_CHECKING:
    from engine.assets.atlas import load_atlas
    from engine.assets.image import Frame, Image
    from engine.assets.loading import load_image
    from engine.collision.map import CollisionMap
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
    from engine.graphics.group import Group
    from engine.graphics.mesh import Mesh
    from engine.graphics.nine_slice import NineSlice
    from engine.graphics.sprite import Sprite
    from engine.graphics.sweep import Movement
    from engine.graphics.tilemap import TileMap
    from engine.input.gesture_events import Pan, Pinch, Stroke, Swipe, Twist
    from engine.input.polling import Input
    from engine.input.sensors import Acceleration, Compass, Gyroscope, Location, Microphone, Proximity
    from engine.input.strokes import Match, StrokeRecognizer, stroke_shape
    from engine.input.text import Text
    from engine.input.touch import Touch
    from engine.layer import Layer
    from engine.particles.emitter import Particles
    from engine.resources import asset_path, load_sheet
    from engine.screen import Screen
    from engine.sound import Music, Sound
    from engine.stack import Stack
    from engine.storage import Storage
    from engine.tiled.map import TiledMap, load_map
    from engine.tiled.objects import MapObject
    from engine.tiled.tile_layer import TileLayer
    from engine.tiled.tileset import Tile
    from engine.timing import Timer
    from engine.tween import Tween
    from engine.ui.button import Button
    from engine.ui.control import Control
    from engine.ui.joystick import Joystick
    from engine.ui.menu import Menu
    from engine.ui.pause import PauseOverlay
    from engine.ui.scroll_view import ScrollView
    from engine.ui.slider import Slider
    from engine.ui.text_field import TextField
    from engine.ui.toggle import Toggle
else:

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'engine' has no attribute {name!r}")
        return globals().setdefault(name, getattr(import_module(f"engine.{_MODULES[name]}"), name))

    def __dir__() -> list[str]:
        return [*globals(), *(name for name in __all__ if name not in globals())]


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
