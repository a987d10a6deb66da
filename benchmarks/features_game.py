"""The game that `features.py` plays: each feature in turn, used a few times and then many times in every frame.

Whatever can move or change does so in each frame, so that little is kept from the frame before.
"""

import gettext
import math
import time
from datetime import datetime

from engine import (
    Button,
    Draggable,
    Game,
    Gradient,
    Layer,
    Rect,
    Script,
    Sound,
    Sprite,
    SpriteBatch,
    Vec,
    load_map,
    render_image,
    wait,
)

COUNTS = (10, 100)
FRAMES = 30  # for each feature and count
STORY = "The keeper climbed the stairs at dusk, and lit the lamp."


class Feature(Layer):
    """The first line of a subclass's docstring names one use of it."""

    def __init__(self, count):
        self.count = count
        self.frames = 0

    def on_update(self):
        self.frames += 1

    def on_render(self, canvas):
        for index in range(self.count):
            place = Vec(20 + (index * 37 + self.frames) % 280, 20 + index * 53 % 440)
            self.use(canvas, index, place)

    def use(self, canvas, index, place):
        raise NotImplementedError


class Plain(Feature):
    """A sprite, for comparison"""

    def use(self, canvas, index, place):
        canvas.draw(Sprite("starter/star", *place))


class Composites(Feature):
    """`composite`, fading two sprites"""

    def use(self, canvas, index, place):
        with canvas.composite(alpha=0.5):
            canvas.draw([Sprite("starter/star", *place), Sprite("starter/coin", *place)])


class Masks(Feature):
    """`composite`, with a mask"""

    def use(self, canvas, index, place):
        with canvas.composite(mask=Sprite("starter/star", *place)):
            canvas.draw(Sprite("starter/crate", *place))


class DrawnImages(Feature):
    """`render_image`, made anew"""

    def use(self, canvas, index, place):
        image = render_image((32, 32), lambda inner: inner.circle((16, 16), 4 + (self.frames + index) % 12, "gold"))
        canvas.draw(Sprite(image, *place))


class Gradients(Feature):
    """A gradient that grows"""

    def use(self, canvas, index, place):
        canvas.rect((*place, 20 + self.frames + index / 8, 16), Gradient("red", "gold"), radius=6)


class Arcs(Feature):
    """An arc that grows"""

    def use(self, canvas, index, place):
        canvas.arc(place, 16, 0, 10 + 7 * self.frames + index, "gold", outline=4)


class SmoothPolygons(Feature):
    """A smooth polygon that turns"""

    def use(self, canvas, index, place):
        corners = [place + Vec.polar(36 * corner + self.frames + index, 8 + 8 * (corner % 2)) for corner in range(10)]
        canvas.polygon(corners, "gold", smooth=True)


class OutlinedTexts(Feature):
    """A number with an outline and a shadow, fading"""

    def use(self, canvas, index, place):
        canvas.text(index * 7, *place, outline=2, shadow=2, alpha=1 - self.frames / 40)


class Markup(Feature):
    """A new text with markup"""

    def use(self, canvas, index, place):
        canvas.text(f"[b]{index * FRAMES + self.frames}[/b] [img=starter/coin]", *place, markup=True)


class Reveals(Feature):
    """A sentence that is typed out"""

    def use(self, canvas, index, place):
        canvas.text(f"{index}. {STORY}", rect=(*place, 200, 60), size=12, reveal=2 * self.frames)


class Batches(Feature):
    """A hundred of a batch, each with its own picture and stretch"""

    def on_add(self):
        self.batch = SpriteBatch([f"starter/coin_{number}" for number in range(6)], 100 * self.count, scale=0.2)
        self.batch.positions = [(index * 37 % 320, index * 53 % 480) for index in range(100 * self.count)]

    def on_render(self, canvas):
        self.batch.frames = self.frames % 6
        self.batch.scales = [(1, 1 + self.frames / 40)]
        canvas.draw(self.batch)


class Layouts(Feature):
    """`Rect.grid` of nine cells"""

    def use(self, canvas, index, place):
        canvas.rect(Rect(*place, 60, 60).grid(3, [20, "*", "*"], gap=2)[4], "gold")


class KeyedButtons(Feature):
    """A button with a key and markup, made anew"""

    def use(self, canvas, index, place):
        canvas.draw(Button(f"[b]{index}[/b] gold", rect=(index % 4 * 80, index * 4, 76, 44), key="space", markup=True))


class Draggables(Feature):
    """A `Draggable`, made anew"""

    def use(self, canvas, index, place):
        canvas.draw(Draggable(f"Crate {index}", "starter/crate", bool, rect=(*place, 44, 44)))


class Scripts(Feature):
    """A script that wakes"""

    def on_add(self):
        self.wakes = 0
        for _ in range(self.count):
            Script(self.count_wakes())

    async def count_wakes(self):
        while True:
            await wait(1 / 60)
            self.wakes += 1

    def on_render(self, canvas):
        canvas.rect((0, 0, self.wakes % 320, 8), "gold")


class Slopes(Feature):
    """A move among collision shapes"""

    def on_add(self):
        self.level = load_map("meadow")

    def use(self, canvas, index, place):
        start = self.level.find("start").position
        box = Rect(start.x + 16 * index + self.frames, start.y - 30, 18, 28)
        moved = self.level.layers["Ground"].move(box, (3, 6), solid="ground", one_way="plank", shapes=True)
        canvas.rect((moved.rect.x % 320, moved.rect.y % 480, 18, 28), "gold")


class Clocks(Feature):
    """Reading the date, the time, a key and a translation"""

    def use(self, canvas, index, place):
        width = datetime.now().second + time.time() % 1 + self.device.now.hour + len(gettext.gettext("Play"))
        canvas.rect((*place, math.floor(width), 4), "red" if "space" in self.device.keys else "gold")


class Sounds(Feature):
    """A sound with a pitch and a pan, once in ten frames"""

    def on_add(self):
        self.sound = Sound("starter/pop")

    def use(self, canvas, index, place):
        if (index + self.frames) % 10 == 0:
            self.sound.play(pitch=1 + index / 200, pan=place.x / 160 - 1)
        canvas.rect((*place, 4, 4), "gold")


class Requests(Feature):
    """A request and its reply, once in ten frames"""

    def on_add(self):
        self.replies = 0

    def use(self, canvas, index, place):
        if (index + self.frames) % 10 == 0:
            self.device.fetch("https://scores.example/top", json={"score": index}, then=self.note_reply)
        canvas.rect((*place, 4 + self.replies % 8, 4), "gold")

    def note_reply(self, response):
        self.replies += len(response.json())


FEATURES = Feature.__subclasses__()
TURNS = [(feature, count) for feature in FEATURES for count in COUNTS]


class Turns(Layer):
    def on_add(self):
        self.frames = 0

    def on_update(self):
        turn, frames = divmod(self.frames, FRAMES)
        self.frames += 1
        if frames == 0 and turn < len(TURNS):
            if turn:
                self.stack.pop()
            feature, count = TURNS[turn]
            self.stack += feature(count)


game = Game(Turns)
