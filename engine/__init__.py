"""All that a game imports. Each name is loaded on first use, so that a game waits only for the parts that it needs."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

_NAMES_BY_MODULE = {
    "assets.atlases.atlas": "load_atlas",
    "assets.images.image": "Frame Image",
    "assets.images.loading": "load_image",
    "collision.map": "CollisionMap",
    "device.sound": "Music Sound",
    "errors": "AssetError InvalidValueError MissingHardwareError PocketsimError PocketsimWarning UsageError",
    "events": "Event",
    "frame.color": "Color",
    "geometry.vectors": "Rect Vec",
    "graphics.camera": "Camera",
    "graphics.canvas": "Canvas",
    "graphics.particles.emitter": "Particles",
    "graphics.shapes.mesh": "Mesh",
    "graphics.sprites.animation": "Animation",
    "graphics.sprites.batch": "SpriteBatch",
    "graphics.sprites.group": "Group",
    "graphics.sprites.nine_slice": "NineSlice",
    "graphics.sprites.sprite": "Sprite",
    "host.storage": "Storage",
    "input.gesture_events": "Pan Pinch Stroke Swipe Twist",
    "input.polling": "Input",
    "input.sensors": "Acceleration Compass Gyroscope Location Microphone Proximity",
    "input.strokes.recognizer": "Match StrokeRecognizer stroke_shape",
    "input.text": "Text",
    "input.touch": "Touch",
    "layers.layer": "Layer",
    "layers.screen": "Screen",
    "layers.stack": "Stack",
    "layers.timers": "Timer",
    "layers.tween": "Tween",
    "maps.sweep": "Movement",
    "maps.tiled.map": "TiledMap load_map",
    "maps.tiled.objects": "MapObject",
    "maps.tiled.tile_layer": "TileLayer",
    "maps.tiled.tileset": "Tile",
    "maps.tilemap": "TileMap",
    "runtime.game": "Game",
    "runtime.resources": "asset_path load_sheet",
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
    from engine.assets.atlases.atlas import load_atlas
    from engine.assets.images.image import Frame, Image
    from engine.assets.images.loading import load_image
    from engine.collision.map import CollisionMap
    from engine.device.sound import Music, Sound
    from engine.errors import (
        AssetError,
        InvalidValueError,
        MissingHardwareError,
        PocketsimError,
        PocketsimWarning,
        UsageError,
    )
    from engine.events import Event
    from engine.frame.color import Color
    from engine.geometry.vectors import Rect, Vec
    from engine.graphics.camera import Camera
    from engine.graphics.canvas import Canvas
    from engine.graphics.particles.emitter import Particles
    from engine.graphics.shapes.mesh import Mesh
    from engine.graphics.sprites.animation import Animation
    from engine.graphics.sprites.batch import SpriteBatch
    from engine.graphics.sprites.group import Group
    from engine.graphics.sprites.nine_slice import NineSlice
    from engine.graphics.sprites.sprite import Sprite
    from engine.host.storage import Storage
    from engine.input.gesture_events import Pan, Pinch, Stroke, Swipe, Twist
    from engine.input.polling import Input
    from engine.input.sensors import Acceleration, Compass, Gyroscope, Location, Microphone, Proximity
    from engine.input.strokes.recognizer import Match, StrokeRecognizer, stroke_shape
    from engine.input.text import Text
    from engine.input.touch import Touch
    from engine.layers.layer import Layer
    from engine.layers.screen import Screen
    from engine.layers.stack import Stack
    from engine.layers.timers import Timer
    from engine.layers.tween import Tween
    from engine.maps.sweep import Movement
    from engine.maps.tiled.map import TiledMap, load_map
    from engine.maps.tiled.objects import MapObject
    from engine.maps.tiled.tile_layer import TileLayer
    from engine.maps.tiled.tileset import Tile
    from engine.maps.tilemap import TileMap
    from engine.runtime.game import Game
    from engine.runtime.resources import asset_path, load_sheet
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
