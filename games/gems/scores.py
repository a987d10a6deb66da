"""The best scores, and the end of a game, where a good score gets a name."""

from engine import Button, Canvas, Rect, TextField

from .progress import Progress
from .stage import FONT, GOLD, PALE, PANEL, VIOLET, Stage

PLACES = 5
NAME_LENGTH = 12


class Page(Stage):
    """A title, a card and a way back."""

    title = ""
    card = Rect(-148, -105, 296, 200)

    def lay_out(self) -> None:
        self.back = Button("Back", self.exit, rect=(-70, self.card.bottom + 8, 140, 44), color=VIOLET)

    def paint(self, canvas: Canvas) -> None:
        canvas.text(self.title, 0, self.card.top - 25, anchor="center", font=FONT, color=GOLD)
        canvas.rect(self.card, PANEL, radius=14)
        canvas.rect(self.card, VIOLET, radius=14, outline=1.5)
        canvas.draw(self.back)


class Scores(Page):
    title = "Best scores"

    def __init__(self, newest: dict[str, object] | None = None) -> None:
        self.newest = newest

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        scores = self.storage.get("scores", [])
        left = self.card.x
        if not scores:
            canvas.text("No scores yet", rect=self.card, align="center", color=PALE)
        for place, entry in enumerate(scores, 1):
            y = self.card.y - 14 + 38 * place
            color = GOLD if entry is self.newest else "white"
            canvas.text(place, left + 22, y, anchor="center", font=FONT, size=18, color=PALE)
            with canvas.clip((left + 40, y - 16, 124, 32)):
                canvas.text(entry["name"] or "–", left + 40, y, anchor="left", size=16, bold=True, color=color)
            canvas.text(f"level {entry['level']}", left + 168, y, anchor="left", size=11, color=PALE)
            canvas.text(f"{entry['score']:,}", left + 284, y, anchor="right", font=FONT, size=18, color=color)


class GameOver(Stage):
    def __init__(self, progress: Progress) -> None:
        self.result = progress

    def set_up(self) -> None:
        # The score is stored before it is named, so that the home button cannot lose it.
        self.entry = {"name": self.storage.get("name", ""), "score": self.result.score, "level": self.result.level}
        scores = self.storage.setdefault("scores", [])
        self.place = sum(other["score"] >= self.result.score for other in scores)
        scores.insert(self.place, self.entry)
        del scores[PLACES:]
        self.done = Button("Done", self.finish, rect=(66 if self.place < PLACES else -41, 10, 82, 44), color=VIOLET)
        self.name = TextField(
            "Your name", self.entry["name"], self.rename, rect=(-148, 10, 206, 44), limit=NAME_LENGTH,
            submit=lambda name: self.finish(), color=GOLD, text_color="white", background=PANEL,
        )  # fmt: skip
        if self.place < PLACES:
            self.name.focus()

    def rename(self, name: str) -> None:
        self.storage["name"] = self.entry["name"] = name

    def finish(self) -> None:
        self.name.blur()
        self.stack += Scores(self.entry)
        self.exit()

    def paint(self, canvas: Canvas) -> None:
        room = self.safe_area
        bottom = min(room.bottom, self.to_stage(self.device.keyboard.rect.at(0, 0)).y)
        title = "Game over" if self.place >= PLACES else "High score!" if self.place else "Best score!"
        with canvas.transform(y=round((room.y + bottom) / 2)):  # the middle of what the keyboard leaves
            canvas.text(title, 0, -48, anchor="center", font=FONT, color=GOLD)
            canvas.text(f"{self.result.score:,}", 0, -14, anchor="center", font=FONT)
            canvas.draw([self.name, self.done] if self.place < PLACES else self.done)
