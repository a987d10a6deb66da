"""Hop through three levels, collect their stars and reach the carrot."""

from engine import Button, Canvas, Game, Music, NineSlice, Rect, Screen, ScrollView, Slider, Sprite, Toggle, Vec

from .hero import Body, Rabbit
from .play import INK, LEVELS, Play, panel, plate, stars
from .world import World

ROW = 112  # from one level's card to the next


class Title(Screen):
    """The list of levels. Each opens when the one before it has been finished."""

    def on_add(self) -> None:
        self.world = World("meadow")
        self.list = ScrollView((0, 0, 1, 1), (200, len(LEVELS) * ROW + 20))
        self.rabbit, self.body = Rabbit(), Body(self.world.start)
        self.device.audio.volume = self.storage.get("volume", 0.8)
        Music("sounds/theme", 0.6).play()

    def on_update(self, dt: float) -> None:
        self.body.step(dt, 0, self.device.time % 3 > 2.9, self.world.map)
        self.rabbit.pose(self.body, self.device.time)

    def on_render(self, canvas: Canvas) -> None:
        self.world.draw(canvas, self.viewport, self.device.time, [self.rabbit])
        safe = self.device.safe_area
        is_open = True
        canvas.draw(Sprite("logo", middle := (safe.left + safe.right - 216) / 2, safe.top + 52))
        canvas.draw(plate("Settings", lambda: self.stack.push(Settings()), Vec(middle, safe.bottom - 40)))
        self.list.rect = Rect(safe.right - 216, safe.top, 200, safe.height)
        with self.list.content(canvas):
            for row, (name, title) in enumerate(LEVELS.items()):
                card = Rect(0, 16 + row * ROW, 192, ROW - 12)
                face = NineSlice("panel", card, 16)

                def play(name: str = name) -> None:
                    self.stack.push(Play(name))

                canvas.draw(Button(title, play, rect=card, image=face, show_text=False, enabled=is_open))
                canvas.text(title, *card.at(0.5, 0.28), anchor="center", size=21, bold=True, color=INK)
                if is_open:
                    canvas.draw(stars(self.storage.get(name, 0), card.at(0.5, 0.65)))
                else:
                    canvas.text("Locked", *card.at(0.5, 0.65), anchor="center", size=16, color=INK)
                is_open = name in self.storage


class Settings(Screen):
    popup = True
    transition_on = 0.2

    def set_volume(self, volume: float) -> None:
        self.device.audio.volume = self.storage["volume"] = volume

    def on_render(self, canvas: Canvas) -> None:
        with panel(canvas, self, 320, 210) as card:
            self.draw_controls(canvas, card)

    def draw_controls(self, canvas: Canvas, card: Rect) -> None:
        top, low = (Rect(card.x + 24, card.y + down, 272, 44) for down in (24, 76))
        canvas.draw(Slider("Volume", self.device.audio.volume, self.set_volume, rect=top, text_color=INK))
        is_on = self.storage.get("vibration", True)
        canvas.draw(Toggle("Vibration", is_on, lambda on: self.storage.update(vibration=on), rect=low, text_color=INK))
        canvas.draw(plate("Done", self.exit, card.at(0.5, 0.79)))


game = Game(Title, title="Hopper", orientations="landscape", size=(480, 320))
