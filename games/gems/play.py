"""The game itself, and its pause. A turn is a script, which reads from top to bottom."""

from dataclasses import asdict

from engine import Canvas, Event, Layer, Script, Sound, Timer, Touch, Vec, wait

from .board import CELLS, Board, Cell, Move, Wave, are_neighbors
from .field import AREA, DEAL_TIME, PITCH, SWAP_TIME, WAVE_TIME, Field, cell_at, middle
from .game_over import GameOver
from .hud import TALL, WIDE, Hud
from .progress import MOVES, Progress
from .stage import FONT, Stage

HINT_AFTER = 6  # seconds
LONGEST_COMBO = 6  # longer cascades get the same sound and praise
PRAISE = {3: "Nice!", 4: "Great!", 5: "Brilliant!", 6: "Dazzling!"}  # by the waves in a cascade


class Pause(Layer):
    event_filter = Event.ALL ^ Event.RENDER

    def on_render(self, canvas: Canvas) -> None:
        canvas.fade(0.8, "#0d0826")
        canvas.text("Paused\nTap to resume", rect=self.device.safe_area, align="center", font=FONT)

    def on_click(self) -> None:
        self.stack -= self

    def on_key_down(self, key: str) -> None:
        if key == "escape":
            self.stack -= self


class Play(Stage):
    """Goes on with the saved game, if there is one."""

    transition_off = 0  # a game that has been left must not play on, even for a moment
    avoids_fold = False  # its buttons are in the corners

    def on_add(self) -> None:
        saved = self.storage.get("game", {})
        self.progress = Progress(**saved.get("progress", {}))
        self.board = Board(self.random, saved.get("gems", ""))
        if not saved:
            self.progress.next_level(self.random)
        self.field = Field(self.board)
        self.hud = Hud(self.progress, leave=self.exit, pause=self.pause)
        self.busy = True  # until the board takes the next move
        self.chosen: Cell | None = None
        self.finger: int | None = None  # the one that may drag a gem
        self.hint = Timer(HINT_AFTER, self.show_hint)
        super().on_add()
        Script(self.begin_game())

    def on_resize(self) -> None:
        super().on_resize()
        layout = WIDE if self.wide else TALL
        if self.wide:
            # The board fills the short side of a phone, so across that side it is centred on the whole screen.
            self.origin = Vec(self.origin.x, round(self.viewport.center.y))
        self.origin += layout.board * self.zoom
        self.hud.arrange(layout, self.safe_area)

    def on_render(self, canvas: Canvas) -> None:
        with self.centered(canvas):
            canvas.draw(self.field)
            canvas.draw(self.hud)

    @property
    def score(self) -> int:
        return self.progress.score

    def find_move(self) -> list[Vec] | None:
        """Two points on the screen to swipe between, for a test to play by; None while the board is busy."""
        if self.busy:
            return None
        move = self.progress.best_move(self.board)
        return [self.to_viewport(middle(cell)) for cell in move]

    # What the player does

    async def on_touch_began(self, touch: Touch) -> None:
        cell = cell_at(self.to_stage(touch.position))
        if self.busy or cell not in CELLS:
            return
        if self.chosen and are_neighbors(self.chosen, cell):
            await self.take_turn(self.chosen, cell)
            return
        self.choose(None if cell == self.chosen else cell)
        self.finger = touch.id
        self.wait_to_hint()
        Sound("tick").play()

    async def on_touch_moved(self, touch: Touch) -> None:
        start = self.to_stage(touch.start)
        drag = self.to_stage(touch.position) - start
        if touch.id != self.finger or drag.length <= PITCH / 3:
            return
        direction = round(drag.degrees / 90) * 90
        source = cell_at(start)
        target = cell_at(start + Vec.polar(direction, PITCH))
        if are_neighbors(source, target):
            await self.take_turn(source, target)

    async def on_shake(self) -> None:
        if self.busy or not self.progress.shuffles:
            return
        self.progress.shuffles -= 1
        self.hold()
        await self.shuffle("Shuffle!")
        await self.settle()

    def on_suspend(self) -> None:
        self.pause()

    def pause(self) -> None:
        if self.has_focus:
            self.stack += Pause()

    # What follows from it

    async def take_turn(self, source: Cell, target: Cell) -> None:
        move = (target, source)
        self.hold()
        if self.board.try_move(move):
            self.progress.moves -= 1
            await self.swap(move, "swap")
            await self.cascade(move)
        else:
            await self.swap(move, "swap")
            await self.swap(move, "bump")
        await self.settle()

    async def swap(self, move: Move, sound: str) -> None:
        self.board.swap(move)
        self.field.slide(SWAP_TIME)
        Sound(sound).play()
        await wait(SWAP_TIME)

    async def cascade(self, move: Move | None = None) -> None:
        """Clear wave after wave, until nothing matches."""
        wave = self.board.clear(move)
        while wave.cleared:
            points = self.progress.collect(wave)
            self.save()
            self.show_wave(wave, points)
            await wait(WAVE_TIME)
            wave = self.board.clear()
        self.hud.hide_points()

    def show_wave(self, wave: Wave, points: int) -> None:
        places = [middle(cell) for cell in wave.cleared]
        center = sum(places, Vec()) / len(places)
        self.field.pop(wave)
        self.hud.show_points(points, center, WAVE_TIME)
        combo = min(self.progress.combo, LONGEST_COMBO)
        Sound(f"match{combo}").play(pan=center.x / AREA.width)
        if any(gem.special for gem in wave.cleared.values()):
            Sound("blast").play()
            self.device.vibrate()

    async def settle(self) -> None:
        """Go on to the next level, end the game, or give the board back to the player."""
        if self.progress.won:
            await self.win_level()
        if not self.progress.moves:
            await self.lose()
            return
        if self.board.stuck:
            await self.shuffle("No matches")
        combo = min(self.progress.combo, LONGEST_COMBO)
        if combo in PRAISE:
            self.hud.announce(PRAISE[combo], 0.6)
        self.progress.combo = 0
        self.busy = False
        self.wait_to_hint()

    async def shuffle(self, reason: str) -> None:
        kept_gems = self.board.shuffle()
        if kept_gems:
            self.field.slide(DEAL_TIME)
        else:
            self.field.deal()
        self.save()
        self.hud.announce(reason, DEAL_TIME)
        Sound("shuffle").play()
        await wait(DEAL_TIME)

    async def begin_game(self) -> None:
        self.field.deal()
        await self.begin_level()
        await self.cascade()  # a saved game may have been left in the middle of one
        await self.settle()

    async def begin_level(self) -> None:
        self.save()
        self.field.freeze(self.progress.icy_cells)
        self.hud.show_goals()
        self.hud.announce(f"Level {self.progress.level}", 1)
        await wait(DEAL_TIME)

    async def win_level(self) -> None:
        self.hud.announce(f"Level clear!\n+{MOVES} moves", 1.4)
        Sound("win").play()
        await wait(1.5)
        self.progress.next_level(self.random)
        await self.begin_level()

    async def lose(self) -> None:
        self.hud.announce("Out of moves", 2)
        Sound("lose").play()
        await wait(1.5)
        del self.storage["game"]
        self.stack += GameOver(self.progress)
        self.exit()

    def hold(self) -> None:
        """Take no more moves until the board has settled."""
        self.busy = True
        self.finger = None
        self.choose(None)

    def choose(self, cell: Cell | None) -> None:
        self.chosen = cell
        self.field.mark([cell] if cell else [])

    def wait_to_hint(self) -> None:
        self.hint.cancel()
        self.hint = Timer(HINT_AFTER, self.show_hint)

    def show_hint(self) -> None:
        if not self.busy:
            self.chosen = None
            self.field.mark(self.progress.best_move(self.board))

    def save(self) -> None:
        self.storage["game"] = {"gems": self.board.names, "progress": asdict(self.progress)}
