"""A level's scenery: its Tiled map, the sky, two ranges of hills and the water."""

import numpy as np

from engine import Camera, Canvas, Color, Gradient, Mesh, Rect, load_map

COLUMNS = 41  # of vertices across the screen
ACROSS = np.linspace(0, 1, COLUMNS)


class Band:
    """A strip across the screen, shaded from top to bottom, whose top edge can take any shape."""

    def __init__(self, top_color: Color, bottom_color: Color, alpha: float = 1) -> None:
        vertices = np.zeros((2 * COLUMNS, 2))  # the top and the bottom of each column in turn
        triangles = [(first, first + 1, first + 2) for first in range(2 * COLUMNS - 2)]
        colors = [top_color, bottom_color] * COLUMNS
        self.mesh = Mesh(None, vertices, triangles, colors=colors, alpha=alpha)

    def draw_between(self, canvas: Canvas, xs: np.ndarray, tops: np.ndarray, bottom: float) -> None:
        self.mesh.vertices[:, 0] = xs.repeat(2)
        self.mesh.vertices[0::2, 1] = tops
        self.mesh.vertices[1::2, 1] = bottom
        canvas.draw(self.mesh)


class World:
    def __init__(self, name: str) -> None:
        self.map = load_map(name)
        feet = self.map.find("start").position
        self.start = Rect.around(feet - (0, 14), 18, 28)
        self.camera = Camera(*self.start.center, bounds=self.map.rect)
        self.sea_level = self.map.rect.bottom - 56

        colors = self.map.properties
        self.sky = Gradient(colors["sky"], colors["haze"])
        self.far_hills = Band(colors["far"], colors["haze"])
        self.near_hills = Band(colors["near"], colors["far"])
        self.water = Band(colors["water"], colors["sky"], alpha=0.8)

    def hurts(self, box: Rect) -> bool:
        """Whether a box is under water or among thorns."""
        if box.top > self.sea_level:
            return True
        thorns = self.map.layers["Ground"].find("thorns", within=box.inset(6, 12))
        return bool(thorns)

    def draw(self, canvas: Canvas, screen: Rect, time: float, actors: list[object]) -> None:
        canvas.rect(screen, self.sky)
        self.draw_hills(canvas, screen, self.far_hills, parallax=0.2, down=0.58)
        self.draw_hills(canvas, screen, self.near_hills, parallax=0.45, down=0.74)
        with self.camera.view(canvas):
            canvas.draw(self.map)
            canvas.draw(actors)
            self.draw_water(canvas, screen, time)

    def draw_hills(self, canvas: Canvas, screen: Rect, hills: Band, parallax: float, down: float) -> None:
        """`down` is how far down the screen they begin, and `parallax` how much they move with the camera."""
        view = self.camera.rect
        xs = ACROSS * screen.width
        along = (xs + view.x * parallax) / 70 + 9 * parallax
        bumps = 20 * np.sin(along) + 14 * np.sin(along * 0.43)
        horizon = screen.height * down - view.y * parallax
        hills.draw_between(canvas, xs, tops=horizon + bumps, bottom=screen.height)

    def draw_water(self, canvas: Canvas, screen: Rect, time: float) -> None:
        xs = self.camera.rect.x + ACROSS * screen.width
        swell = 3 * np.sin(xs / 26 + time * 2.4)
        ripple = 1.5 * np.sin(xs / 15 - time * 1.7)
        self.water.draw_between(canvas, xs, tops=self.sea_level + swell + ripple, bottom=self.map.rect.bottom + 16)
