"""The end of a game, where a good score gets a name."""

from engine import Button, Canvas, Rect, TextField

from .pages import PLACES, Scores
from .progress import Progress
from .stage import FONT, GOLD, PANEL, VIOLET, Stage

NAME_LENGTH = 12
FORM = Rect(-148, 10, 296, 44)


class GameOver(Stage):
    def __init__(self, progress: Progress) -> None:
        self.progress = progress

    def on_add(self) -> None:
        super().on_add()
        # The score is stored before it is named, so that the home button cannot lose it.
        last_name = self.storage.get("name", "")
        self.entry = {"name": last_name, "score": self.progress.score, "level": self.progress.level}
        scores = self.storage.setdefault("scores", [])
        place = sum(other["score"] >= self.progress.score for other in scores)
        scores.insert(place, self.entry)
        del scores[PLACES:]

        name_rect, done_rect = FORM.columns(["*", 82], gap=8)
        self.done = Button("Done", self.finish, rect=done_rect, color=VIOLET)
        self.name = TextField(
            "Your name",
            last_name,
            self.rename,
            rect=name_rect,
            limit=NAME_LENGTH,
            submit=lambda name: self.finish(),
            color=GOLD,
            text_color="white",
            background=PANEL,
        )
        self.asks_name = place < PLACES
        if self.asks_name:
            self.title = "Best score!" if place == 0 else "High score!"
            self.name.focus()
        else:
            self.title = "Game over"
            self.done.rect = Rect.around(FORM.center, 82, 44)

    def on_render(self, canvas: Canvas) -> None:
        room = self.safe_area
        keyboard = self.to_stage(self.device.keyboard.rect.at(0, 0))
        bottom = min(room.bottom, keyboard.y)
        middle = round((room.top + bottom) / 2)  # of what the keyboard leaves
        with self.centered(canvas), canvas.transform(y=middle):
            canvas.text(self.title, 0, -48, anchor="center", font=FONT, color=GOLD)
            canvas.text(f"{self.progress.score:,}", 0, -14, anchor="center", font=FONT)
            if self.asks_name:
                canvas.draw(self.name)
            canvas.draw(self.done)

    def rename(self, name: str) -> None:
        self.entry["name"] = name
        self.storage["name"] = name

    def finish(self) -> None:
        self.name.blur()
        self.stack.push(Scores(self.entry))
        self.exit()
