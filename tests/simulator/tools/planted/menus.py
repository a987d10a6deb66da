"""Crashes three menus deep, among menus that lead nowhere, and can be quit."""

from engine import Game, Menu, Screen

PAGES = {
    "Main": ["Play", "Scores", "Options", "Credits"],
    "Play": ["Easy", "Hard"],
    "Options": ["Controls", "Sound", "Language"],
    "Language": ["English", "Dutch"],
    "Sound": ["Volume", "Effects", "Mixer"],
    "Mixer": ["Bass", "Treble", "Reset"],
}


class Page(Screen):
    transition_on = transition_off = 0.25

    def __init__(self, name="Main"):
        items = {item: lambda item=item: self.choose(item) for item in PAGES.get(name, [])}
        self.menu = Menu({**items, "Quit" if name == "Main" else "Back": self.exit}, title=name)

    def choose(self, item):
        if item == "Reset":
            self.storage["levels"].clear()
        self.stack += Page(item)

    def on_render(self, canvas):
        canvas.draw(self.menu)


class Secret(Screen):
    """Nothing leads here."""


game = Game(Page)
