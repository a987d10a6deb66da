"""The shaders, by Khronos's reference compiler. Mesa accepts much that other drivers refuse."""

import shutil
import subprocess

import pytest

from simulator.render.gpu.encoding import PROGRAMS
from simulator.render.gpu.shaders import OPENGL, WEBGL, shader_sources


@pytest.mark.parametrize("version", [OPENGL, WEBGL])
@pytest.mark.parametrize("program", PROGRAMS)
def test_a_program_compiles_and_links(tmp_path, version, program):
    validator = shutil.which("glslangValidator") or pytest.skip("needs glslangValidator")
    sources = shader_sources(version, program)
    (tmp_path / "shader.vert").write_text(sources["vertex"])
    (tmp_path / "shader.frag").write_text(sources["fragment"])
    command = [validator, "-l", "shader.vert", "shader.frag"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
    assert "WARNING" not in result.stdout


@pytest.mark.parametrize("program", PROGRAMS)
def test_only_webgl_is_given_precisions(program):
    """GLSL 3.30 allows none for samplers, although glslang lets that pass."""
    for source in shader_sources(OPENGL, program).values():
        assert "precision highp" not in source
    for source in shader_sources(WEBGL, program).values():
        assert "precision highp usampler2D;" in source
