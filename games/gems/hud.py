"""What surrounds the board: score, moves, goals and buttons; and what is announced over it."""

from collections.abc import Callable
from typing import NamedTuple

from engine import Button, Canvas, Rect, Sprite, Tween, Vec

from .progress import Progress
from .stage import FONT, GOLD, PALE, Stage

Point = tuple[float, float]
BUTTON = 44


class Layout(NamedTuple):
    """Places, from the middle of the board."""

    board: Point  # itself from the middle of the screen
    panel_image: str
    panel: Point
    score: Point
    moves: Point
    goals: Point
    goal_pitch: float
    tally: Point  # from a goal's icon
    tip: Point
    home: Point
    pause: Point


TALL = Layout(
    board=(0, 36), panel_image="panel_wide", panel=(0, -216), score=(-62, -241), moves=(92, -241),
    goals=(-16, -186), goal_pitch=92, tally=(35, 0), tip=(0, 181), home=(-132, 181), pause=(132, 181),
)  # fmt: skip
WIDE = Layout(
    board=(80, 0), panel_image="panel_tall", panel=(-239, -50), score=(-239, -112), moves=(-239, -50),
    goals=(-239, 2), goal_pitch=46, tally=(0, 30), tip=(-239, 78), home=(-279, 126), pause=(-199, 126),
)  # fmt: skip


class Hud:
    def __init__(self, stage: Stage, progress: Progress, pause: Callable[[], None]) -> None:
        self.stage = stage
        self.progress = progress
        self.home = Button(Sprite("home"), stage.exit)
        self.pause = Button(Sprite("pause"), pause)
        self.ribbon = Sprite("ribbon")
        self.news = ""
        self.points = ""
        self.points_at = Vec()

    @property
    def layout(self) -> Layout:
        return WIDE if self.stage.wide else TALL

    def lay_out(self) -> None:
        layout = self.layout
        goals = self.progress.goals
        room = self.stage.safe_area.inset(BUTTON / 2)
        self.panel = Sprite(layout.panel_image, *layout.panel)
        for button, place in ((self.home, layout.home), (self.pause, layout.pause)):
            button.rect = Rect.around(room.clamp(place), BUTTON, BUTTON)
        left = layout.goals[0] - layout.goal_pitch * (len(goals) - 1) / 2
        y = layout.goals[1]
        self.icons = [Sprite(goal, left + layout.goal_pitch * at, y, scale=0.85) for at, goal in enumerate(goals)]

    def announce(self, news: str, seconds: float) -> None:
        self.news = news
        self.ribbon.y = 20
        self.ribbon.scale = (1, 0.3 + 0.7 * len(news.splitlines()))
        Tween(self.ribbon, seconds, y=0, ease=lambda t: 1 - (1 - t) ** 8, then=lambda: self.withdraw(news))

    def withdraw(self, news: str) -> None:
        if self.news == news:
            self.news = ""

    def show_points(self, points: str, place: Vec, seconds: float) -> None:
        self.points = points
        self.points_at = place
        Tween(self, seconds, points_at=place - (0, 16))

    def draw(self, canvas: Canvas) -> None:
        progress = self.progress
        layout = self.layout
        canvas.draw([self.panel, self.home, self.pause, *self.icons])
        for (x, y), label, value, color in (
            (layout.score, f"LEVEL {progress.level}", f"{progress.score:,}", GOLD),
            (layout.moves, "MOVES", progress.moves, "white" if progress.moves > 3 else "#ff6b81"),
        ):
            canvas.text(label, x, y - 15, anchor="center", size=11, bold=True, color=PALE)
            canvas.text(value, x, y + 9, anchor="center", font=FONT, color=color)
        dx, dy = layout.tally
        for icon, count in zip(self.icons, progress.goals.values(), strict=True):
            canvas.text(count or "✓", icon.x + dx, icon.y + dy, anchor="center", font=FONT, size=22)
        tip = f"Shake to shuffle ({progress.shuffles})" if progress.shuffles else "No shuffles left"
        canvas.text(tip, *layout.tip, anchor="center", size=13, bold=True)
        if self.points:
            canvas.text(self.points, *self.points_at, anchor="center", font=FONT, size=24)
        if self.news:
            canvas.draw(self.ribbon)
            canvas.text(self.news, 0, self.ribbon.y, anchor="center", font=FONT, color=GOLD)
