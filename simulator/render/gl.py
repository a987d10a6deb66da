"""The OpenGL renderer. Everything here needs a current GL 3.3 context, and always the same one."""

from __future__ import annotations

import ctypes
import weakref
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyglet import gl  # a proxy: pyglet loads GL when it is first used

from engine.errors import PocketsimError
from engine.graphics.display_list import DisplayList, Texture
from simulator.render import shaders
from simulator.render.tables import runs, state_table


class Offscreen:
    """A picture to draw into, which takes the size of each display list. It is also a `Texture` for another list."""

    def __init__(self, renderer: GLRenderer) -> None:
        self.size = (0, 0)  # in pixels
        self.revision = 0
        self._texture = renderer._new_texture(self)
        self._framebuffer = _generate(gl.glGenFramebuffers)
        renderer._free_with(self, gl.glDeleteFramebuffers, self._framebuffer)

    @property
    def texels(self) -> NDArray[np.uint8]:
        """Read back: height × width × RGBA, top row first."""
        texels = np.empty((self.size[1], self.size[0], 4), np.uint8)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._texture)
        gl.glGetTexImage(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, texels.ctypes.data)
        return texels

    def read(self) -> NDArray[np.uint8]:
        """The picture as `rasterise` gives it."""
        return np.ascontiguousarray(self.texels[..., :3])

    def _bind(self, size: tuple[int, int]) -> None:
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, self._framebuffer)
        if size != self.size:
            self.size = size
            _fill_texture(self._texture, *size, None)
            gl.glFramebufferTexture(gl.GL_DRAW_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, self._texture, 0)
        self.revision += 1


class _Table:
    """An array that the vertex shader reads through a texture unit."""

    def __init__(self, unit: int, texel_format: int) -> None:
        self._unit, self._format = gl.GL_TEXTURE0 + unit, texel_format
        self._buffer, self._texture = _generate(gl.glGenBuffers), _generate(gl.glGenTextures)

    def fill(self, table: NDArray[Any]) -> None:
        gl.glBindBuffer(gl.GL_TEXTURE_BUFFER, self._buffer)
        gl.glBufferData(gl.GL_TEXTURE_BUFFER, table.nbytes, table.ctypes.data, gl.GL_STREAM_DRAW)

    def bind(self) -> None:
        gl.glActiveTexture(self._unit)
        gl.glBindTexture(gl.GL_TEXTURE_BUFFER, self._texture)
        gl.glTexBuffer(gl.GL_TEXTURE_BUFFER, self._format, self._buffer)


