"""Drag the ship: catch the stars and dodge the rocks."""

from engine import Button, Canvas, Game, Layer, Menu, PauseOverlay, Sound, Sprite, Timer, Touch, Tween

TITLE = "New game"


class Sky(Layer):
    """The bottom layer. The others are drawn over it."""

    def on_add(self) -> None:
        self.picture = Sprite("sky", fullscreen=True)

    def on_render(self, canvas: Canvas) -> None:
        canvas.draw(self.picture)


class MainMenu(Layer):
    def on_add(self) -> None:
        self.menu = Menu({"Play": lambda: self.stack.replace(Play())}, title=TITLE)

    def on_render(self, canvas: Canvas) -> None:
        canvas.draw([Sprite("ship", *self.viewport.at(0.5, 0.22)), self.menu])
        scores = f"Last {self.storage.get('last', 0)}  ·  Best {self.storage.get('best', 0)}"
        canvas.text(scores, *self.viewport.at(0.5, 0.8), anchor="center", color="gold")


class Play(Layer):
    def on_add(self) -> None:
        self.score = self.storage["last"] = 0
        self.ship = Sprite("ship", *self.viewport.at(0.5, 0.85))
        self.falling: list[Sprite] = []
        self.pause_button = Button("Pause", self.pause, anchor="top_right")
        Timer(0.45, self.drop, repeat=True)

    def drop(self) -> None:
        kind = self.random.choice(["star", "star", "rock"])
        self.falling.append(Sprite(kind, self.random.uniform(20, self.viewport.width - 20), -30))

    def pause(self) -> None:
        if self.has_focus:
            self.stack += PauseOverlay()

    def on_suspend(self) -> None:  # a phone call, or the lock button
        self.pause()

    def on_touch_began(self, touch: Touch) -> None:
        Tween(self.ship, 0.15, x=touch.x, y=touch.y)

    on_touch_moved = on_touch_began

    def on_update(self, dt: float) -> None:
        self.ship.position = self.viewport.clamp(self.ship)  # the phone may have turned
        for thing in self.falling:
            thing.y += (130 + 6 * self.score) * dt
            thing.rotation += 70 * dt
        hits = self.ship.collides(self.falling)
        self.falling = [thing for thing in self.falling if thing not in hits and thing.y < self.viewport.bottom + 30]
        if any(thing.image == "rock" for thing in hits):
            Sound("crash").play()
            self.stack.replace(MainMenu())
        elif hits:
            Sound("pop").play()
            self.score = self.storage["last"] = self.score + len(hits)
            self.storage["best"] = max(self.score, self.storage.get("best", 0))

    def on_render(self, canvas: Canvas) -> None:
        canvas.draw([*self.falling, self.ship, self.pause_button])
        safe = self.device.safe_area  # clear of the notch
        canvas.text(f"Score {self.score}", safe.x + 14, safe.y + 18, size=22, bold=True)


# The size is scaled to fill any screen. The id names the players' saved games: keep it once you have published.
game = Game(Sky, MainMenu, title=TITLE, size=(320, 480), id="new-game")

if __name__ == "__main__":  # so that an editor's Run button works
    import simulator

    simulator.run(game)
