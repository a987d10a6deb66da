"""One Sound plays at any pitch and from either side, over Music. Play the bars."""

from engine import Canvas, Game, Gradient, Layer, Music, Sound, Toggle, Touch

SEMITONES = [0, 2, 4, 5, 7, 9, 11, 12]
COLORS = ["#ff6b6b", "#ff944d", "#ffd43b", "#69db7c", "#38d9c9", "#4dabf7", "#8c7bff", "#e879f0"]


class Xylophone(Layer):
    def on_add(self) -> None:
        top, rest = self.device.safe_area.inset(20).rows([44, "*"], gap=14)
        self.toggle = Toggle("Music", False, self.switch_music, rect=top)
        self.bars = [row.inset(8 * index, 0) for index, row in enumerate(rest.rows(len(SEMITONES), gap=8))]
        self.glows = [0.0] * len(self.bars)
        self.music = Music("starter/music", volume=0.6)

    def switch_music(self, is_on: bool) -> None:
        if is_on:
            self.music.play(fade=1)
        else:
            self.music.stop(fade=1)

    def on_touch_began(self, touch: Touch) -> None:
        for index, bar in enumerate(self.bars):
            if touch in bar:
                Sound("starter/note").play(pitch=2 ** (SEMITONES[index] / 12), pan=index / 7 - 0.5)
                self.glows[index] = 1

    def on_update(self) -> None:
        self.glows = [glow * 0.93 for glow in self.glows]

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient("#2a1a3a", "#14102a"))
        for bar, color, glow, letter in zip(self.bars, COLORS, self.glows, "CDEFGABC", strict=True):
            canvas.rect(bar, color, radius=12)
            canvas.rect(bar, "white", radius=12, alpha=0.8 * glow)
            canvas.text(letter, *bar.center, anchor="center", size=20, bold=True, color="#2a1a3a")
        canvas.draw(self.toggle)


game = Game(Xylophone, title="Xylophone", size=(320, 480), orientations="portrait")
