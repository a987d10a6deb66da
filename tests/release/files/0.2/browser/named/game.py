"""Counts visits and taps, and shows all that it has stored."""

from engine import Game, Layer


class Album(Layer):
    def on_add(self):
        self.storage["visits"] = self.storage.get("visits", 0) + 1

    def on_click(self):
        self.storage["name"] = "Zoë"
        self.storage["options"] = {"on": True, "volume": 0.25, "x": None}
        self.storage.setdefault("stickers", []).append("owl")

    def on_render(self, canvas):
        for row, (key, value) in enumerate(sorted(self.storage.items())):
            canvas.text(f"{key}={value}", 8, 8 + 16 * row, size=13)


game = Game(Album, title="Sticker album", id="com.example.album")
