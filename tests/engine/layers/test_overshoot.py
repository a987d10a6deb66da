"""A game's own attribute overshoots, and the game passes it on to the engine."""

from types import SimpleNamespace

import numpy as np
import pytest

from engine import (
    Animation,
    Button,
    Camera,
    Image,
    Joystick,
    NineSlice,
    Particles,
    PauseOverlay,
    ScrollView,
    Slider,
    Sprite,
    Timer,
    Toggle,
    Tween,
)
from engine.errors import InvalidValueError
from tests.spies import play, spy

PICTURE = Image(np.full((32, 32, 3), 255, np.uint8))
POINTS = [(0, 0), (50, 0), (50, 50)]


def within(scope, canvas):
    with scope:
        canvas.text("Inside")
        canvas.circle((5, 5), 5)


def zoomed(canvas, value):
    camera = Camera(zoom=0.01 + value)
    within(camera.view(canvas), canvas)
    assert camera.to_screen(camera.to_world((30, 40))) == pytest.approx((30, 40))


def set_volume(canvas, value):
    audio = canvas.painter.launch.device.audio
    audio.volume = value
    audio.volume = 1 - value


USES = {
    "text": lambda canvas, value: canvas.text("Go", size=40 * value, alpha=value),
    "wrapped": lambda canvas, value: canvas.text("Go on", rect=(0, 0, 90 * value, 90 * value)),
    "measure": lambda canvas, value: canvas.measure("Go on", size=40 * value, width=90 * value),
    "rect": lambda canvas, value: canvas.rect((0, 0, 9 * value, 9), radius=value, outline=value, alpha=1 - value),
    "corners": lambda canvas, value: canvas.rect((0, 0, 90, 90), radius=9 * value, outline=9 * value),
    "circle": lambda canvas, value: canvas.circle((0, 0), 9 * value, (255 * value, 255 - 255 * value, 0)),
    "ring": lambda canvas, value: canvas.circle((0, 0), 30, outline=9 * value),
    "line": lambda canvas, value: canvas.line((0, 0), (9, 9), width=value),
    "polygon": lambda canvas, value: canvas.polygon(POINTS, outline=value),
    "polyline": lambda canvas, value: canvas.polyline(POINTS, width=value),
    "fade": lambda canvas, value: (canvas.fade(value), canvas.fade(1 - value)),
    "clip": lambda canvas, value: within(canvas.clip((0, 0, 90 * value, 90 * value)), canvas),
    "transform": lambda canvas, value: within(canvas.transform(scale=value, alpha=value), canvas),
    "zoom": zoomed,
    "shake": lambda canvas, value: Camera().shake(value, value),
    "volume": set_volume,
    "sprite": lambda canvas, value: canvas.draw(Sprite(PICTURE, scale=value, alpha=value)),
    "fps": lambda canvas, value: Animation([PICTURE], fps=value),
    "panel": lambda canvas, value: canvas.draw(NineSlice(PICTURE, (0, 0, 90 * value, 90), 9 * value)),
    "emitter": lambda canvas, value: canvas.draw(Particles(PICTURE, rate=value, life=value, size=value, drag=value)),
    "emit": lambda canvas, value: Particles(PICTURE).emit(int(50 * value)),
    "label": lambda canvas, value: canvas.draw(Button("Go on", size=40 * value)),
    "button": lambda canvas, value: canvas.draw(Button("Go on", rect=(0, 0, 90 * value, 90 * value))),
    "slider": lambda canvas, value: canvas.draw(Slider("A", value, rect=(0, 0, 200 * value, 44 * value), step=value)),
    "toggle": lambda canvas, value: canvas.draw(Toggle("A", rect=(0, 0, 200 * value, 44 * value))),
    "joystick": lambda canvas, value: canvas.draw(Joystick(radius=40 * value)),
    "scroll": lambda canvas, value: within(ScrollView((0, 0, 90, 90 * value), (90, value)).content(canvas), canvas),
    "timer": lambda canvas, value: Timer(value, list),
}


def tweening(use, ease="back"):
    own = SimpleNamespace(value=1)
    sim = play(spy(render=lambda layer, canvas: use(canvas, own.value)))
    return sim, own, Tween(own, 0.25, ease=ease, value=0)


@pytest.mark.parametrize("ease", ["back", "elastic"])
@pytest.mark.parametrize("use", USES)
def test_an_overshoot_does_not_end_the_game(use, ease):
    sim, own, _ = tweening(USES[use], ease)
    values = [sim.step() or own.value for _ in range(16)]
    assert min(values) < -0.05
    assert own.value == 0


def test_a_value_may_stay_past_its_end_under_a_pause_or_after_a_cancel():
    sim, own, tween = tweening(USES["text"])
    sim.step(9)
    sim.top.stack.push(PauseOverlay())
    sim.step(10)
    tween.cancel()
    sim.step(10)
    assert own.value < 0


@pytest.mark.parametrize("use", ["text", "measure", "zoom", "shake", "volume", "fps", "panel", "emitter", "timer"])
def test_once_the_overshoot_is_over_such_a_value_is_an_error(use):
    sim, own, _ = tweening(USES[use])
    sim.step(20)
    own.value = -0.123
    with pytest.raises(InvalidValueError):
        sim.step()


@pytest.mark.parametrize("volume", [50, -3, float("nan"), "loud"])
def test_an_overshoot_does_not_excuse_an_impossible_value(volume):
    sim, _, _ = tweening(USES["text"])
    sim.step(9)
    with pytest.raises(InvalidValueError, match="The volume is"):
        sim.top.device.audio.volume = volume


@pytest.mark.parametrize("target", ["layer", "sprite"])
def test_an_overshoot_excuses_nothing_once_its_layer_has_left(target):
    def begin(layer, _):
        layer.scale = 1
        Tween(layer if target == "layer" else Sprite(PICTURE), 0.25, ease="back", scale=0)

    sim = play(spy(), spy(add=begin))
    sim.step(9)
    sim.top.device.audio.volume = -0.1
    sim.top.stack.pop()
    sim.step(3)
    with pytest.raises(InvalidValueError, match="The volume is"):
        sim.top.device.audio.volume = -0.1


def test_a_value_that_outlives_the_tween_s_layer_may_stay_past_its_end():
    game = spy(render=lambda layer, canvas: USES["text"](canvas, layer.value))
    game.value = 1
    sim = play(game, spy(add=lambda layer, _: Tween(game, 0.25, ease="back", value=0)))
    sim.step(9)
    sim.top.stack.pop()
    sim.step(5)
    game.value *= 0.9
    sim.step()
    assert game.value < 0
