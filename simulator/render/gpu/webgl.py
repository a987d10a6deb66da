"""The WebGL 2 renderer, for a page to include."""

from __future__ import annotations

import json
from importlib.resources import files

from engine.frame.display_list import QUAD, SOLID, TRIANGLE
from simulator.render.gpu.encoding import ROW_TEXELS
from simulator.render.gpu.shaders import WEBGL, shader_sources


def module_source() -> str:
    """renderer.js as a self-contained ES module."""
    constants = {
        "shaders": shader_sources(WEBGL),
        "rowTexels": ROW_TEXELS,
        "quadWords": QUAD.itemsize // 4,
        "triangleWords": TRIANGLE.itemsize // 4,
        "quadTextureWord": QUAD.fields["texture"][1] // 4,  # type: ignore[index]
        "triangleTextureWord": TRIANGLE.fields["texture"][1] // 4,  # type: ignore[index]
        "solid": SOLID,
    }
    source = (files("simulator.render.gpu") / "renderer.js").read_text(encoding="utf-8")
    return f"const FROM_PYTHON = {json.dumps(constants)};\n{source}"