class GLRenderer:
    """Uploads a display list's quads as they are, and leaves all work on each one to the shaders."""

    def __init__(self) -> None:
        global gl
        gl = import_module("pyglet.gl")  # in place of the proxy, which would double the cost of each call
        self.draw_calls = 0  # of the last list drawn
        self._program = _link()
        self._vertex_array = _generate(gl.glGenVertexArrays)  # empty, but a core context wants one
        self._quads, self._states = _Table(1, gl.GL_R32UI), _Table(2, gl.GL_RGBA32F)
        self._uploads: weakref.WeakKeyDictionary[Texture, tuple[int, int | None]] = weakref.WeakKeyDictionary()
        self._unused: list[tuple[Callable[..., None], int]] = []
        self._blank = _generate(gl.glGenTextures)  # macOS complains of a sampler with no texture
        _fill_texture(self._blank, 1, 1, bytes(4))
        gl.glUseProgram(self._program)
        for unit, sampler in enumerate((b"image", b"quads", b"states")):
            gl.glUniform1i(gl.glGetUniformLocation(self._program, sampler), unit)
        self._settings: tuple[object, ...] = ()  # the uniforms and the states, as the driver has them

    def draw(self, display_list: DisplayList, target: Offscreen | None = None, *, clear: bool = True) -> None:
        """Draw into `target`, or else the bottom left of the bound framebuffer, which is bound again afterwards."""
        while self._unused:
            delete, name = self._unused.pop()
            delete(1, gl.GLuint(name))
        if target is None:
            return self._draw(display_list, clear, top_first=False)
        bound = gl.GLint()
        gl.glGetIntegerv(gl.GL_DRAW_FRAMEBUFFER_BINDING, bound)
        target._bind(display_list.pixel_size)
        try:
            self._draw(display_list, clear, top_first=True)
        finally:
            gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, bound.value)

    def _draw(self, display_list: DisplayList, clear: bool, top_first: bool) -> None:
        size, textures = display_list.pixel_size, display_list.textures
        gl.glViewport(0, 0, *size)
        if clear:
            gl.glClearColor(*(channel / 255 for channel in display_list.background), 1)
            gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        calls = runs(display_list)
        self.draw_calls = len(calls)
        if not calls:
            return
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
        gl.glUseProgram(self._program)
        gl.glBindVertexArray(self._vertex_array)
        self._quads.fill(display_list.quads)
        settings = size, top_first, display_list.scale, len(textures), list(display_list.states)
        if settings != self._settings:
            self._settings = settings
            self._send_settings(display_list, top_first)
        self._quads.bind()
        self._states.bind()
        gl.glActiveTexture(gl.GL_TEXTURE0)
        names = [self._upload(texture) for texture in textures]
        for start, stop, texture in calls:
            gl.glBindTexture(gl.GL_TEXTURE_2D, names[texture] if texture < len(names) else self._blank)
            gl.glDrawArrays(gl.GL_TRIANGLES, start * 6, (stop - start) * 6)

    def _send_settings(self, display_list: DisplayList, top_first: bool) -> None:
        uniform = partial(gl.glGetUniformLocation, self._program)
        gl.glUniform2f(uniform(b"frame_size"), *display_list.pixel_size)
        gl.glUniform1i(uniform(b"top_first"), top_first)
        gl.glUniform1f(uniform(b"scale"), display_list.scale)
        gl.glUniform1ui(uniform(b"texture_count"), len(display_list.textures))
        self._states.fill(state_table(display_list).clip(-1e30, 1e30).astype(np.float32))

    def _upload(self, texture: Texture) -> int:
        if isinstance(texture, Offscreen):
            return texture._texture
        name, revision = self._uploads.get(texture) or (self._new_texture(texture), None)
        if revision != texture.revision:
            texels = np.ascontiguousarray(texture.texels)
            _fill_texture(name, texels.shape[1], texels.shape[0], texels.ctypes.data)
            self._uploads[texture] = name, texture.revision
        return name

    def _new_texture(self, owner: object) -> int:
        name = _generate(gl.glGenTextures)
        self._free_with(owner, gl.glDeleteTextures, name)
        return name

    def _free_with(self, owner: object, delete: Callable[..., None], name: int) -> None:
        """The owner may be collected in any thread, so its GL object waits for the next `draw`."""
        weakref.finalize(owner, self._unused.append, (delete, name))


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


def _link() -> int:
    """Not pyglet's `ShaderProgram`, which does not know buffer samplers."""
    program = gl.glCreateProgram()
    for kind, source in ((gl.GL_VERTEX_SHADER, shaders.VERTEX), (gl.GL_FRAGMENT_SHADER, shaders.FRAGMENT)):
        shader = gl.glCreateShader(kind)
        text = ctypes.create_string_buffer(source.encode())
        gl.glShaderSource(shader, 1, ctypes.cast(text, ctypes.POINTER(ctypes.c_char)), None)
        gl.glCompileShader(shader)
        _check(shader, gl.GL_COMPILE_STATUS, gl.glGetShaderiv, gl.glGetShaderInfoLog)
        gl.glAttachShader(program, shader)
        gl.glDeleteShader(shader)
    gl.glLinkProgram(program)
    _check(program, gl.GL_LINK_STATUS, gl.glGetProgramiv, gl.glGetProgramInfoLog)
    return int(program)


def _check(name: int, status: int, get_status: Callable[..., None], get_log: Callable[..., None]) -> None:
    passed, log = gl.GLint(), ctypes.create_string_buffer(2000)
    get_status(name, status, passed)
    if not passed.value:
        get_log(name, len(log), None, log)
        reason = log.value.decode(errors="replace").strip()
        raise PocketsimError(
            f"The graphics driver refused our OpenGL 3.3 shaders ({reason}). Update it, or run with --headless."
        )
