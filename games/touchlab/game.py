"""Shows all that the phone senses: fingers, gestures, strokes, sensors, keys, photos and interruptions."""

from engine import Button, Canvas, Game, Image, Layer, Pan, Pinch, Sound, Stroke, Swipe, Text, Touch, Twist

from . import look
from .readings import readings
from .tile import Tile


class Lab(Layer):
    stroke_templates = [
        "left", "right", "up", "down", "circle", "triangle", "rectangle", "star", "heart", "check", "caret", "v", "z",
        "x", "zigzag", "spiral", "pigtail",
    ]  # fmt: skip

    def on_add(self) -> None:
        self.trails: dict[int, list[Touch]] = {}
        self.events: dict[str, look.Line] = {}  # the latest of each kind, oldest first
        self.stroke: Stroke | None = None
        self.typed = ""
        self.tile = Tile()
        self.keys = Button("Keys", self.toggle_keys, size=14)
        self.buzz = Button("Buzz", self.make_noise, size=14)
        self.lay_out()
        if self.device.has("camera"):
            self.on_photo = self.show_photo
        self.storage["launches"] = self.storage.get("launches", 0) + 1
        if self.storage.pop("terminated", False):
            self.note("terminate", "of the last launch")
        self.note("launch", f"{self.storage['launches']}, on {self.device.name}")

    def lay_out(self) -> None:
        safe = self.device.safe_area
        cards, _, side = safe.inset(8).columns([look.CARD_WIDTH, "*", 80])
        self.events_area, _, self.sensors_area = cards.rows([look.CARD_HEIGHT, "*", look.CARD_HEIGHT])
        self.level_area, _, upper, lower = side.rows([80, "*", 44, 44], gap=8)
        self.keys.rect = upper
        self.buzz.rect = lower
        self.tile.position = safe.center
        if safe.width > safe.height:  # beside the cards, not between them
            self.tile.position += (look.CARD_WIDTH / 2, 0)

    def note(self, name: str, detail: str = "") -> None:
        self.events.pop(name, None)
        self.events[name] = look.Line(name, detail, self.device.time)

    # Fingers

    def on_touch_began(self, touch: Touch) -> None:
        self.trails[touch.id] = [touch]
        self.stroke = None

    def on_touch_moved(self, touch: Touch) -> None:
        self.trails[touch.id] = [*self.trails[touch.id][-120:], touch]

    def on_touch_ended(self, touch: Touch) -> None:
        del self.trails[touch.id]

    def on_touch_cancelled(self, touch: Touch) -> None:
        self.on_touch_ended(touch)
        self.note("cancel", f"finger {touch.id}")

    def on_click(self, touch: Touch) -> None:
        self.note("click", f"{look.point(touch)}   tap {touch.tap_count}")

    # Gestures

    def on_double_tap(self, touch: Touch) -> None:
        self.note("double tap", look.point(touch))
        self.tile.scale = 1
        self.tile.rotation = 0

    def on_long_press(self, touch: Touch) -> None:
        self.note("long press", look.point(touch))

    def on_swipe(self, swipe: Swipe) -> None:
        self.note("swipe", swipe.direction)

    def on_pan(self, pan: Pan) -> None:
        self.note("pan", f"{look.point(pan.translation)}   {pan.phase}")

    def on_pinch(self, pinch: Pinch) -> None:
        self.note("pinch", f"×{pinch.scale:.2f}   {pinch.phase}")
        self.tile.scale = min(max(self.tile.scale * pinch.change, 0.3), 5)

    def on_twist(self, twist: Twist) -> None:
        self.note("twist", f"{twist.degrees:+.0f}°   {twist.phase}")
        self.tile.rotation += twist.change

    def on_stroke(self, stroke: Stroke) -> None:
        self.note("stroke", f"{stroke.name}   {stroke.score:.0%}")
        self.stroke = stroke

    # The rest of the phone

    def on_shake(self) -> None:
        self.note("shake")

    def show_photo(self, image: Image) -> None:
        self.note("photo", f"{image.width} × {image.height}")
        if self.tile.photo:
            self.unload(self.tile.photo)
        self.tile.show(image)

    def toggle_keys(self) -> None:
        keyboard = self.device.keyboard
        if keyboard.visible:
            keyboard.hide()
        else:
            keyboard.show()

    def on_text(self, text: Text) -> None:
        self.typed = text.edit(self.typed)[-18:]
        self.note("text", self.typed)
        if text == "\n":
            self.device.keyboard.hide()

    def on_key_down(self, key: str) -> None:
        self.note("key", key)

    def make_noise(self) -> None:
        Sound("beep").play()
        self.device.vibrate()
        self.note("buzz", "sound and vibration" if self.device.has("vibration") else "sound; no motor")

    def on_rotate(self, orientation: str) -> None:
        self.note("rotate", orientation)
        self.stroke = None
        self.lay_out()

    def on_resize(self) -> None:
        self.note("resize", look.point(self.viewport.size))
        self.lay_out()

    def on_suspend(self, reason: str) -> None:
        self.note("suspend", reason)

    def on_resume(self) -> None:
        self.note("resume")

    def on_memory_warning(self) -> None:
        self.note("memory", "warning")

    def on_terminate(self) -> None:
        self.storage["terminated"] = True

    def on_render(self, canvas: Canvas) -> None:
        view = self.viewport
        safe = self.device.safe_area
        now = self.device.time
        look.grid(canvas, view)
        canvas.draw(self.tile)
        look.card(canvas, self.events_area, "EVENTS", list(reversed(self.events.values())), now)
        look.card(canvas, self.sensors_area, "SENSORS", readings(self), now)
        if self.device.has("accelerometer"):
            look.level(canvas, self.level_area.center, self.device.accelerometer.screen)
        canvas.draw([self.keys, self.buzz])
        if self.stroke:
            look.stroke(canvas, safe, self.stroke)
        for trail in self.trails.values():
            look.finger(canvas, view, safe, trail)


game = Game(Lab, title="Touch Lab")
