"""The game itself, and its pause."""

from dataclasses import asdict

from engine import Canvas, Event, Layer, Sound, Timer, Touch, Vec

from .board import CELLS, SWAPS, Board, Cell, Move
from .field import DEAL_TIME, PITCH, SWAP_TIME, WAVE_TIME, Field, cell_at, middle
from .hud import Hud
from .progress import MOVES, Progress
from .scores import GameOver
from .stage import FONT, Stage

HINT_AFTER = 6  # seconds
PRAISE = {3: "Nice!", 4: "Great!", 5: "Brilliant!", 6: "Dazzling!"}  # by the waves in a cascade


class Pause(Layer):
    event_filter = Event.ALL ^ Event.RENDER

    def on_render(self, canvas: Canvas) -> None:
        canvas.fade(0.8, "#0d0826")
        canvas.text("Paused\nTap to resume", rect=self.device.safe_area, align="center", font=FONT)

    def on_click(self) -> None:
        self.stack -= self


class Play(Stage):
    """Goes on with the saved game, if there is one."""

    transition_off = 0  # a game that has been left must not play on, even for a moment
    avoids_fold = False  # its buttons are in the corners

    def set_up(self) -> None:
        saved = self.storage.get("game", {})
        self.progress = Progress(**saved.get("progress", {}))
        self.board = Board(self.random, saved.get("gems", ""))
        self.field, self.hud = Field(self.board), Hud(self, self.progress, self.pause)
        self.busy = True  # until the board takes the next move
        self.chosen: Cell | None = None
        self.finger: int | None = None  # the one that may drag a gem
        self.hint = Timer(HINT_AFTER, self.show_hint)
        if not saved:
            self.progress.next_level(self.random)
        self.field.deal()
        self.begin_level()

    def lay_out(self) -> None:
        # The board fills the short side of a phone, so across that side it is centred on the whole screen.
        center = Vec(self.origin.x, round(self.viewport.center.y)) if self.wide else self.origin
        self.origin = center + Vec(*self.hud.layout.board) * self.zoom
        self.hud.lay_out()

    def paint(self, canvas: Canvas) -> None:
        self.field.draw(canvas)
        self.hud.draw(canvas)

    @property
    def score(self) -> int:
        return self.progress.score

    def find_move(self) -> list[Vec] | None:
        """Two points on the screen to swipe between, for a script to play by; None while the board is busy."""
        if self.busy:
            return None
        return [self.origin + middle(cell) * self.zoom for cell in self.progress.best_move(self.board)]

    # What the player does

    def on_touch_began(self, touch: Touch) -> None:
        cell = cell_at(self.to_stage(touch.position))
        if self.busy or cell not in CELLS or (self.chosen and self.try_swap(self.chosen, cell)):
            return
        self.chosen = None if cell == self.chosen else cell
        self.finger = touch.id
        self.field.mark(*[cell] if self.chosen else [])
        self.wait_to_hint()
        Sound("tick").play()

    def on_touch_moved(self, touch: Touch) -> None:
        drag = (touch.position - touch.start) / self.zoom
        if touch.id == self.finger and drag.length > PITCH / 3:
            start = self.to_stage(touch.start)
            step = Vec.polar(round(drag.degrees / 90) * 90, PITCH)
            self.try_swap(cell_at(start), cell_at(start + step))

    def on_shake(self) -> None:
        if not self.busy and self.progress.shuffles:
            self.progress.shuffles -= 1
            self.shuffle("Shuffle!")

    def on_suspend(self) -> None:
        self.pause()

    def pause(self) -> None:
        if self.has_focus:
            self.stack += Pause()

    # What follows from it

    def try_swap(self, first: Cell, second: Cell) -> bool:
        """Returns whether the cells are neighbours."""
        move = second, first
        if (min(move), max(move)) not in SWAPS:
            return False
        legal = self.board.try_move(move)
        self.swap(move, "swap")
        if legal:
            self.progress.moves = self.progress.moves - 1
            self.progress.combo = 0
            Timer(SWAP_TIME, lambda: self.cascade(move))
        else:
            Timer(SWAP_TIME, lambda: self.swap(move, "bump"))
            Timer(2 * SWAP_TIME, self.settle)
        return True

    def swap(self, move: Move, sound: str) -> None:
        self.hold()
        self.board.swap(move)
        self.field.slide(SWAP_TIME)
        Sound(sound).play()

    def cascade(self, move: Move | None = None) -> None:
        wave = self.board.clear(move)
        if not wave.cleared:
            return self.settle()
        points = self.progress.collect(wave)
        self.save()
        self.field.pop(wave)
        self.hud.show_points(f"+{points}", sum(map(middle, wave.cleared), Vec()) / len(wave.cleared), WAVE_TIME)
        Sound(f"match{min(self.progress.combo, 6)}").play()
        if any(gem.special for gem in wave.cleared.values()):
            Sound("blast").play()
            self.device.vibrate()
        Timer(WAVE_TIME, self.cascade)

    def settle(self) -> None:
        self.hud.points = ""
        if self.progress.won:
            self.hud.announce(f"Level clear!\n+{MOVES} moves", 1.4)
            Sound("win").play()
            Timer(1.5, self.next_level)
        elif not self.progress.moves:
            self.hud.announce("Out of moves", 2)
            Sound("lose").play()
            Timer(1.5, self.end)
        elif self.board.stuck:
            self.shuffle("No matches")
        else:
            if praise := PRAISE.get(min(self.progress.combo, max(PRAISE))):
                self.hud.announce(praise, 0.6)
            self.busy = False
            self.progress.combo = 0
            self.wait_to_hint()

    def shuffle(self, reason: str) -> None:
        self.hold()
        self.field.slide(DEAL_TIME) if self.board.shuffle() else self.field.deal()
        self.save()
        self.hud.announce(reason, DEAL_TIME)
        Sound("shuffle").play()
        Timer(DEAL_TIME, self.settle)

    def next_level(self) -> None:
        self.progress.next_level(self.random)
        self.hud.lay_out()
        self.begin_level()

    def begin_level(self) -> None:
        self.save()
        self.field.freeze(self.progress.icy_cells)
        self.hud.announce(f"Level {self.progress.level}", 1)
        Timer(DEAL_TIME, self.cascade)  # a saved game may have been left in mid-cascade

    def end(self) -> None:
        del self.storage["game"]
        self.stack += GameOver(self.progress)
        self.exit()

    def hold(self) -> None:
        self.busy = True
        self.chosen = None
        self.finger = None
        self.field.mark()

    def wait_to_hint(self) -> None:
        self.hint.cancel()
        self.hint = Timer(HINT_AFTER, self.show_hint)

    def show_hint(self) -> None:
        if not self.busy:
            self.chosen = None
            self.field.mark(*self.progress.best_move(self.board))

    def save(self) -> None:
        self.storage["game"] = {"gems": self.board.names, "progress": asdict(self.progress)}
