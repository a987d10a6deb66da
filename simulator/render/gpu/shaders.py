"""The one GLSL source as OpenGL 3.3 and WebGL 2 each need it, and the WebGL renderer as a module for a page.

Every constant that they share with Python, the records' layout above all, is written into them here.
"""

from __future__ import annotations

import json
from importlib.resources import files

from engine.frame.passes import QUAD, REPEAT, ROTATED, SMOOTH, SOLID, TRIANGLE
from engine.frame.placement import FAR, NUDGE_X, NUDGE_Y, ONE_TO_ONE, SUBPIXELS
from simulator.render.gpu.encoding import BLEND_STATES, PROGRAMS, QUAD_CORNERS, RECORDS_A_CALL, ROW_TEXELS

OPENGL = "330 core"
WEBGL = "300 es"

RECORDS = {"quads": QUAD, "nearest_quads": QUAD, "triangles": TRIANGLE}  # what each of PROGRAMS draws

# For WebGL alone. OpenGL ignores precision, and GLSL 3.30 does not allow it for samplers.
_PRECISIONS = [f"precision highp {name};" for name in ("float", "int", "sampler2D", "usampler2D")]
_CONSTANTS = f"""
const uint SMOOTH = {SMOOTH}u, SOLID = {SOLID}u, ROTATED = {ROTATED}u, REPEAT = {REPEAT}u;
const int ROW_TEXELS = {ROW_TEXELS};
const float SUBPIXELS = {SUBPIXELS}.0, ONE_TO_ONE = {ONE_TO_ONE}, FAR = {FAR};
const vec2 NUDGE = vec2({NUDGE_X}, {NUDGE_Y});
"""


def byte_offsets(program: str) -> dict[str, int]:
    """Where each field lies in the records that a program draws."""
    fields = RECORDS[program].fields
    assert fields is not None
    return {name: field[1] for name, field in fields.items()}


def shader_sources(version: str, program: str) -> dict[str, str]:
    """The "vertex" and "fragment" shaders of one of PROGRAMS, for OPENGL or WEBGL. Each word of its name is a macro."""
    lines = [f"#version {version}"]
    lines += [f"#define {word}" for word in program.upper().split("_")]
    if version == WEBGL:
        lines += _PRECISIONS
    lines.append(_CONSTANTS)
    lines.append(f"const int RECORD_WORDS = {RECORDS[program].itemsize // 4};")
    offsets = byte_offsets(program)
    for name, offset in offsets.items():
        lines.append(f"const int {name.upper()}_WORD = {offset // 4};")
    lines.append(f"const int FLAGS_SHIFT = {offsets['flags'] % 4 * 8};")
    return {stage: "\n".join([*lines, _read(f"{stage}.glsl")]) for stage in ("vertex", "fragment")}


def module_source() -> str:
    """renderer.js as a self-contained ES module."""
    programs = []
    for program in PROGRAMS:
        programs.append(
            {
                "shaders": shader_sources(WEBGL, program),
                "drawsQuads": RECORDS[program] == QUAD,
                "recordBytes": RECORDS[program].itemsize,
                "offsets": byte_offsets(program),
            }
        )
    constants = {
        "programs": programs,
        "blendStates": list(BLEND_STATES.values()),
        "quadCorners": QUAD_CORNERS,
        "recordsACall": RECORDS_A_CALL,
        "rowTexels": ROW_TEXELS,
        "solid": SOLID,
    }
    return f"const FROM_PYTHON = {json.dumps(constants)};\n{_read('renderer.js')}"


def _read(name: str) -> str:
    return (files("simulator.render.gpu") / name).read_text(encoding="utf-8")
