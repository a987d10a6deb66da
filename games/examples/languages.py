"""gettext translates a game's texts, plurals included. Pick gems, and change the language."""

import gettext
from functools import partial
from pathlib import Path

from engine import Button, Canvas, Game, Gradient, Layer, Sound, Sprite, Tween

CATALOGUES = Path(__file__).parent / "languages_files"
LANGUAGES = {"en": "English", "de": "Deutsch", "es": "Español", "uk": "Українська"}


class Jeweller(Layer):
    def on_add(self) -> None:
        self.catalogue = gettext.translation("gems", CATALOGUES, fallback=True)  # in the device's language
        self.count = 1
        self.gem = Sprite("starter/gem", *self.viewport.at(0.5, 0.3), scale=3)
        cells = self.device.safe_area.inset(16).rows(["*", 108])[1].grid(2, 2, gap=10)
        self.buttons = []
        for (tag, name), cell in zip(LANGUAGES.items(), cells, strict=True):
            self.buttons.append(Button(name, partial(self.choose, tag), rect=cell))

    def choose(self, tag: str) -> None:
        self.catalogue = gettext.translation("gems", CATALOGUES, languages=[tag], fallback=True)

    def on_click(self) -> None:
        self.count += 1
        self.gem.scale = 2.4
        Tween(self.gem, 0.5, scale=3, ease="elastic")
        Sound("starter/coin").play()

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient("#2a1a5e", "#0e5a78"))
        canvas.draw([self.gem, self.buttons])
        total = self.catalogue.ngettext("{n} gem", "{n} gems", self.count).format(n=self.count)
        canvas.text(total, *self.viewport.at(0.5, 0.56), anchor="center", size=34, bold=True, color="gold")
        canvas.text(self.catalogue.gettext("Tap for another"), *self.device.safe_area.at(0.5, 0.06), anchor="center")


game = Game(Jeweller, title="Languages", size=(320, 480), orientations="portrait")
