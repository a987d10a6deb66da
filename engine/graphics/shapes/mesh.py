"""`Mesh`: textured, coloured triangles."""

from __future__ import annotations

import reprlib
import zlib
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.assets.images.image import Frame, Image
from engine.errors import InvalidValueError, choose
from engine.frame.checks import in_range
from engine.frame.color import rgba
from engine.frame.display_list import BLENDS, REPEAT, ROTATED, SMOOTH, SOLID, TRIANGLE
from engine.frame.looks import Look
from engine.frame.quads import LocalBox
from engine.frame.resources import Region
from engine.frame.sprite_geometry import source_area
from engine.geometry.matrix import Matrix
from engine.graphics.canvas import Canvas
from engine.graphics.images import ImageSource, find_frame
from engine.graphics.painter import Painter
from engine.graphics.shapes.vertices import Points, as_points, bounding_box, require_drawable, shape_digest, transformed
from engine.graphics.sprites.state import picture_details
from engine.host import context

MAX_TRIANGLES = 200_000
UV_STEPS = 4096  # across the image, in a digest

_unpacked: WeakKeyDictionary[Frame, Frame] = WeakKeyDictionary()


class Mesh:
    """Triangles between `vertices`, filled with an image, with colours, or with both.

    `triangles` holds three indices into `vertices` for each. `uvs` gives each vertex a place in the image, from 0 to 1;
    without them the image is stretched over the vertices, or with `repeat` tiled at its own size. `colors` is one
    colour, or one for each vertex. All four are numpy arrays that a game may change in place or replace.
    """

    def __init__(
        self,
        image: ImageSource | None,
        vertices: ArrayLike,
        triangles: ArrayLike,
        *,
        uvs: ArrayLike | None = None,
        colors: Any = None,
        repeat: bool = False,
        alpha: float = 1,
        blend: str = "normal",
        smooth: bool = True,
        visible: bool = True,
    ) -> None:
        self._frame = None if image is None else find_frame(image)
        self._repeat = bool(repeat)
        self._serial = context.next_serial()
        self._measured_for: object = None
        self.alpha = alpha
        self.blend = choose("blend", blend, BLENDS)
        self.smooth = smooth
        self.visible = visible
        self.vertices = vertices
        self.triangles = triangles
        self.colors = "white" if colors is None else colors
        self.uvs = self._default_uvs() if uvs is None else uvs
        require_drawable(self._vertices, repr(self), "vertices")
        self._surface = self._checked_surface(self._surface_bytes())
        if self._frame and self._repeat and (launch := context.running.get()):
            launch.host.textures.admit_repeating(_whole(self._frame, True).image)

    @property
    def vertices(self) -> Points:
        """Count × 2."""
        return self._vertices

    @vertices.setter
    def vertices(self, points: ArrayLike) -> None:
        self._vertices = as_points(points, "A mesh's vertices")

    @property
    def uvs(self) -> Points:
        """Count × 2: where each vertex lies in the image. (0, 0) is its top left and (1, 1) its bottom right."""
        return self._uvs

    @uvs.setter
    def uvs(self, points: ArrayLike) -> None:
        self._uvs = as_points(points, "A mesh's uvs")

    @property
    def triangles(self) -> NDArray[np.int32]:
        """Three indices into `vertices` for each triangle."""
        return self._triangles

    @triangles.setter
    def triangles(self, indices: ArrayLike) -> None:
        array = _array(indices)
        if (array.size and array.dtype.kind not in "iu") or array.size % 3 or array.shape[1:] not in ((), (3,)):
            raise InvalidValueError(
                f"A mesh's triangles are whole numbers in threes, such as [(0, 1, 2)], not {reprlib.repr(indices)}."
            )
        if array.size > 3 * MAX_TRIANGLES:
            raise InvalidValueError(f"A mesh has at most {MAX_TRIANGLES:,} triangles, not {array.size // 3:,}.")
        self._triangles = array.astype(np.int64).clip(-(2**31), 2**31 - 1).astype(np.int32).reshape(-1, 3)

    @property
    def colors(self) -> NDArray[np.uint8]:
        """Count × 4: each vertex's RGBA, from 0 to 255, which multiplies the image."""
        return self._colors

    @colors.setter
    def colors(self, colors: Any) -> None:
        array = _array(colors)
        if array.dtype.kind in "iuf" and array.shape[1:] in ((3,), (4,)) and not np.isnan(array).any():
            self._colors = np.full((len(array), 4), 255, np.uint8)
            self._colors[:, : array.shape[1]] = array.clip(0, 255) + 0.5001
        elif isinstance(colors, str) or (not array.ndim and array.dtype.kind != "O") or array.dtype.kind in "iuf":
            self._colors = np.full((len(self._vertices), 4), rgba(colors), np.uint8)
        else:
            self._colors = np.array([rgba(color) for color in colors], np.uint8).reshape(-1, 4)

    def draw(self, canvas: Canvas) -> None:
        """Draw it as its arrays are now. `canvas.draw(mesh)` calls this."""
        if not (self.visible and len(self._triangles)):
            return
        painter = canvas.painter
        region, flags = self._texture(canvas.painter)
        if painter.discard:
            return
        surface = self._surface
        if surface.source != (source := self._surface_bytes()):
            surface = self._surface = self._checked_surface(source)
        vertices = self._vertices.tobytes()
        box, digest = self._measure(vertices, painter.matrix)
        details: tuple[Any, ...] = digest, *surface.details
        if self._frame:
            details += *picture_details(self._frame, flags), self._repeat
        look = Look("mesh", self._frame.name if self._frame else "mesh", box, details)
        blend = BLENDS[self.blend if self.blend in BLENDS else choose("blend", self.blend, BLENDS)]
        drawn = _DrawnMesh(vertices, painter.matrix, surface, region, flags | blend)
        painter.write_deferred(painter.placeholder(look, rgba("white", self.alpha), blend), drawn)

    def __hash__(self) -> int:
        return self._serial

    def __repr__(self) -> str:
        return f"<Mesh {self._frame.name!r}>" if self._frame else "<Mesh>"

    def _measure(self, vertices: bytes, matrix: Matrix) -> tuple[LocalBox, int]:
        """The box and the digest of the vertices, which are kept until they or the scale change."""
        if (vertices, matrix[:4]) != self._measured_for:
            box = bounding_box(self._vertices)
            if not in_range(*box):
                require_drawable(self._vertices, repr(self), "vertices")
            self._measured = (box, shape_digest(self._vertices, matrix))
            self._measured_for = (vertices, matrix[:4])
        return self._measured

    def _default_uvs(self) -> Points:
        if not len(self._vertices):
            return self._vertices
        if self._frame and self._repeat:
            return self._vertices * self._frame.scale / (self._frame.source_width, self._frame.source_height)
        require_drawable(self._vertices, repr(self), "vertices")
        left, top, width, height = bounding_box(self._vertices)
        return (self._vertices - (left, top)) / (width or 1, height or 1)

    def _surface_bytes(self) -> tuple[int, bytes, bytes, bytes]:
        return len(self._vertices), self._triangles.tobytes(), self._uvs.tobytes(), self._colors.tobytes()

    def _checked_surface(self, source: tuple[int, bytes, bytes, bytes]) -> _Surface:
        count, indices, _, colors = source
        require_drawable(self._uvs, repr(self), "uvs")
        for name, array in (("uvs", self._uvs), ("colors", self._colors)):
            if len(array) != count:
                raise InvalidValueError(
                    f"{self!r} has {count} vertices but {len(array)} {name}. Give one for each vertex."
                )
        for index in (self._triangles.min(), self._triangles.max()) if len(self._triangles) else ():
            if not 0 <= index < count:
                raise InvalidValueError(
                    f"A triangle of {self!r} uses vertex {index}, but they run from 0 to {count - 1}."
                )
        details: tuple[Any, ...] = (zlib.crc32(colors, zlib.crc32(indices)),)
        if self._frame and count:
            details += shape_digest(self._uvs, steps=UV_STEPS), *self._uvs[0].tolist()
        return _Surface(source, details)

    def _texture(self, painter: Painter) -> tuple[Region, int]:
        if self._frame is None:
            return (0, 0, 0, 1, 1), SOLID
        if painter.launch:
            self._frame = painter.launch.library.current_frame(self._frame)
        frame = _whole(self._frame, self._repeat)
        flags = (SMOOTH if self.smooth else 0) | (ROTATED if frame.rotated else 0) | (REPEAT if self._repeat else 0)
        refused = self._repeat and painter.launch and not painter.launch.host.textures.admit_repeating(frame.image)
        if not painter.hold(frame.image) or refused:
            flags |= SOLID
        return (painter.resources.texture(frame.image), *source_area(frame)), flags


