"""The game that `patterns.py` plays: common ways to draw, one at a time. It runs on release 0.2 too.

Each pattern draws a hundred things. Their sizes and opacities take a new value in every frame, as a tween's do.
"""

import math

from engine import Animation, Button, Game, Layer, Rect, Sound, Sprite

COUNT = 100
PLACES = [(20 + 37 * index % 280, 20 + 53 * index % 440) for index in range(COUNT)]


class Pattern(Layer):
    """A subclass's docstring names it."""

    def on_add(self):
        self.frames = 0
        self.sprites = [Sprite("ball", x, y) for x, y in PLACES]

    def on_update(self):
        self.frames += 1

    def waves(self):
        """Each thing's place, and a number from 0.1 to 0.9 that it has never had before."""
        return [(x, y, 0.5 + 0.4 * math.sin(self.frames / 20 + math.sqrt(x * y + 0.3))) for x, y in PLACES]


class Moving(Pattern):
    """Sprites that move"""

    def on_render(self, canvas):
        for sprite, (x, _, wave) in zip(self.sprites, self.waves(), strict=True):
            sprite.x = x + wave
        canvas.draw(self.sprites)


class Fading(Pattern):
    """Sprites that fade"""

    def on_render(self, canvas):
        for sprite, (_, _, wave) in zip(self.sprites, self.waves(), strict=True):
            sprite.alpha = wave
        canvas.draw(self.sprites)


class Growing(Pattern):
    """Sprites that grow"""

    def on_render(self, canvas):
        for sprite, (_, _, wave) in zip(self.sprites, self.waves(), strict=True):
            sprite.scale = wave
        canvas.draw(self.sprites)


class Animated(Pattern):
    """Animations"""

    def on_add(self):
        super().on_add()
        self.sprites = [Animation(["ball", "other_ball"], x, y) for x, y in PLACES]

    def on_render(self, canvas):
        canvas.draw(self.sprites)


class Made(Pattern):
    """Sprites made in `on_render`"""

    def on_render(self, canvas):
        for x, y, wave in self.waves():
            canvas.draw(Sprite("ball", x + wave, y))


class MadeFading(Pattern):
    """Sprites made in `on_render`, which fade"""

    def on_render(self, canvas):
        for x, y, wave in self.waves():
            canvas.draw(Sprite("ball", x, y, alpha=wave))


class MadeGrowing(Pattern):
    """Sprites made in `on_render`, which grow"""

    def on_render(self, canvas):
        for x, y, wave in self.waves():
            canvas.draw(Sprite("ball", x, y, scale=wave))


class MadeThenChanged(Pattern):
    """Sprites made in `on_render`, and then tinted"""

    def on_render(self, canvas):
        for x, y, wave in self.waves():
            sprite = Sprite("ball", x + wave, y)
            sprite.color = "red"
            canvas.draw(sprite)


class Bars(Pattern):
    """Bars that grow"""

    def on_render(self, canvas):
        for x, y, wave in self.waves():
            canvas.rect((x, y, 30 * wave, 4), "lime")


class RoundedBars(Pattern):
    """Rounded bars that grow"""

    def on_render(self, canvas):
        for x, y, wave in self.waves():
            canvas.rect((x, y, 10 + 30 * wave, 8), "lime", radius=4)


class MovingDiscs(Pattern):
    """Discs that move"""

    def on_render(self, canvas):
        for x, y, wave in self.waves():
            canvas.circle((x + wave, y), 6, "orange")


class FadingDiscs(Pattern):
    """Discs that fade"""

    def on_render(self, canvas):
        for x, y, wave in self.waves():
            canvas.circle((x, y), 6, "orange", alpha=wave)


class GrowingDiscs(Pattern):
    """Discs that grow"""

    def on_render(self, canvas):
        for x, y, wave in self.waves():
            canvas.circle((x, y), 12 * wave, "orange")


class Ripples(Pattern):
    """Rings that grow and fade"""

    def on_render(self, canvas):
        for x, y, wave in self.waves():
            canvas.circle((x, y), 4 + 20 * wave, "white", outline=2, alpha=1 - wave)


class Lines(Pattern):
    """Lines whose ends move"""

    def on_render(self, canvas):
        for x, y, wave in self.waves():
            canvas.line((160, 240), (x + 20 * wave, y), "white", 2)


class FadingTexts(Pattern):
    """Texts that fade"""

    def on_render(self, canvas):
        for x, y, wave in self.waves():
            canvas.text(x, x, y, size=14, alpha=wave)


class Counters(Pattern):
    """Counters"""

    def on_render(self, canvas):
        for index, (x, y) in enumerate(PLACES):
            canvas.text(f"Score {self.frames * COUNT + index}", x, y, size=14)


class Buttons(Pattern):
    """Buttons made in `on_render`"""

    def on_render(self, canvas):
        for index, (x, y) in enumerate(PLACES):
            canvas.draw(Button(f"Buy {index}", self.on_update, rect=Rect(x, y, 70, 44)))


class Shots(Pattern):
    """Sprites that move, and a sound in every frame"""

    def on_add(self):
        super().on_add()
        self.shot = Sound("shot")

    def on_render(self, canvas):
        Moving.on_render(self, canvas)

    def on_update(self):
        self.frames += 1
        self.shot.play()


PATTERNS = Pattern.__subclasses__()


class Menu(Layer):
    """It draws nothing, and lies under each pattern."""

    patterns = PATTERNS


game = Game(Menu)
