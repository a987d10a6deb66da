"""`Mesh`: textured, coloured triangles."""

from __future__ import annotations

import reprlib
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.assets.images.image import Frame, Image
from engine.errors import InvalidValueError, choose
from engine.frame.cache import FrameCache
from engine.frame.checks import in_range
from engine.frame.color import rgba
from engine.frame.display_list import BLENDS
from engine.frame.looks import LocalBox, Look, MeshContent
from engine.frame.passes import REPEAT, ROTATED, SMOOTH, SOLID, TRIANGLE, copy_of
from engine.frame.resources import NO_REGION, Region, source_area
from engine.geometry.matrix import Matrix
from engine.graphics.canvas import Canvas
from engine.graphics.images import ImageSource, find_frame
from engine.graphics.painter import Painter
from engine.graphics.shapes.vertices import Points, as_points, bounding_box, require_drawable, transformed
from engine.host import context

MAX_TRIANGLES = 200_000

_unpacked: WeakKeyDictionary[Frame, Frame] = WeakKeyDictionary()
_unplaced = FrameCache(spare=16, max_load=256)  # of recent meshes, weighed by the thousand triangles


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
        self.alpha = alpha
        self.blend = choose("blend", blend, BLENDS)
        self.smooth = smooth
        self.visible = visible
        self.vertices = vertices
        self.triangles = triangles
        self.colors = "white" if colors is None else colors
        self.uvs = self._default_uvs() if uvs is None else uvs
        require_drawable(self._vertices, repr(self), "vertices")
        self._content = MeshContent(b"", b"", b"", b"", self._repeat)
        self._box: LocalBox = (0, 0, 0, 0)
        self._update_content()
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
        region, flags = self._texture(painter)
        self._update_content()
        frame = self._frame
        if frame:
            look = Look("mesh", frame.name, self._box, None, (frame,), bool(self.smooth), white=bool(flags & SOLID))
        else:
            look = Look("mesh", "mesh", self._box)
        blend = self.blend if self.blend in BLENDS else choose("blend", self.blend, BLENDS)
        drawn = _DrawnMesh(self._content, painter.matrix, region, flags | BLENDS[blend])
        painter.add_content(look, drawn, rgba("white", self.alpha), blend)

    def __hash__(self) -> int:
        return self._serial

    def __repr__(self) -> str:
        return f"<Mesh {self._frame.name!r}>" if self._frame else "<Mesh>"

    def _update_content(self) -> None:
        """Copy and check the arrays that have changed. Frames share the copies of those that have not."""
        content = self._content
        vertices = self._vertices.tobytes()
        triangles = self._triangles.tobytes()
        uvs = self._uvs.tobytes()
        colors = self._colors.tobytes()
        is_resized = len(vertices) != len(content.vertices)
        if is_resized or (triangles, uvs, colors) != content[1:4]:
            self._check_surface()
            content = content._replace(triangles=triangles, uvs=uvs, colors=colors)
        if vertices and vertices != content.vertices:
            box = bounding_box(self._vertices)
            if not in_range(*box):
                require_drawable(self._vertices, repr(self), "vertices")
            self._box = box
            content = MeshContent(vertices, *content[1:])
        self._content = content

    def _default_uvs(self) -> Points:
        if not len(self._vertices):
            return self._vertices
        if self._frame and self._repeat:
            return self._vertices * self._frame.scale / (self._frame.source_width, self._frame.source_height)
        require_drawable(self._vertices, repr(self), "vertices")
        left, top, width, height = bounding_box(self._vertices)
        return (self._vertices - (left, top)) / (width or 1, height or 1)

    def _check_surface(self) -> None:
        count = len(self._vertices)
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

    def _texture(self, painter: Painter) -> tuple[Region, int]:
        if self._frame is None:
            return NO_REGION, SOLID
        self._frame = painter.current(self._frame)
        frame = _whole(self._frame, self._repeat)
        flags = (SMOOTH if self.smooth else 0) | (ROTATED if frame.rotated else 0) | (REPEAT if self._repeat else 0)
        if painter.launch:
            textures = painter.launch.host.textures
            if not (textures.admit_repeating(frame.image) if self._repeat else textures.admit(frame.image)):
                flags |= SOLID
        painter.charge(frame.image)
        return (painter.resources.texture(frame.image), *source_area(frame)), flags


class _DrawnMesh(NamedTuple):
    content: MeshContent
    matrix: Matrix
    region: Region
    flags: int

    @property
    def nbytes(self) -> int:
        return 2 * len(self.content.vertices)

    def primitives(self) -> NDArray[np.void]:
        vertices, indices, uvs, colors, _ = self.content
        corners, unplaced = _unplaced_triangles(indices, uvs, colors, self.region, self.flags)
        triangles = copy_of(unplaced)
        triangles["xy"] = transformed(np.frombuffer(vertices).reshape(-1, 2), self.matrix).take(corners, axis=0)
        return triangles


def _unplaced_triangles(
    indices: bytes, uvs: bytes, colors: bytes, region: Region, flags: int
) -> tuple[NDArray[np.intp], NDArray[np.void]]:
    """Each triangle's vertices, and all of its record but their places. A mesh that moves seldom changes these."""
    key = indices, uvs, colors, region, flags
    known: tuple[NDArray[np.intp], NDArray[np.void]] | None = _unplaced[key]
    if known is None:
        corners = np.frombuffer(indices, np.int32).reshape(-1, 3).astype(np.intp)
        triangles = np.zeros(len(corners), TRIANGLE)
        triangles["uv"] = np.frombuffer(uvs).reshape(-1, 2).take(corners, axis=0)
        triangles["color"] = np.frombuffer(colors, np.uint8).reshape(-1, 4).take(corners, axis=0)
        triangles["texture"] = region[0]
        triangles["source"] = region[1:]
        triangles["flags"] = flags
        known = corners, triangles
        _unplaced.keep(key, known, weight=1 + len(corners) // 1000)
    return known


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
