"""The one GLSL source, as OpenGL 3.3 and WebGL 2 each need it."""

from __future__ import annotations

from importlib.resources import files

from engine.frame.display_list import QUAD, REPEAT, ROTATED, SMOOTH, SOLID, TRIANGLE
from engine.frame.placement import FAR, NUDGE_X, NUDGE_Y, ONE_TO_ONE, SUBPIXELS
from simulator.render.gpu.encoding import ROW_TEXELS

OPENGL = "330 core"
WEBGL = "300 es"

_QUAD_WORDS = QUAD.itemsize // 4
_TRIANGLE_WORDS = TRIANGLE.itemsize // 4
_PRELUDE = f"""
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2D;
const uint SMOOTH = {SMOOTH}u, SOLID = {SOLID}u, ROTATED = {ROTATED}u, REPEAT = {REPEAT}u;
const int QUAD_WORDS = {_QUAD_WORDS}, TRIANGLE_WORDS = {_TRIANGLE_WORDS}, ROW_TEXELS = {ROW_TEXELS};
const float SUBPIXELS = {SUBPIXELS}.0, ONE_TO_ONE = {ONE_TO_ONE}, FAR = {FAR};
const vec2 NUDGE = vec2({NUDGE_X}, {NUDGE_Y});
"""


def shader_sources(version: str) -> dict[str, str]:
    """The "vertex" and "fragment" shaders for OPENGL or WEBGL."""
    return {stage: f"#version {version}{_PRELUDE}{_read(f'{stage}.glsl')}" for stage in ("vertex", "fragment")}


def _read(name: str) -> str:
    return (files("simulator.render.gpu") / name).read_text(encoding="utf-8")
