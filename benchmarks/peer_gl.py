"""The scene in pyglet's `Batch` and arcade's `SpriteList`, each in a window of its own.

OpenGL's y axis points up, so they draw it upside down, and it reads back upright at no cost.
Unturned sprites take the nearest texel, which is quicker and gives the same picture.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import PIL.Image
import pyglet

from benchmarks.scene import HEIGHT, SIDE, SPIN, WIDTH, Picture, ball_pixels, balls

pyglet.options.debug_gl = pyglet.options.shadow_window = False


def read_back() -> Picture:
    gl = pyglet.gl
    pixels = np.empty((HEIGHT, WIDTH, 4), np.uint8)
    gl.glReadPixels(0, 0, WIDTH, HEIGHT, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
    return pixels[..., :3]


def renderer_name() -> str:
    return str(pyglet.gl.gl_info.get_renderer()).split(" (")[0]


def open_window() -> Any:
    return pyglet.window.Window(WIDTH, HEIGHT, vsync=False)


@contextmanager
def not_drawing() -> Iterator[None]:
    """Make the driver drop each draw and clear: they are conditional on a query that counted no samples."""
    gl = pyglet.gl
    query = gl.GLuint()
    gl.glGenQueries(1, query)
    gl.glBeginQuery(gl.GL_SAMPLES_PASSED, query)
    gl.glEndQuery(gl.GL_SAMPLES_PASSED)
    gl.glBeginConditionalRender(query, gl.GL_QUERY_WAIT)
    yield
    gl.glEndConditionalRender()
    gl.glDeleteQueries(1, query)


class GLScene:
    name: str
    window: Any

    def submit(self) -> None:
        """Move the sprites and draw them."""
        raise NotImplementedError

    def frame(self) -> Picture:
        self.submit()
        return read_back()


class PygletScene(GLScene):
    name = "pyglet `Batch`"

    def __init__(self, count: int, rotated: bool) -> None:
        self.window = open_window()
        image = pyglet.image.ImageData(SIDE, SIDE, "RGBA", ball_pixels().tobytes())
        image.anchor_x = image.anchor_y = SIDE // 2
        if not rotated:
            texture = image.get_texture()
            gl = pyglet.gl
            gl.glBindTexture(texture.target, texture.id)
            for which in (gl.GL_TEXTURE_MIN_FILTER, gl.GL_TEXTURE_MAG_FILTER):
                gl.glTexParameteri(texture.target, which, gl.GL_NEAREST)
        self.batch = pyglet.graphics.Batch()
        self.rotated = rotated
        self.moves: list[tuple[Any, float, float]] = []
        for ball in balls(count, rotated):
            sprite = pyglet.sprite.Sprite(image, ball.x, ball.y, batch=self.batch, subpixel=True)
            sprite.update(rotation=-ball.rotation, scale=ball.scale)
            self.moves.append((sprite, ball.dx, ball.dy))

    def submit(self) -> None:
        for sprite, dx, dy in self.moves:
            x, y, z = sprite.position
            sprite.position = (x + dx) % WIDTH, (y + dy) % HEIGHT, z
        if self.rotated:
            for sprite, _, _ in self.moves:
                sprite.rotation -= SPIN
        self.window.clear()
        self.batch.draw()


class ArcadeScene(GLScene):
    name = "arcade `SpriteList`"

    def __init__(self, count: int, rotated: bool) -> None:
        import arcade

        self.window = arcade.Window(WIDTH, HEIGHT, antialiasing=False, vsync=False)
        image = PIL.Image.fromarray(ball_pixels()[::-1])
        texture = arcade.Texture(image, hit_box_algorithm=arcade.hitbox.algo_bounding_box)
        self.sprites = arcade.SpriteList(capacity=count)
        self.rotated = rotated
        self.moves: list[tuple[Any, float, float]] = []
        for ball in balls(count, rotated):
            if rotated:
                sprite = arcade.Sprite(texture, ball.scale, ball.x, ball.y, -ball.rotation)
            else:
                sprite = arcade.BasicSprite(texture, 1, ball.x, ball.y)
            self.sprites.append(sprite)
            self.moves.append((sprite, ball.dx, ball.dy))

    def submit(self) -> None:
        for sprite, dx, dy in self.moves:
            x, y = sprite.position
            sprite.position = (x + dx) % WIDTH, (y + dy) % HEIGHT
        if self.rotated:
            for sprite, _, _ in self.moves:
                sprite.angle -= SPIN
        self.window.clear()
        self.sprites.draw(pixelated=not self.rotated)
