"""All that a game imports. Each name is loaded on first use, so that a game waits only for the parts that it needs."""

from __future__ import annotations

from importlib import import_module
from typing import Any

__version__ = "0.3.0"

# Each public name, and the module that defines it. __init__.pyi shows the same names to editors and type checkers.
_MODULES = {
    "Acceleration": "engine.input.sensors",
    "Animation": "engine.graphics.sprites.animation",
    "AssetError": "engine.errors",
    "Button": "engine.ui.button",
    "Camera": "engine.graphics.camera",
    "Canvas": "engine.graphics.canvas",
    "CollisionMap": "engine.collision.map",
    "Color": "engine.frame.color",
    "Compass": "engine.input.sensors",
    "Control": "engine.ui.control",
    "Draggable": "engine.ui.draggable",
    "Event": "engine.events",
    "Frame": "engine.assets.images.image",
    "Game": "engine.runtime.game",
    "Gradient": "engine.graphics.shapes.basic",
    "Group": "engine.graphics.sprites.group",
    "Gyroscope": "engine.input.sensors",
    "Image": "engine.assets.images.image",
    "Input": "engine.input.touch",
    "InvalidValueError": "engine.errors",
    "Joystick": "engine.ui.joystick",
    "Layer": "engine.layers.layer",
    "Location": "engine.input.sensors",
    "MapObject": "engine.maps.tiled.objects",
    "Match": "engine.input.strokes.recognizer",
    "Menu": "engine.ui.menu",
    "Mesh": "engine.graphics.shapes.mesh",
    "Microphone": "engine.input.sensors",
    "MissingHardwareError": "engine.errors",
    "Movement": "engine.maps.sweep",
    "Music": "engine.device.sound",
    "NineSlice": "engine.graphics.sprites.nine_slice",
    "Pan": "engine.input.gestures",
    "Particles": "engine.graphics.particles.emitter",
    "PauseOverlay": "engine.ui.pause",
    "Pinch": "engine.input.gestures",
    "PocketsimError": "engine.errors",
    "PocketsimWarning": "engine.errors",
    "Proximity": "engine.input.sensors",
    "Rect": "engine.geometry.vectors",
    "Response": "engine.device.network",
    "Screen": "engine.layers.screen",
    "Script": "engine.layers.scripts",
    "ScrollView": "engine.ui.scroll_view",
    "Slider": "engine.ui.slider",
    "Sound": "engine.device.sound",
    "Sprite": "engine.graphics.sprites.sprite",
    "SpriteBatch": "engine.graphics.sprites.batch",
    "Stack": "engine.layers.state",
    "Storage": "engine.host.storage",
    "Stroke": "engine.input.gestures",
    "StrokeRecognizer": "engine.input.strokes.recognizer",
    "Swipe": "engine.input.gestures",
    "Text": "engine.input.controls",
    "TextField": "engine.ui.text_field",
    "Tile": "engine.maps.tiled.tileset",
    "TileLayer": "engine.maps.tiled.tile_layer",
    "TileMap": "engine.maps.tilemap",
    "TiledMap": "engine.maps.tiled.map",
    "Timer": "engine.layers.timers",
    "Toggle": "engine.ui.toggle",
    "Touch": "engine.input.touch",
    "Tween": "engine.layers.tween",
    "Twist": "engine.input.gestures",
    "UsageError": "engine.errors",
    "Vec": "engine.geometry.vectors",
    "asset_path": "engine.runtime.resources",
    "escape_markup": "engine.text.markup",
    "load_atlas": "engine.assets.atlases.atlas",
    "load_image": "engine.assets.images.loading",
    "load_map": "engine.maps.tiled.map",
    "load_sheet": "engine.runtime.resources",
    "measure_text": "engine.text.game_fonts",
    "render_image": "engine.graphics.compositing",
    "stroke_shape": "engine.input.strokes.recognizer",
    "until": "engine.layers.scripts",
    "wait": "engine.layers.scripts",
}

__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'engine' has no attribute {name!r}")
    value = getattr(import_module(_MODULES[name]), name)
    globals()[name] = value
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
