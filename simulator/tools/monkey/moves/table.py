"""The table of every kind of move. Its order is part of what a seed plays."""

from __future__ import annotations

from simulator.device.services.table import monkey_moves
from simulator.tools.monkey.moves import gestures, held_fingers, other_input, rare_gestures
from simulator.tools.monkey.moves.kind import IdleMove, MoveKind, WaitMove

OWN_KINDS = (
    WaitMove(),
    IdleMove(),
    gestures.TapMove(),
    gestures.LongPressMove(),
    held_fingers.PressMove(),
    gestures.SwipeMove(),
    gestures.AdjustMove(),
    gestures.DropMove(),
    gestures.StrokeMove(),
    held_fingers.HoldMove(),
    held_fingers.GrabMove(),
    held_fingers.ExtraFingerMove(),
    held_fingers.SlideMove(),
    held_fingers.ReleaseMove(),
    held_fingers.JoystickMove(),
    rare_gestures.DoubleTapMove(),
    rare_gestures.PinchMove(),
    rare_gestures.ScribbleMove(),
    rare_gestures.ChordMove(),
    other_input.LeanMove(),
    other_input.WordMove(),
    other_input.KeyMove(),
)


def move_kinds() -> dict[str, MoveKind]:
    """Every kind of move, by name."""
    kinds: dict[str, MoveKind] = {kind.name: kind for kind in OWN_KINDS}
    for name, declared in monkey_moves().items():
        if name in kinds:
            raise TypeError(f"A service declares the move {name!r}, which the monkey has already. Rename it.")
        kinds[name] = other_input.ServiceMove(declared)
    return kinds
