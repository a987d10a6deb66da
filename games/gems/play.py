"""The game itself, and its pause."""

from dataclasses import asdict

from engine import Canvas, Event, Layer, Sound, Timer, Touch, Tween, Vec

from .board import CELLS, SWAPS, Board, Cell, Move
from .field import FALL_TIME, PITCH, POP_TIME, SIDE, SWAP_TIME, Field, middle
from .hud import Hud
from .progress import SPARE_MOVE_POINTS, Progress
from .scores import GameOver
from .stage import GOLD, Stage

HINT_AFTER = 6  # seconds
PRAISE = {3: "Nice!", 4: "Great!", 5: "Brilliant!", 7: "Dazzling!"}  # by the waves in a cascade


class Pause(Layer):
    event_filter = Event.ALL ^ Event.RENDER

    def on_render(self, canvas: Canvas) -> None:
        canvas.fade(0.8, "#0d0826")
        canvas.text("Paused\nTap to resume", rect=self.viewport, align="center", font="display")

    def on_click(self) -> None:  # type: ignore[override]
        self.stack -= self


class Play(Stage):
    """Goes on with the saved game, if there is one."""

    def set_up(self) -> None:
        saved = self.storage.get("game", {})
        self.progress = Progress(**saved.get("progress", {}))
        self.board = Board(self.random, saved.get("gems", ""))
        self.field, self.hud = Field(self, self.board), Hud(self, self.progress)
        self.busy = True  # while gems move, and until the board takes the next move
        self.chosen: Cell | None = None
        self.finger: int | None = None
        self.hint = Timer(HINT_AFTER, self.show_hint)
        self.banner, self.banner_drop = "", 0.0
        self.points, self.points_at = "", Vec()
        if not saved:
            self.progress.next_level(self.random)
        self.begin_level()

    def lay_out(self) -> None:
        self.field.corner = self.hud.lay_out()

    @property
    def score(self) -> int:
        return self.progress.score

    def find_move(self) -> tuple[Vec, Vec] | None:
        """Two points on the screen to swipe between, for a script to play by; None while the board is busy."""
        if self.busy:
            return None
        start, end = ((self.field.corner + middle(cell)) * self.zoom for cell in self.best_move())
        return start, end

    def best_move(self) -> Move:
        goals, ice = self.progress.goals, self.progress.icy_cells

        def worth(move: Move, cells: set[Cell]) -> int:
            source = dict(zip(move, reversed(move), strict=True))
            wanted = [bool(goals.get(self.board.gems[source.get(cell, cell)].kind)) + (cell in ice) for cell in cells]
            return len(cells) + sum(wanted)

        return max(self.board.moves(), key=lambda found: worth(*found))[0]

    def show_hint(self) -> None:
        if not self.busy and self.chosen is None:
            self.field.mark(*self.best_move())

    # What the player does

    def on_touch_began(self, touch: Touch) -> None:
        cell = self.field.cell_at(touch.position / self.zoom)
        if self.busy or cell not in CELLS:
            return
        if not (self.chosen and self.try_swap(self.chosen, cell)):
            self.finger, self.chosen = touch.id, None if cell == self.chosen else cell
            self.field.mark(*[cell] * bool(self.chosen))
            Sound("tick").play()

    def on_touch_moved(self, touch: Touch) -> None:
        drag = (touch.position - touch.start) / self.zoom
        if touch.id == self.finger and drag.length > PITCH / 3:
            x, y = self.field.cell_at(touch.start / self.zoom)
            step = Vec.polar(round(drag.degrees / 90) * 90)
            self.try_swap((x, y), (x + int(step.x), y + int(step.y)))

    def on_click(self, touch: Touch) -> None:
        if self.hud.pause.rect.inset(-6).contains(touch.start / self.zoom):
            self.stack += Pause()
        elif self.hud.home.rect.inset(-6).contains(touch.start / self.zoom):
            self.exit()

    def on_shake(self) -> None:  # type: ignore[override]
        if not self.busy and self.progress.shuffles:
            self.progress.shuffles -= 1
            self.shuffle("Shuffle!")

    def on_suspend(self) -> None:  # type: ignore[override]
        if self.has_focus:
            self.stack += Pause()

    # What follows from it

    def try_swap(self, first: Cell, second: Cell) -> bool:
        move = second, first
        if (min(move), max(move)) not in SWAPS:
            return False
        legal = self.board.try_move(move)
        self.hold()
        self.board.swap(move)
        self.field.follow(SWAP_TIME)
        Sound("swap").play()
        if legal:
            self.progress.moves, self.progress.combo = self.progress.moves - 1, 0
        Timer(SWAP_TIME, lambda: self.cascade(move) if legal else self.swap_back(move))
        return True

    def swap_back(self, move: Move) -> None:
        self.board.swap(move)
        self.field.follow(SWAP_TIME)
        Sound("bump").play()
        Timer(SWAP_TIME, self.settle)

    def cascade(self, move: Move | None = None) -> None:
        wave = self.board.clear(move)
        if not wave.cleared:
            return self.settle()
        self.points = f"+{self.progress.collect(wave)}"
        self.points_at = sum(map(middle, wave.cleared), Vec()) / len(wave.cleared)
        Tween(self, POP_TIME + FALL_TIME, points_at=self.points_at - (0, 16))
        self.save()
        self.field.pop(wave)
        self.field.freeze(self.progress.icy_cells)
        Sound(f"match{min(self.progress.combo, 6)}").play()
        if any(gem.special for gem in wave.cleared.values()):
            Sound("blast").play()
            self.device.vibrate()
        if praise := PRAISE.get(self.progress.combo):
            self.announce(praise, 0.5)
        Timer(POP_TIME + FALL_TIME, self.cascade)

    def settle(self) -> None:
        self.points = ""
        if self.progress.won:
            self.announce(f"Level clear!\n+{self.progress.moves * SPARE_MOVE_POINTS:,}", 1.2)
            Sound("win").play()
            Timer(1.5, self.next_level)
        elif not self.progress.moves:
            self.announce("Out of moves", 1.2)
            Sound("lose").play()
            Timer(1.5, self.end)
        elif self.board.stuck:
            self.shuffle("No matches")
        else:
            self.busy = False
            self.hint = Timer(HINT_AFTER, self.show_hint)

    def shuffle(self, reason: str) -> None:
        self.hold()
        self.board.shuffle()
        self.save()
        self.field.follow(0.6)
        self.announce(reason, 0.5)
        Sound("shuffle").play()
        Timer(0.6, self.settle)

    def next_level(self) -> None:
        self.progress.next_level(self.random)
        self.hud.show_goals()
        self.begin_level()

    def begin_level(self) -> None:
        self.save()
        self.field.freeze(self.progress.icy_cells)
        self.field.follow(0.6, "bounce")
        self.announce(f"Level {self.progress.level}", 0.7)
        Timer(0.6, self.cascade)  # a saved game may have been left in mid-cascade

    def end(self) -> None:
        self.storage.pop("game", None)
        self.stack += GameOver(self.progress)
        self.exit()

    def hold(self) -> None:
        self.busy, self.chosen, self.finger = True, None, None
        self.hint.cancel()
        self.field.mark()

    def save(self) -> None:
        self.storage["game"] = {"gems": self.board.names, "progress": asdict(self.progress)}

    def announce(self, text: str, seconds: float) -> None:
        self.banner, self.banner_drop = text, -40
        Tween(self, seconds, banner_drop=0, ease=lambda t: 1 - (1 - t) ** 6, then=lambda: setattr(self, "banner", ""))

    def on_update(self, dt: float) -> None:
        self.field.sparks.update(dt)

    def paint(self, canvas: Canvas) -> None:
        canvas.draw([self.hud, self.field])
        corner = self.field.corner
        if self.points:
            canvas.text(self.points, *corner + self.points_at, anchor="center", font=self.font, size=22)
        if self.banner:
            x, y = corner + (SIDE / 2, SIDE / 2 + self.banner_drop)
            canvas.text(self.banner, x, y, anchor="center", font=self.font, size=36, color=GOLD)
