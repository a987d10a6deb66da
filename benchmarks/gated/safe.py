"""Three sliders each have a narrow range, a switch must be on, and a word from another page must be typed."""

from common import Distractions, Won

from engine import Button, Game, Layer, Slider, TextField, Toggle


class Safe(Layer):
    def on_add(self):
        self.dials = [Slider(name, rect=(20, 30 + 50 * row, 280, 44)) for row, name in enumerate("ABC")]
        self.power, self.extras = Toggle("Power", rect=(20, 180, 280, 44)), Distractions(self)
        self.open = Button("Open", self.try_to_open, rect=(20, 240, 130, 44))
        self.note = Button("Note", lambda: self.stack.replace(Note()), rect=(170, 240, 130, 44))

    def try_to_open(self):
        self.extras.reward()
        a, b, c = (dial.value for dial in self.dials)
        if 0.7 < a < 0.8 and 0.15 < b < 0.25 and 0.55 < c < 0.65 and self.power.value:
            self.stack.replace(Password())

    def on_render(self, canvas):
        canvas.draw([self.dials, self.power, self.open, self.note, self.extras])


class Note(Layer):
    def on_click(self):
        self.stack.replace(Safe())

    def on_render(self, canvas):
        canvas.text("The word is heron", 20, 100)


class Password(Layer):
    def on_add(self):
        self.field = TextField("Word", rect=(20, 60, 280, 44))
        self.enter = Button("Enter", self.try_word, rect=(20, 120, 280, 44))

    def try_word(self):
        self.stack.replace(Won() if self.field.value == "heron" else Safe())

    def on_render(self, canvas):
        canvas.draw([self.field, self.enter])


game = Game(Safe)
