"""The OpenGL renderer. Everything here needs a current GL 3.3 context, and always the same one."""

from __future__ import annotations

import ctypes
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
import pyglet  # its modules are proxies: pyglet loads GL, and needs a display, only when one is first used
from numpy.typing import NDArray
from pyglet import gl

from engine.errors import PocketsimError
from engine.frame.passes import QUAD, Drawing, KeptTarget, Pass, Sampled, Target, Texture
from simulator.render.gpu.encoding import (
    BLEND_STATES,
    PROGRAMS,
    QUAD_CORNERS,
    RECORDS_A_CALL,
    ROW_TEXELS,
    GPUBatch,
    Records,
    gpu_batches,
)
from simulator.render.gpu.shaders import OPENGL, RECORDS, shader_sources

SWEEP_EVERY = 60  # draws; then the spare targets that none of them needed are deleted

_Matrix = ctypes.c_float * 6


class Offscreen:
    """A picture on the graphics card to draw into, which takes the size of each pass. It is also a `Texture`."""

    def __init__(self, renderer: GLRenderer) -> None:
        self.size = (0, 0)  # in pixels
        self.revision = 0
        self.name = renderer.generate(self, gl.glGenTextures, gl.glDeleteTextures)  # of its GL texture
        self._framebuffer = renderer.generate(self, gl.glGenFramebuffers, gl.glDeleteFramebuffers)

    @property
    def texels(self) -> NDArray[np.uint8]:
        """Read back: height × width × premultiplied RGBA, top row first."""
        texels = np.empty((self.size[1], self.size[0], 4), np.uint8)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self.name)
        gl.glGetTexImage(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, texels.ctypes.data)
        return texels

    def read(self) -> NDArray[np.uint8]:
        """The picture as `rasterise` gives it."""
        return np.ascontiguousarray(self.texels[..., :3])

    @contextmanager
    def bound(self, size: tuple[int, int]) -> Iterator[None]:
        """Make it the framebuffer that is drawn into, at this size, and then bind the earlier one again."""
        earlier = _integer(gl.GL_DRAW_FRAMEBUFFER_BINDING)
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, self._framebuffer)
        try:
            if size != self.size:
                self.size = size
                _fill_texture(self.name, *size, None)
                gl.glFramebufferTexture(gl.GL_DRAW_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, self.name, 0)
            self.revision += 1
            yield
        finally:
            gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, earlier)


class _Program:
    """One of PROGRAMS, linked, with the locations of its uniforms."""

    def __init__(self, name: str) -> None:
        shader = pyglet.graphics.shader
        try:
            stages = [shader.Shader(source, stage) for stage, source in shader_sources(OPENGL, name).items()]
            self._linked = shader.ShaderProgram(*stages)
        except shader.ShaderException as error:
            raise PocketsimError(
                f"The graphics driver refused the OpenGL 3.3 shaders ({error}). Update it, or run with --headless."
            ) from None
        self.id = self._linked.id
        self.draws_quads = RECORDS[name] == QUAD
        self.record_words = RECORDS[name].itemsize // 4
        self.target = gl.glGetUniformLocation(self.id, b"target")
        self.first_word = gl.glGetUniformLocation(self.id, b"first_word")
        self.matrix = gl.glGetUniformLocation(self.id, b"matrix")
        gl.glUseProgram(self.id)
        gl.glUniform1i(gl.glGetUniformLocation(self.id, b"records"), 1)
        gl.glUniform1f(gl.glGetUniformLocation(self.id, b"grid"), 2 ** _integer(gl.GL_SUBPIXEL_BITS))


class _ReadyBatch(NamedTuple):
    state: GPUBatch
    first_word: int
    runs: list[tuple[int, int, int]]  # the first primitive, the one after the last, and the GL texture


