"""An Animation plays numbered pictures in turn. Tap a coin to collect it."""

from engine import Animation, Canvas, Game, Gradient, Layer, Sound, Touch, Tween


class Coins(Layer):
    def on_add(self) -> None:
        self.score = 0
        self.coins = []
        for index, cell in enumerate(self.device.safe_area.inset(20, 70).grid(3, 4)):
            self.coins.append(Animation("starter/coin_*", *cell.center, fps=6 + index, scale=2))

    def on_click(self, touch: Touch) -> None:
        for coin in self.coins:
            if coin.position.distance_to(touch) < 40:
                self.score += 1
                coin.scale = 0
                Tween(coin, 0.5, scale=2, ease="back", delay=1)
                Sound("starter/coin").play()

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient("#0f4c5c", "#0b1f3a"))
        canvas.draw(self.coins)
        canvas.text(f"Tap a coin: {self.score} so far", *self.device.safe_area.at(0.5, 0.06), anchor="center")


game = Game(Coins, title="Animation", size=(320, 480), orientations="portrait")
