"""The score, the moves, the goals and the buttons around the board."""

from engine import Canvas, Rect, Sprite, Vec

from .field import SIDE
from .progress import Progress
from .stage import GOLD, PALE, Stage


class Hud:
    def __init__(self, stage: Stage, progress: Progress) -> None:
        self.stage, self.progress = stage, progress
        self.home, self.pause = Sprite(stage.art("home")), Sprite(stage.art("pause"))

    def lay_out(self) -> Vec:
        """Returns where the board's corner goes."""
        stage = self.stage
        frame = Rect.around(stage.area.center, *((480, 320) if stage.wide else (320, 480)))
        origin = Vec(frame.x, frame.y)
        if stage.wide:
            places = (82, 108), (82, 30), (82, 98), (82, 178), (82, 244), (32, 288), (132, 288), (472 - SIDE, 8)
        else:
            places = (160, 62), (90, 22), (250, 22), (160, 91), (160, 456), (32, 456), (288, 456), (8, 124)
        panel, self.score, self.moves, self.goals, self.tip, self.home.position, self.pause.position, corner = (
            origin + place for place in places
        )
        self.panel = Sprite(stage.art("panel_tall" if stage.wide else "panel_wide"), *panel)
        self.show_goals()
        return corner

    def show_goals(self) -> None:
        goals, pitch = self.progress.goals, 48 if self.stage.wide else 92
        self.icons = [
            Sprite(self.stage.art(goal), self.goals.x + pitch * (index - (len(goals) - 1) / 2), self.goals.y, scale=0.8)
            for index, goal in enumerate(goals)
        ]
        for icon in self.icons:
            icon.position -= (0, 10) if self.stage.wide else (17, 0)

    def draw(self, canvas: Canvas) -> None:
        progress, font = self.progress, self.stage.font
        canvas.draw([self.panel, self.home, self.pause, *self.icons])
        for (x, y), label, value, color in (
            (self.score, f"LEVEL {progress.level}", f"{progress.score:,}", GOLD),
            (self.moves, "MOVES", progress.moves, "white" if progress.moves > 3 else "#ff6b81"),
        ):
            canvas.text(label, x, y, anchor="center", size=11, bold=True, color=PALE)
            canvas.text(value, x, y + 23, anchor="center", font=font, size=28, color=color)
        dx, dy = (0, 27) if self.stage.wide else (35, 0)
        for icon, count in zip(self.icons, progress.goals.values(), strict=True):
            canvas.text(count or "✓", icon.x + dx, icon.y + dy, anchor="center", font=font, size=20)
        canvas.text(f"Shake to shuffle: {progress.shuffles} left", *self.tip, anchor="center", size=12, color=PALE)
