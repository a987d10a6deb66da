"""The screen as short text, for `Simulator.describe()` and the messages of failures."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from engine.frame.scene import PlacedControl, Scene, SceneLayer, is_in_view
from engine.ui.slider import Slider
from engine.ui.text_field import TextField
from engine.ui.toggle import Toggle

MAX_LISTED = 40  # controls, texts or sprites of one layer
MAX_QUOTED = 80  # characters


def describe_scene(scene: Scene) -> str:
    """Each layer, bottom first, with its controls, its texts and its sprites."""
    lines = [] if scene.active else ["The game is suspended."]
    items = scene.select("text", "sprite")
    for layer in scene.layers:
        lines.append(_heading(layer))
        controls = [placed for placed in scene.controls if placed.layer is layer.layer]
        shown = [placed for placed in controls if is_in_view(placed)]
        lines += [f"  {_control(placed)}" for placed in shown[:MAX_LISTED]]
        if unlisted := len(controls) - len(shown[:MAX_LISTED]):
            lines.append(f"  controls not listed: {unlisted:,}")
        own = [item for item in items if item.layer is layer.layer]
        labels = Counter(placed.label for placed in shown[:MAX_LISTED])
        texts = Counter(item.name for item in own if item.kind == "text") - labels
        sprites = Counter(item.name for item in own if item.kind == "sprite")
        if texts:
            lines.append(f"  texts: {_listed(texts)}")
        if sprites:
            lines.append(f"  sprites: {_listed(sprites)}")
    if scene.keyboard is not None:
        lines.append(f"The keyboard covers the screen below y = {scene.keyboard.y:.0f}.")
    return "\n".join(lines)


def _heading(layer: SceneLayer) -> str:
    states = []
    if layer.exiting:
        states.append("leaving")
    elif layer.is_arriving:
        states.append("arriving")
    if not layer.is_drawn:
        states.append("not drawn")
    if not layer.gets_fingers:
        states.append("gets no touches")
    return f"{layer.name} ({', '.join(states)})" if states else layer.name


def _control(placed: PlacedControl) -> str:
    rect = placed.rect
    name = f"{placed.class_name} {_quoted(placed.label)}" if placed.label else placed.class_name
    place = f"({rect.x:.0f}, {rect.y:.0f}, {rect.width:.0f}, {rect.height:.0f})"
    return ", ".join([f"{name} at {place}", *_states(placed)])


def _states(placed: PlacedControl) -> Iterator[str]:
    control = placed.control
    if isinstance(control, Toggle):
        yield "on" if control.value else "off"
    elif isinstance(control, Slider):
        yield f"value {control.value:g}"
    elif isinstance(control, TextField):
        yield f"value {_quoted(control.value)}"
    elif view := placed.scrollable:
        yield f"scrolled to ({view.offset.x:.0f}, {view.offset.y:.0f})"
    if not control.enabled:
        yield "disabled"
    if control.finger is not None:
        yield "held"


def _listed(counts: Counter[str]) -> str:
    listed = [f"{_quoted(name)} ×{count}" if count > 1 else _quoted(name) for name, count in counts.items()]
    if len(listed) > MAX_LISTED:
        listed[MAX_LISTED:] = ["…"]
    return ", ".join(listed)


def _quoted(text: str) -> str:
    return repr(text if len(text) <= MAX_QUOTED else f"{text[:MAX_QUOTED]}…")
