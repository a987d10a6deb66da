"""Superseded by `stats`."""

from engine.graphics.display_list import DisplayList
from simulator.render.stats import draw_calls


def count_draw_calls(frame: DisplayList) -> int:
    return len(draw_calls(frame))
