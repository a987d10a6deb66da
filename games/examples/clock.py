"""The device has a date and a time, which tests can set. Tap to travel an hour ahead."""

from datetime import timedelta

from engine import Canvas, Game, Gradient, Layer, Tween, Vec


class Watch(Layer):
    hours_ahead = 0.0
    taps = 0

    def on_click(self) -> None:
        self.taps += 1
        Tween(self, 0.6, hours_ahead=self.taps, ease="in_out")

    def on_render(self, canvas: Canvas) -> None:
        now = self.device.now + timedelta(hours=self.hours_ahead)
        minutes = now.minute + now.second / 60
        center = self.viewport.center
        canvas.clear(Gradient("#2f7fe0", "#a8d8ff") if 6 <= now.hour < 19 else Gradient("#0a0e2a", "#3b2a74"))
        canvas.circle(center, 128, Gradient("#ffe9a0", "#d08a2a"))
        canvas.circle(center, 118, "#fffaf0")
        for hour in range(1, 13):
            place = center + Vec.polar(30 * hour - 90, 96)
            canvas.text(hour, *place, anchor="center", size=22, bold=True, color="#2d2456")
        canvas.line(center, center + Vec.polar(30 * now.hour + minutes / 2 - 90, 55), "#2d2456", width=8)
        canvas.line(center, center + Vec.polar(6 * minutes - 90, 82), "#2d2456", width=5)
        canvas.line(center, center + Vec.polar(6 * now.second - 90, 88), "#e0335f", width=2)
        canvas.circle(center, 7, "#e0335f")
        canvas.text(f"{now:%Y-%m-%d  %H:%M}", center.x, center.y + 160, anchor="center", size=22, bold=True)
        canvas.text("Tap to add an hour", *self.device.safe_area.at(0.5, 0.06), anchor="center")


game = Game(Watch, title="Clock", size=(320, 480), orientations="portrait")
