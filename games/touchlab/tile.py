"""The tile in the middle, which pinches scale and twists turn, and which shows the latest photo."""

from engine import Canvas, Gradient, Image, Rect, Sprite, Vec

SIDE = 104


class Tile:
    def __init__(self) -> None:
        self.position = Vec()
        self.scale = 1.0
        self.rotation = 0.0
        self.photo: Sprite | None = None

    def show(self, image: Image) -> None:
        self.photo = Sprite(image, scale=SIDE / max(image.width, image.height))

    def draw(self, canvas: Canvas) -> None:
        with canvas.transform(*self.position, rotation=self.rotation, scale=self.scale):
            if self.photo:
                canvas.draw(self.photo)
                return
            box = Rect.around((0, 0), SIDE, SIDE)
            canvas.rect(box, Gradient("#26406f", "#182947"), radius=18)
            canvas.rect(box, "#3f64a8", radius=18, outline=2)
            canvas.text("Pinch, twist,\nor draw\na shape", rect=box, align="center", size=13, color="#a9c2f0")