class _Surface(NamedTuple):
    """All of a mesh but its vertices. It seldom changes, so it is checked and digested only when it does."""

    source: tuple[int, bytes, bytes, bytes]  # the count of vertices, and the triangles, uvs and colours
    details: tuple[Any, ...]


class _DrawnMesh(NamedTuple):
    vertices: bytes
    matrix: Matrix
    surface: _Surface
    region: Region
    flags: int

    @property
    def nbytes(self) -> int:
        return 2 * len(self.vertices)

    def primitives(self) -> NDArray[np.void]:
        _, indices, uvs, colors = self.surface.source
        corners = np.frombuffer(indices, np.int32).reshape(-1, 3)
        triangles = np.zeros(len(corners), TRIANGLE)
        triangles["xy"] = transformed(np.frombuffer(self.vertices).reshape(-1, 2), self.matrix)[corners]
        triangles["uv"] = np.frombuffer(uvs).reshape(-1, 2)[corners]
        triangles["color"] = np.frombuffer(colors, np.uint8).reshape(-1, 4)[corners]
        triangles["texture"] = self.region[0]
        triangles["source"] = self.region[1:]
        triangles["flags"] = self.flags
        return triangles


def _array(values: Any) -> NDArray[Any]:
    try:
        return np.asarray(values)
    except ValueError:  # rows of different lengths
        return np.array(None)


def _whole(frame: Frame, repeat: bool) -> Frame:
    """A trimmed frame gets a texture of its own, as does one that repeats: a GPU repeats only whole textures."""
    is_trimmed = (frame.width, frame.height) != (frame.source_width, frame.source_height)
    if not (is_trimmed or (repeat and source_area(frame) != (0, 0, frame.image.width, frame.image.height))):
        return frame
    if frame not in _unpacked:
        _unpacked[frame] = Frame.whole(Image(frame.pixels, name=frame.name), frame.name, frame.scale)
    return _unpacked[frame]
