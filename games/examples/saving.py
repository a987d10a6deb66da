"""What you put in self.storage is there at the next launch. Mine some gems, and come back."""

from engine import Button, Canvas, Game, Gradient, Layer, Particles, Sound, Sprite, Touch, Tween


class Mine(Layer):
    def on_add(self) -> None:
        self.storage["visits"] = self.storage.get("visits", 0) + 1
        self.storage.setdefault("gems", 0)
        self.rock = Sprite("starter/rock", *self.viewport.at(0.5, 0.55), scale=3)
        self.gems = Particles("starter/gem", rate=0, angle=(225, 315), speed=(220, 360), gravity=(0, 800), life=1.4)
        self.share = Button("Share", self.boast, anchor="bottom_right")

    def boast(self) -> None:
        self.device.share(f"I have mined {self.storage['gems']} gems!")

    def on_touch_began(self, touch: Touch) -> None:
        if self.rock.contains(touch):
            self.storage["gems"] += 3
            self.gems.emit(3, touch)
            self.rock.scale = 2.6
            Tween(self.rock, 0.5, scale=3, ease="elastic")
            Sound("starter/coin").play()

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient("#0e2040", "#1f6a78"))
        canvas.draw([self.rock, self.gems, self.share])
        total = f"[img=starter/gem] {self.storage['gems']}"
        canvas.text(total, *self.viewport.at(0.5, 0.22), anchor="center", size=48, bold=True, markup=True)
        hint = f"Tap the rock. This is visit {self.storage['visits']}"
        canvas.text(hint, *self.device.safe_area.at(0.5, 0.06), anchor="center")


game = Game(Mine, title="Saving", size=(320, 480), orientations="portrait")
