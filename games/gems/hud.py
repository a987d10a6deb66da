"""What surrounds the board: score, moves, goals and buttons; and what is announced over it."""

from collections.abc import Callable
from dataclasses import dataclass

from engine import Button, Canvas, Rect, Script, Sprite, Tween, Vec

from .progress import Progress
from .stage import FONT, GOLD, PALE

BUTTON = 44
FEW_MOVES = 3
RED = "#ff6b81"


@dataclass(frozen=True)
class Layout:
    """Places, from the middle of the board."""

    board: Vec  # itself from the middle of the screen
    panel_image: str
    panel: Vec
    score: Vec
    moves: Vec
    goals: Vec
    goal_pitch: float
    tally: Vec  # from a goal's icon
    tip: Vec
    home: Vec
    pause: Vec


TALL = Layout(
    board=Vec(0, 36),
    panel_image="panel_wide",
    panel=Vec(0, -216),
    score=Vec(-62, -241),
    moves=Vec(92, -241),
    goals=Vec(-16, -186),
    goal_pitch=92,
    tally=Vec(35, 0),
    tip=Vec(0, 181),
    home=Vec(-132, 181),
    pause=Vec(132, 181),
)
WIDE = Layout(
    board=Vec(80, 0),
    panel_image="panel_tall",
    panel=Vec(-239, -50),
    score=Vec(-239, -112),
    moves=Vec(-239, -50),
    goals=Vec(-239, 2),
    goal_pitch=46,
    tally=Vec(0, 30),
    tip=Vec(-239, 78),
    home=Vec(-279, 126),
    pause=Vec(-199, 126),
)


def ease_out_sharply(fraction: float) -> float:
    return 1 - (1 - fraction) ** 8


def draw_counter(canvas: Canvas, place: Vec, label: str, value: str, color: str) -> None:
    canvas.text(label, place.x, place.y - 15, anchor="center", size=11, bold=True, color=PALE)
    canvas.text(value, place.x, place.y + 9, anchor="center", font=FONT, color=color)


class Hud:
    def __init__(self, progress: Progress, leave: Callable[[], None], pause: Callable[[], None]) -> None:
        self.progress = progress
        self.home = Button(Sprite("home"), leave)
        self.pause = Button(Sprite("pause"), pause, key="escape")
        self.ribbon = Sprite("ribbon")
        self.news = ""
        self.announcement: Script | None = None
        self.points = 0
        self.points_at = Vec()

    def arrange(self, layout: Layout, safe_area: Rect) -> None:
        self.layout = layout
        self.panel = Sprite(layout.panel_image, *layout.panel)
        room = safe_area.inset(BUTTON / 2)
        self.home.rect = Rect.around(room.clamp(layout.home), BUTTON, BUTTON)
        self.pause.rect = Rect.around(room.clamp(layout.pause), BUTTON, BUTTON)
        self.show_goals()

    def show_goals(self) -> None:
        goals = self.progress.goals
        row = Rect.around(self.layout.goals, self.layout.goal_pitch * len(goals), 0)
        self.icons = {}
        for goal, cell in zip(goals, row.columns(len(goals)), strict=True):
            self.icons[goal] = Sprite(goal, *cell.center, scale=0.85)

    def announce(self, news: str, seconds: float) -> None:
        """Show it on the ribbon, in place of any earlier news."""
        if self.announcement:
            self.announcement.cancel()
        self.announcement = Script(self.show_ribbon(news, seconds))

    async def show_ribbon(self, news: str, seconds: float) -> None:
        lines = len(news.splitlines())
        self.news = news
        self.ribbon.y = 20
        self.ribbon.scale = (1, 0.3 + 0.7 * lines)
        await Tween(self.ribbon, seconds, y=0, ease=ease_out_sharply)
        self.news = ""

    def show_points(self, points: int, place: Vec, seconds: float) -> None:
        self.points = points
        self.points_at = place
        Tween(self, seconds, points_at=place - (0, 16))

    def hide_points(self) -> None:
        self.points = 0

    def draw(self, canvas: Canvas) -> None:
        progress = self.progress
        layout = self.layout
        canvas.draw([self.panel, self.home, self.pause, *self.icons.values()])
        moves_color = RED if progress.moves <= FEW_MOVES else "white"
        draw_counter(canvas, layout.score, f"LEVEL {progress.level}", f"{progress.score:,}", GOLD)
        draw_counter(canvas, layout.moves, "MOVES", str(progress.moves), moves_color)
        for goal, icon in self.icons.items():
            x = icon.x + layout.tally.x
            y = icon.y + layout.tally.y
            canvas.text(progress.goals[goal] or "✓", x, y, anchor="center", font=FONT, size=22)
        tip = f"Shake to shuffle ({progress.shuffles})" if progress.shuffles else "No shuffles left"
        canvas.text(tip, *layout.tip, anchor="center", size=13, bold=True)
        if self.points:
            canvas.text(f"+{self.points}", *self.points_at, anchor="center", font=FONT, size=24)
        if self.news:
            canvas.draw(self.ribbon)
            canvas.text(self.news, 0, self.ribbon.y, anchor="center", font=FONT, color=GOLD)
