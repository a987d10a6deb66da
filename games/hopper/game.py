"""Hop through three levels, collect their stars and reach the carrot."""

from functools import partial

from engine import Button, Canvas, Game, Music, NineSlice, Rect, Screen, ScrollView, Slider, Sprite, Toggle

from .hero import Body, Rabbit
from .interface import INK, Popup, Stars, plate
from .levels import LEVELS, is_open
from .play import Play
from .world import World

LIST_WIDTH = 216
CARD_WIDTH = 192
CARD_HEIGHT = 100
CARD_GAP = 12
LOCKED_COLOR = "#dcd8ea"


class Title(Screen):
    """The list of levels, beside the rabbit at the start of the first."""

    def on_add(self) -> None:
        self.world = World("meadow")
        self.body = Body(self.world.start)
        self.rabbit = Rabbit()
        self.logo = Sprite("logo")
        self.stars = {name: Stars() for name in LEVELS}
        height = len(LEVELS) * (CARD_HEIGHT + CARD_GAP) - CARD_GAP
        self.cards = Rect(0, 16, CARD_WIDTH, height).rows(len(LEVELS), gap=CARD_GAP)
        self.list = ScrollView(self.viewport, (CARD_WIDTH, height + 32))
        self.device.audio.volume = self.storage.get("volume", 0.8)
        Music("sounds/theme", volume=0.6).play(fade=1)

    def on_update(self, dt: float) -> None:
        wants_to_hop = self.device.time % 3 > 2.9
        self.body.step(dt, push=0, jump=wants_to_hop, level=self.world.map)
        self.rabbit.pose(self.body, self.world.map, self.device.time)

    def on_render(self, canvas: Canvas) -> None:
        self.world.draw(canvas, self.viewport, self.device.time, [self.rabbit])
        left, right = self.device.safe_area.columns(["*", LIST_WIDTH])
        header, _, footer = left.rows([104, "*", 80])
        self.logo.position = header.center
        canvas.draw(self.logo)
        canvas.draw(plate("Settings", self.open_settings, footer.center))
        self.list.rect = right.columns(["*", 16])[0]
        with self.list.content(canvas):
            for name, card in zip(LEVELS, self.cards, strict=True):
                if is_open(name, self.storage):
                    self.draw_open_card(canvas, name, card)
                else:
                    self.draw_locked_card(canvas, card)
                canvas.text(LEVELS[name], *card.at(0.5, 0.28), anchor="center", size=21, bold=True, color=INK)

    def draw_open_card(self, canvas: Canvas, name: str, card: Rect) -> None:
        face = NineSlice("panel", card, 16)
        canvas.draw(Button(LEVELS[name], partial(self.play, name), rect=card, image=face, show_text=False))
        stars = self.stars[name]
        stars.position = card.at(0.5, 0.65)
        stars.fill(self.storage.get(name, 0))
        canvas.draw(stars)

    def draw_locked_card(self, canvas: Canvas, card: Rect) -> None:
        # It is not a disabled button, which would let the scenery show through the words.
        canvas.draw(NineSlice("panel", card, 16, color=LOCKED_COLOR))
        canvas.draw(Sprite("padlock", *card.at(0.33, 0.63)))
        canvas.text("Locked", *card.at(0.43, 0.65), anchor="left", size=17, color=INK)

    def play(self, name: str) -> None:
        self.stack.push(Play(name))

    def open_settings(self) -> None:
        self.stack.push(Settings())


class Settings(Popup):
    def on_render(self, canvas: Canvas) -> None:
        volume = self.device.audio.volume
        vibration = self.storage.get("vibration", True)
        with self.panel(canvas, width=320, height=210) as panel:
            first, second, footer = panel.inset(24, 20).rows([48, 48, "*"], gap=6)
            canvas.draw(Slider("Volume", volume, self.set_volume, rect=first, text_color=INK))
            canvas.draw(Toggle("Vibration", vibration, self.set_vibration, rect=second, text_color=INK))
            canvas.draw(plate("Done", self.exit, footer.center))

    def set_volume(self, volume: float) -> None:
        self.device.audio.volume = volume
        self.storage["volume"] = volume

    def set_vibration(self, is_on: bool) -> None:
        self.storage["vibration"] = is_on


game = Game(Title, title="Hopper", orientations="landscape", size=(480, 320))
