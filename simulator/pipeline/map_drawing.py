"""Draws every layer and object of a map on a simulated device, to find any that loads and cannot be drawn."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from engine import Canvas, Game, Layer, PocketsimError, load_map
from engine.maps.tiled.layers import GroupLayer
from engine.maps.tiled.map import TiledMap
from engine.maps.tiled.object_layer import ObjectLayer
from simulator.device.profile import Profile
from simulator.driver.simulator import Simulator

PARTS_PER_FRAME = 256
MAX_PROBLEMS = 20  # that are listed for one map

Part = tuple[str, Callable[[Canvas], None]]  # what a message calls it, and how it is drawn


def drawing_problems(path: Path, folder: Path, profile: Profile) -> list[str]:
    """A message for each part of the map that cannot be drawn. `folder` is the game's."""
    drawer = _PartDrawer(path)
    # Textures are held to the device's limits elsewhere, once for all the maps that share them.
    with Simulator(Game(drawer, assets=folder.absolute()), profile, limits="off") as simulator:
        while not drawer.is_done and len(drawer.problems) < MAX_PROBLEMS:
            simulator.step()
    return drawer.problems[:MAX_PROBLEMS]


class _PartDrawer(Layer):
    def __init__(self, path: Path) -> None:
        self.problems: list[str] = []
        self.is_done = False
        self._path = path

    def on_add(self) -> None:
        self._parts = _parts(load_map(self._path.absolute()))

    def on_render(self, canvas: Canvas) -> None:
        for _ in range(PARTS_PER_FRAME):
            part = next(self._parts, None)
            if part is None:
                self.is_done = True
                return
            what, draw = part
            try:
                draw(canvas)
            except PocketsimError as error:
                self.problems.append(f"{self._path} loads, but {what} cannot be drawn. {error}")


def _parts(level: TiledMap) -> Iterator[Part]:
    """Hidden ones too, since a game may show them. A group comes before what it holds."""
    for name, layer in level.layers.items():
        layer.visible = True
        if isinstance(layer, ObjectLayer):
            for each in layer.objects:
                if each.tile or each.text:
                    each.visible = True
                    what = f"object {each.id} of the layer {name!r}"
                    yield what, partial(layer.draw_objects, objects=[each], milliseconds=0)
        elif not isinstance(layer, GroupLayer):
            yield f"the layer {name!r}", layer.draw