class GLRenderer:
    """Uploads a frame's records as they are, and leaves all work on each one to the shaders."""

    def __init__(self) -> None:
        self._programs = [_Program(name) for name in PROGRAMS]
        self._blend_states = [[getattr(gl, f"GL_{name}") for name in state] for state in BLEND_STATES.values()]
        self._vertex_array = _vertex_array_of_quads()
        self._uploads: weakref.WeakKeyDictionary[Texture, tuple[int, int | None]] = weakref.WeakKeyDictionary()
        self._kept: weakref.WeakKeyDictionary[KeptTarget, Offscreen] = weakref.WeakKeyDictionary()
        self._targets: list[Offscreen] = []  # one for each pass but the last, reused by every frame
        self._targets_needed = 0  # the most since the last sweep
        self._draws = 0
        self._unused: list[tuple[Callable[..., None], int]] = []
        self._blank = _generate(gl.glGenTextures)  # macOS complains of a sampler with no texture
        _fill_texture(self._blank, 1, 1, bytes(4))
        self._records = _generate(gl.glGenTextures)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._records)
        for name in (gl.GL_TEXTURE_MIN_FILTER, gl.GL_TEXTURE_MAG_FILTER):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, name, gl.GL_NEAREST)

    def draw(self, drawing: Drawing, into: Offscreen | None = None, *, clear: bool = True) -> None:
        """Draw the passes, with the last going into `into`, or else the bottom left of the bound framebuffer."""
        self._sweep()
        self._draw(drawing.passes, into, clear)

    def generate(self, owner: object, generate: Callable[..., None], delete: Callable[..., None]) -> int:
        """A new GL object that goes with its owner. That may be collected in any thread, so `draw` deletes it."""
        name = _generate(generate)
        weakref.finalize(owner, self._unused.append, (delete, name))
        return name

    def _sweep(self) -> None:
        self._draws += 1
        if self._draws % SWEEP_EVERY == 0:
            del self._targets[self._targets_needed :]
            self._targets_needed = 0
        while self._unused:
            delete, name = self._unused.pop()
            delete(1, gl.GLuint(name))

    def _draw(self, passes: Sequence[Pass], into: Offscreen | None, clear: bool) -> None:
        earlier = len(passes) - 1
        self._targets_needed = max(self._targets_needed, earlier)
        while len(self._targets) < earlier:
            self._targets.append(Offscreen(self))
        outputs = [*self._targets[:earlier], into]

        # Every texture is made ready first, since drawing a kept target uses the same targets and records.
        records = Records()
        drawn: dict[Target, Offscreen] = {}
        ready = []
        for render_pass, output in zip(passes, outputs, strict=True):
            ready.append([self._ready(render_pass, each, records, drawn) for each in gpu_batches(render_pass)])
            if output is not None:
                drawn[render_pass.target] = output
        self._upload_records(records.joined())

        for render_pass, batches, output in zip(passes, ready, outputs, strict=True):
            if output is None:
                self._draw_pass(render_pass.target, batches, clear=clear, top_first=False)
            else:
                with output.bound(render_pass.target.size):
                    self._draw_pass(render_pass.target, batches, clear=clear or output is not into, top_first=True)

    def _ready(
        self, render_pass: Pass, state: GPUBatch, records: Records, drawn: dict[Target, Offscreen]
    ) -> _ReadyBatch:
        runs = []
        for start, stop, index in state.batch.texture_runs():
            name = self._blank
            if index is not None and index < len(render_pass.textures):
                name = self._name_of(render_pass.textures[index], drawn)
            runs.append((start, stop, name))
        return _ReadyBatch(state, records.add(state.batch), runs)

    def _name_of(self, texture: Sampled, drawn: dict[Target, Offscreen]) -> int:
        """The GL texture that holds it, which is filled or drawn now if need be."""
        if isinstance(texture, Offscreen):
            return texture.name
        if isinstance(texture, Target):
            return drawn[texture].name if texture in drawn else self._blank
        if isinstance(texture, KeptTarget):
            if texture not in self._kept:
                offscreen = Offscreen(self)
                self._draw(texture.passes, offscreen, clear=True)
                self._kept[texture] = offscreen
            return self._kept[texture].name
        upload = self._uploads.get(texture)
        name, revision = upload or (self.generate(texture, gl.glGenTextures, gl.glDeleteTextures), None)
        if revision != texture.revision:
            texels = np.ascontiguousarray(texture.texels)
            _fill_texture(name, texels.shape[1], texels.shape[0], texels.ctypes.data)
            self._uploads[texture] = name, texture.revision
        return name

    def _upload_records(self, words: bytes) -> None:
        size = ROW_TEXELS, len(words) // (ROW_TEXELS * 16)
        gl.glActiveTexture(gl.GL_TEXTURE1)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._records)
        gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA32UI, *size, 0, gl.GL_RGBA_INTEGER, gl.GL_UNSIGNED_INT, words)
        gl.glActiveTexture(gl.GL_TEXTURE0)

    def _draw_pass(self, target: Target, batches: list[_ReadyBatch], *, clear: bool, top_first: bool) -> None:
        gl = pyglet.gl  # the loaded module, since a call through the proxy costs several times as much
        width, height = target.size
        gl.glViewport(0, 0, width, height)
        if clear:
            gl.glClearColor(*(channel / 255 for channel in target.background))
            gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glEnable(gl.GL_BLEND)
        gl.glEnable(gl.GL_SCISSOR_TEST)
        gl.glBindVertexArray(self._vertex_array)
        before: GPUBatch | None = None
        for state, first_word, runs in batches:
            program = self._programs[state.program]
            if before is None or state.program != before.program:
                gl.glUseProgram(program.id)
                gl.glUniform3f(program.target, width, height, 1 if top_first else -1)
            if before is None or state.blend != before.blend:
                equation, *factors = self._blend_states[state.blend]
                gl.glBlendEquation(equation)
                gl.glBlendFuncSeparate(*factors)
            if before is None or state.clip != before.clip:
                left, top, right, bottom = state.clip
                gl.glScissor(left, top if top_first else height - bottom, right - left, bottom - top)
            gl.glUniform2fv(program.matrix, 3, _Matrix(*state.matrix))
            for start, stop, name in runs:
                gl.glBindTexture(gl.GL_TEXTURE_2D, name)
                for first in range(start, stop, RECORDS_A_CALL):
                    count = min(stop - first, RECORDS_A_CALL)
                    gl.glUniform1i(program.first_word, first_word + first * program.record_words)
                    if program.draws_quads:
                        gl.glDrawElements(gl.GL_TRIANGLES, count * len(QUAD_CORNERS), gl.GL_UNSIGNED_SHORT, None)
                    else:
                        gl.glDrawArrays(gl.GL_TRIANGLES, 0, count * 3)
            before = state
        gl.glDisable(gl.GL_SCISSOR_TEST)


