"""The OpenGL renderer. Everything here needs a current GL 3.3 context, and always the same one."""

from __future__ import annotations

import ctypes
import weakref
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyglet import gl  # a proxy: pyglet loads GL, and needs a display, only when it is first used

from engine.errors import PocketsimError
from engine.frame.display_list import DisplayList, Texture
from simulator.render.gpu.encoding import BATCH, HEADER, ROW_TEXELS, pack_frame
from simulator.render.gpu.shaders import OPENGL, shader_sources
from simulator.render.runs import texture_runs

_State = ctypes.c_float * 10


class Offscreen:
    """A picture to draw into, which takes the size of each display list. It is also a `Texture` for another list."""

    def __init__(self, renderer: GLRenderer) -> None:
        self.size = (0, 0)  # in pixels
        self.revision = 0
        self.name = renderer.generate(self, gl.glGenTextures, gl.glDeleteTextures)  # of its GL texture
        self._framebuffer = renderer.generate(self, gl.glGenFramebuffers, gl.glDeleteFramebuffers)

    @property
    def texels(self) -> NDArray[np.uint8]:
        """Read back: height × width × RGBA, top row first."""
        texels = np.empty((self.size[1], self.size[0], 4), np.uint8)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self.name)
        gl.glGetTexImage(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, texels.ctypes.data)
        return texels

    def read(self) -> NDArray[np.uint8]:
        """The picture as `rasterise` gives it."""
        return np.ascontiguousarray(self.texels[..., :3])

    def bind(self, size: tuple[int, int]) -> None:
        """Make it the framebuffer that is drawn into, at this size."""
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, self._framebuffer)
        if size != self.size:
            self.size = size
            _fill_texture(self.name, *size, None)
            gl.glFramebufferTexture(gl.GL_DRAW_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, self.name, 0)
        self.revision += 1


class GLRenderer:
    """Uploads a frame's records as they are, and leaves all work on each one to the shaders."""

    def __init__(self) -> None:
        self._program = _link()
        self._blend_factors = {
            "normal": (gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA),
            "additive": (gl.GL_ONE, gl.GL_ONE),
            "multiply": (gl.GL_DST_COLOR, gl.GL_ONE_MINUS_SRC_ALPHA),
            "screen": (gl.GL_ONE, gl.GL_ONE_MINUS_SRC_COLOR),
        }
        self._vertex_array = _generate(gl.glGenVertexArrays)  # empty, but a core context wants one
        self._uploads: weakref.WeakKeyDictionary[Texture, tuple[int, int | None]] = weakref.WeakKeyDictionary()
        self._unused: list[tuple[Callable[..., None], int]] = []
        self._blank = _generate(gl.glGenTextures)  # macOS complains of a sampler with no texture
        _fill_texture(self._blank, 1, 1, bytes(4))
        self._records = _generate(gl.glGenTextures)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._records)
        for name in (gl.GL_TEXTURE_MIN_FILTER, gl.GL_TEXTURE_MAG_FILTER):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, name, gl.GL_NEAREST)
        self._program.use()
        uniform = partial(gl.glGetUniformLocation, self._program.id)
        gl.glUniform1i(uniform(b"records"), 1)
        self._frame = uniform(b"frame")
        self._batch = uniform(b"batch")
        self._state = uniform(b"state")

    def draw(self, frame: DisplayList, target: Offscreen | None = None, *, clear: bool = True) -> None:
        """Draw into `target`, or else the bottom left of the bound framebuffer, which is bound again afterwards."""
        while self._unused:
            delete, name = self._unused.pop()
            delete(1, gl.GLuint(name))
        if target is None:
            return self._draw(frame, clear, top_first=False)
        bound = gl.GLint()
        gl.glGetIntegerv(gl.GL_DRAW_FRAMEBUFFER_BINDING, bound)
        target.bind(frame.pixel_size)
        try:
            self._draw(frame, clear, top_first=True)
        finally:
            gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, bound.value)

    def generate(self, owner: object, generate: Callable[..., None], delete: Callable[..., None]) -> int:
        """A new GL object that goes with its owner. That may be collected in any thread, so `draw` deletes it."""
        name = _generate(generate)
        weakref.finalize(owner, self._unused.append, (delete, name))
        return name

    def _draw(self, frame: DisplayList, clear: bool, top_first: bool) -> None:
        gl.glViewport(0, 0, *frame.pixel_size)
        if clear:
            gl.glClearColor(*(channel / 255 for channel in frame.background), 1)
            gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glEnable(gl.GL_BLEND)
        self._program.use()
        gl.glBindVertexArray(self._vertex_array)
        gl.glUniform3f(self._frame, *frame.pixel_size, 1 if top_first else -1)
        buffer = pack_frame(frame)
        gl.glActiveTexture(gl.GL_TEXTURE1)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._records)
        size = ROW_TEXELS, len(buffer) // (ROW_TEXELS * 16)
        gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA32UI, *size, 0, gl.GL_RGBA_INTEGER, gl.GL_UNSIGNED_INT, buffer)
        gl.glActiveTexture(gl.GL_TEXTURE0)
        for index, batch in enumerate(frame.batches):
            is_triangles, _, first_word, _, *state = BATCH.unpack_from(buffer, HEADER.size + index * BATCH.size)
            gl.glBlendFuncSeparate(*self._blend_factors[batch.blend], gl.GL_ZERO, gl.GL_ONE)
            gl.glUniform2i(self._batch, first_word, is_triangles)
            gl.glUniform2fv(self._state, 5, _State(*state))
            vertices = 3 if is_triangles else 6
            for start, stop, texture in texture_runs(batch.primitives):
                name = self._blank
                if texture is not None and texture < len(frame.textures):
                    name = self._upload(frame.textures[texture])
                gl.glBindTexture(gl.GL_TEXTURE_2D, name)
                gl.glDrawArrays(gl.GL_TRIANGLES, start * vertices, (stop - start) * vertices)

    def _upload(self, texture: Texture) -> int:
        if isinstance(texture, Offscreen):
            return texture.name
        name, revision = self._uploads.get(texture) or (
            self.generate(texture, gl.glGenTextures, gl.glDeleteTextures),
            None,
        )
        if revision != texture.revision:
            texels = np.ascontiguousarray(texture.texels)
            _fill_texture(name, texels.shape[1], texels.shape[0], texels.ctypes.data)
            self._uploads[texture] = name, texture.revision
        return name


def _generate(function: Callable[..., None]) -> int:
    name = gl.GLuint()
    function(1, name)
    return int(name.value)


def _fill_texture(name: int, width: int, height: int, texels: int | bytes | None) -> None:
    gl.glBindTexture(gl.GL_TEXTURE_2D, name)
    gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR)
    for wrap in (gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T):
        gl.glTexParameteri(gl.GL_TEXTURE_2D, wrap, gl.GL_CLAMP_TO_EDGE)
    gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, width, height, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, texels)


def _link() -> Any:
    from pyglet.graphics.shader import Shader, ShaderException, ShaderProgram

    try:
        return ShaderProgram(*(Shader(source, stage) for stage, source in shader_sources(OPENGL).items()))
    except ShaderException as error:
        raise PocketsimError(
            f"The graphics driver refused the OpenGL 3.3 shaders ({error}). Update it, or run with --headless."
        ) from None
