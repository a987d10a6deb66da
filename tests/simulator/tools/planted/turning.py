"""Crashes if the phone turns while a card is being dragged."""

from engine import Button, Game, Layer, Rect, Screen


class Title(Screen):
    def on_add(self):
        self.play = Button("Play", lambda: self.stack.replace(Table()))

    def on_render(self, canvas):
        canvas.draw(self.play)


class Table(Layer):
    def on_add(self):
        self.deal()
        self.held, self.dragging = None, False

    def deal(self):
        self.cards = {name: Rect(40 + 70 * index, 60, 30, 40) for index, name in enumerate("ABC")}

    def on_touch_began(self, touch):
        self.held = next((name for name, card in self.cards.items() if card.contains(touch)), None)

    def on_touch_moved(self, touch):
        if self.held:
            self.dragging = True
            self.cards[self.held] = Rect.around(touch.position, 30, 40)

    def on_touch_ended(self):
        self.held, self.dragging = None, False

    def on_touch_cancelled(self):
        self.held = None

    def on_update(self):
        self.dragging = self.dragging and self.held is not None

    def on_rotate(self):
        if self.dragging:
            del self.cards[self.held]
        self.deal()

    def on_render(self, canvas):
        for card in self.cards.values():
            canvas.rect(card, "white")


game = Game(Title)