def _generate(function: Callable[..., None]) -> int:
    name = gl.GLuint()
    function(1, name)
    return int(name.value)


def _integer(name: int) -> int:
    value = gl.GLint()
    gl.glGetIntegerv(name, value)
    return int(value.value)


def _vertex_array_of_quads() -> int:
    """It has no attributes, but only the indices by which a quad's two triangles share their four corners."""
    vertex_array = _generate(gl.glGenVertexArrays)
    indices = (4 * np.arange(RECORDS_A_CALL)[:, None] + QUAD_CORNERS).astype(np.uint16)
    gl.glBindVertexArray(vertex_array)
    gl.glBindBuffer(gl.GL_ELEMENT_ARRAY_BUFFER, _generate(gl.glGenBuffers))
    gl.glBufferData(gl.GL_ELEMENT_ARRAY_BUFFER, indices.nbytes, indices.ctypes.data, gl.GL_STATIC_DRAW)
    return vertex_array


def _fill_texture(name: int, width: int, height: int, texels: int | bytes | None) -> None:
    gl.glBindTexture(gl.GL_TEXTURE_2D, name)
    gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR)
    for wrap in (gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T):
        gl.glTexParameteri(gl.GL_TEXTURE_2D, wrap, gl.GL_CLAMP_TO_EDGE)
    gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, width, height, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, texels)
