"""What the GL tests do inside the process that has the context."""

import gc
import os
from functools import cache
from unittest.mock import patch

import numpy as np
import pyglet

from engine.frame.passes import KeptTarget
from simulator.render.gpu import gl as module
from simulator.render.gpu.gl import GLRenderer, Offscreen
from tests.simulator.render import scenes
from tests.simulator.render.scenes import quad, scene

gl = module.gl


def use_display(name):
    os.environ["DISPLAY"] = name
    pyglet.options.shadow_window = False


@cache
def context():
    window = pyglet.window.Window(*scenes.SIZE)
    return window, GLRenderer()


def draw(display_list):
    _, renderer = context()
    renderer.draw(display_list, target := Offscreen(renderer))
    return target.read()


def draw_with_alpha(drawing):
    _, renderer = context()
    target = Offscreen(renderer)
    renderer.draw(drawing, target)
    return target.texels


def read_window():
    pixels = np.empty((*scenes.SIZE[::-1], 4), np.uint8)
    gl.glReadPixels(0, 0, *scenes.SIZE, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
    return pixels[::-1, :, :3]


def draw_in_window(drawing):
    context()[1].draw(drawing)
    return read_window()


def draw_engine_frame(device):
    return draw(scenes.engine_frame(device))


def through_offscreen_to_window(display_list, overlay):
    _, renderer = context()
    target = Offscreen(renderer)
    renderer.draw(scene([], size=(3, 3)), target)
    renderer.draw(display_list, target)
    renderer.draw(scene([quad(box=(0, 0, *target.size), source=(0, 0, *target.size))], [target]))
    renderer.draw(overlay, clear=False)
    return read_window()


def uploads_and_picture_of_a_growing_texture():
    texture = scenes.Growing()
    context()
    with patch.object(module, "_fill_texture", wraps=module._fill_texture) as spy:
        for _ in range(3):
            draw(scene([quad()], [texture]))
        texture.grow()
        picture = draw(scene([quad(source=(0, 8, 8, 8))], [texture]))
    return sum(call.args[-1] is not None for call in spy.call_args_list), picture


def count(draws=1):
    """The live textures and framebuffers, after so many empty frames."""
    gc.collect()
    for _ in range(draws):
        context()[1].draw(scene([]))
    return sum(gl.glIsTexture(name) + gl.glIsFramebuffer(name) for name in range(5000))


def allocations_and_objects_of_targets():
    """Over five frames with two targets each: the allocations, the new objects, and those that stay afterwards."""
    renderer = context()[1]
    before = count(2 * module.SWEEP_EVERY)
    with patch.object(module, "_fill_texture", wraps=module._fill_texture) as spy:
        for _ in range(5):
            renderer.draw(scenes.masked_group("destination_in"))
    return spy.call_count, count() - before, count(2 * module.SWEEP_EVERY) - before


def passes_and_objects_of_a_kept_target():
    """Over three frames that sample it: the passes drawn, the new objects, and those that outlive it."""
    renderer = context()[1]
    before = count(2 * module.SWEEP_EVERY)
    kept = KeptTarget(scenes.masked_group("destination_in").passes[:-1])
    with patch.object(module, "gpu_batches", wraps=module.gpu_batches) as spy:
        for _ in range(3):
            renderer.draw(scenes.showing(kept))
    passes = spy.call_count
    during = count(2 * module.SWEEP_EVERY) - before
    del kept, spy
    return passes, during, count() - before


def live_objects_before_during_and_after():
    before = count(2 * module.SWEEP_EVERY)
    textures, target = [scenes.noise(8, 8) for _ in range(5)], Offscreen(context()[1])
    context()[1].draw(scene([quad(texture=index) for index in range(5)], textures), target)
    during = count()
    del textures, target
    return before, during, count()


def link_a_broken_shader():
    context()
    with patch.object(module, "OPENGL", "990"):
        GLRenderer()
