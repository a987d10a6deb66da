"""The table in docs/performance.md: a costly and a cheaper way to do each of some common things."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from benchmarks.harness import Table, cpu_time, interleave
from benchmarks.report import figure
from engine import Canvas, Game, Layer, Sprite, SpriteBatch
from simulator import Simulator

PLACES = [(37 * index % 320, 53 * index % 480) for index in range(200)]
LETTERS = (
    "The keeper climbed the stairs at dusk, lit the lamp, and watched the boats come in one by one past the rocks."
)
FRAMES = 60  # that are timed together, so that each time includes a second's checksums and its save


class Way(Layer):
    """It has all that the ways share."""

    def on_add(self) -> None:
        self.frames = 0
        self.ship = Sprite("starter/ship", 160, 240)
        self.stars = [Sprite("starter/star", x, y) for x, y in PLACES]

    def on_update(self) -> None:
        self.frames += 1
        self.ship.x = self.frames % 320

    def on_render(self, canvas: Canvas) -> None:
        canvas.draw(self.ship)
        self.work(canvas)

    def work(self, canvas: Canvas) -> None:
        pass


class NewSprites(Way):
    def work(self, canvas: Canvas) -> None:
        for x, y in PLACES:
            canvas.draw(Sprite("starter/star", x, y))


class KeptSprites(Way):
    def work(self, canvas: Canvas) -> None:
        canvas.draw(self.stars)


class OneBatch(Way):
    def on_add(self) -> None:
        super().on_add()
        self.batch = SpriteBatch("starter/star", len(PLACES))
        self.batch.positions = PLACES

    def work(self, canvas: Canvas) -> None:
        canvas.draw(self.batch)


class EachCollision(Way):
    def work(self, canvas: Canvas) -> None:
        self.hits = [star for star in self.stars if star.collides(self.ship)]


class ListCollision(Way):
    def work(self, canvas: Canvas) -> None:
        self.hits = self.ship.collides(self.stars)


class OneText(Way):
    def work(self, canvas: Canvas) -> None:
        canvas.text(f"{LETTERS} {self.frames}")


class TwoTexts(Way):
    def work(self, canvas: Canvas) -> None:
        canvas.text(LETTERS)
        canvas.text(self.frames, 0, 30)


class GrowingSize(Way):
    def work(self, canvas: Canvas) -> None:
        canvas.text(LETTERS, size=12 + self.frames / 1000)


class GrowingTransform(Way):
    def work(self, canvas: Canvas) -> None:
        with canvas.transform(scale=1 + self.frames / 100_000):
            canvas.text(LETTERS, size=12)


class OneValue(Way):
    def on_add(self) -> None:
        super().on_add()
        self.storage["game"] = {"records": [{"wave": wave, "gold": 7 * wave} for wave in range(1000)], "time": 0}

    def work(self, canvas: Canvas) -> None:
        self.storage["game"]["time"] = self.frames


class TwoValues(OneValue):
    def work(self, canvas: Canvas) -> None:
        self.storage["time"] = self.frames


ROWS: list[tuple[str, dict[str, type[Way]]]] = [
    ("Draw 200 sprites", {"make them in `on_render`": NewSprites, "make them in `on_add`": KeptSprites}),
    ("Draw 200 sprites of one picture", {"as a list": KeptSprites, "as a `SpriteBatch`": OneBatch}),
    ("Test one sprite against 200", {"call `collides` for each": EachCollision, "give it the list": ListCollision}),
    ("Draw a sentence and a changing number", {"as one text": OneText, "as two texts": TwoTexts}),
    ("Grow that sentence", {"change `size`": GrowingSize, "scale with `canvas.transform`": GrowingTransform}),
    ("Store a number beside 1,000 records", {"in the same stored value": OneValue, "under its own key": TwoValues}),
]


def microseconds(*ways: type[Way]) -> list[str]:
    steps = [partial(Simulator(Game(way)).step, FRAMES) for way in ways]
    return [figure(round(time / FRAMES * 1e6)) for time in interleave(*steps, seconds=0.5, clock=cpu_time)]


def run() -> Iterator[Table]:
    lines = [["Work in each frame", "The costly way", "µs", "The cheaper way", "µs"]]
    lines.append(["Move and draw one sprite", "", "", "", *microseconds(Way)])
    for work, ways in ROWS:
        costly, cheaper = ways
        slow, quick = microseconds(*ways.values())
        lines.append([work, costly, slow, cheaper, quick])
    yield Table("costs", lines)
