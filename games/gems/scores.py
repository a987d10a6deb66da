"""The best scores, and the end of a game, where a good score gets a name."""

from engine import Button, Canvas, Rect, Text

from .progress import Progress
from .stage import GOLD, PALE, PANEL, VIOLET, Stage

PLACES = 5
NAME_LENGTH = 12


class Page(Stage):
    """A title, a card and a way back."""

    title = ""
    card = Rect(-148, -108, 296, 208)

    def lay_out(self) -> None:
        self.back = Button("Back", self.exit, rect=(-70, self.card.bottom + 9, 140, 44), color=VIOLET)

    def paint(self, canvas: Canvas) -> None:
        canvas.text(self.title, 0, self.card.top - 27, anchor="center", font=self.font, color=GOLD)
        canvas.rect(self.card, PANEL, radius=14)
        canvas.rect(self.card, VIOLET, radius=14, outline=1.5)
        canvas.draw(self.back)


class Scores(Page):
    title = "Best scores"

    def __init__(self, newest: dict[str, object] | None = None) -> None:
        self.newest = newest

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        scores, left = self.storage.get("scores", []), self.card.x
        if not scores:
            canvas.text("No scores yet", rect=self.card, align="center", color=PALE)
        for place, entry in enumerate(scores, 1):
            y, color = self.card.y - 10 + 38 * place, GOLD if entry is self.newest else "white"
            canvas.text(place, left + 22, y, anchor="center", font=self.font, size=18, color=PALE)
            with canvas.clip((left + 40, y - 16, 124, 32)):
                canvas.text(entry["name"] or "–", left + 40, y, anchor="left", size=16, bold=True, color=color)
            canvas.text(f"level {entry['level']}", left + 168, y, anchor="left", size=11, color=PALE)
            canvas.text(f"{entry['score']:,}", left + 284, y, anchor="right", font=self.font, size=18, color=color)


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
        self.done = Button("Done", self.finish, color=VIOLET)
        if self.place < PLACES:
            self.device.keyboard.show()

    def on_text(self, text: Text) -> None:
        self.storage["name"] = self.entry["name"] = text.edit(self.entry["name"], NAME_LENGTH)
        if text == "\n":
            self.finish()

    def finish(self) -> None:
        self.device.keyboard.hide()
        self.stack += Scores(self.entry)
        self.exit()

    def paint(self, canvas: Canvas) -> None:
        y = -self.device.keyboard.rect.height / self.zoom / 2  # the middle of what the keyboard leaves
        title = "Game over" if self.place >= PLACES else "High score!" if self.place else "Best score!"
        canvas.text(title, 0, y - 54, anchor="center", font=self.font, color=GOLD)
        canvas.text(f"{self.result.score:,}", 0, y - 14, anchor="center", font=self.font)
        self.done.rect = Rect(-45, y + 20, 90, 44)
        if self.place < PLACES:
            box, self.done.rect = Rect(-148, y + 20, 206, 44), Rect(66, y + 20, 82, 44)
            canvas.rect(box, PANEL, radius=10)
            canvas.rect(box, GOLD, radius=10, outline=1.5)
            name = self.entry["name"]
            canvas.text(name or "Type your name", *box.center, anchor="center", bold=True, alpha=1 if name else 0.4)
        canvas.draw(self.done)
