"""A level's scenery: its Tiled map, the sky, two ranges of hills and the water."""

import numpy as np

from engine import Camera, Canvas, Mesh, Rect, load_map

COLUMNS = 41  # of vertices across the screen
ACROSS = np.linspace(0, 1, COLUMNS)
STRIP = [(at, at + 1, at + 2) for at in range(2 * COLUMNS - 2)]
BANDS = ("sky", "haze"), ("far", "haze"), ("near", "far"), ("water", "sky")  # the map's colours for each top and bottom


def draw_band(canvas: Canvas, mesh: Mesh, xs: np.ndarray, tops: np.ndarray, bottom: float) -> None:
    mesh.vertices[:, 0] = xs.repeat(2)
    mesh.vertices[0::2, 1] = tops
    mesh.vertices[1::2, 1] = bottom
    canvas.draw(mesh)


class World:
    def __init__(self, name: str) -> None:
        self.map = load_map(name)
        self.start = Rect.around(self.map.find("start").position - (0, 14), 18, 28)
        self.camera = Camera(*self.start.center, bounds=self.map.rect)
        self.sea_level = self.map.rect.bottom - 56
        shades = [[self.map.properties[key] for key in band] * COLUMNS for band in BANDS]
        self.sky, *self.hills, self.water = (Mesh(None, np.zeros((2 * COLUMNS, 2)), STRIP, colors=s) for s in shades)
        self.water.alpha = 0.8

    def draw(self, canvas: Canvas, screen: Rect, time: float, actors: list[object]) -> None:
        view = self.camera.rect
        xs = ACROSS * screen.width
        draw_band(canvas, self.sky, xs, 0 * xs, screen.height)
        for hill, parallax, height in zip(self.hills, (0.2, 0.45), (0.58, 0.74), strict=True):
            along = (xs + view.x * parallax) / 70 + 9 * parallax
            tops = screen.height * height + 20 * np.sin(along) + 14 * np.sin(along * 0.43) - view.y * parallax
            draw_band(canvas, hill, xs, tops, screen.height)
        with self.camera.view(canvas):
            canvas.draw([self.map, *actors])
            waves = 3 * np.sin((xs + view.x) / 26 + time * 2.4) + 1.5 * np.sin((xs + view.x) / 15 - time * 1.7)
            draw_band(canvas, self.water, xs + view.x, self.sea_level + waves, self.map.rect.bottom + 16)
