"""An async handler tells a story in order: it awaits tweens, times and a dialog's answer."""

from engine import Canvas, Game, Gradient, Layer, Menu, Screen, Sound, Sprite, Tween, wait


class Question(Screen):
    popup = True

    def on_render(self, canvas: Canvas) -> None:
        choices = {"Fly": lambda: self.exit(True), "Wait": lambda: self.exit(False)}
        canvas.draw(Menu(choices, title="Take off?", rect=self.viewport.rows(["*", 200])[0]))


class Story(Layer):
    async def on_add(self) -> None:
        self.ground = self.viewport.rows(["*", 90])[1]
        self.stars = []
        for cell in self.viewport.rows(2)[0].grid(4, 4):
            place = cell.at(self.random.random(), self.random.random())
            self.stars.append(Sprite("starter/star", *place, scale=self.random.uniform(0.15, 0.4)))
        while True:
            self.hero = Sprite("starter/hero", -30, self.ground.y, anchor="bottom")
            self.ship = Sprite("starter/ship", 230, self.ground.y + 16, anchor="bottom", scale=2)
            await Tween(self.hero, 0.8, x=120)
            while not await self.stack.ask(Question()):
                await wait(1)
            Sound("starter/jump").play()
            await Tween(self.hero, 0.4, position=self.ship.rect.center, scale=0)
            await wait(0.3)
            Sound("starter/win").play()
            await Tween(self.ship, 1.2, y=-20, ease="in")

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient("#1b2060", "#f0907a"))
        canvas.rect(self.ground, Gradient("#4a3a74", "#1f1840"))
        tree = Sprite("starter/tree", 50, self.ground.y + 4, anchor="bottom", scale=1.5)
        canvas.draw([self.stars, tree, self.ship, self.hero])


game = Game(Story, title="Cutscene", size=(320, 480), orientations="portrait")
