"""A frame's cost against a profile's budgets, with what would lower it."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise

from engine.assets.images.image import Image
from engine.errors import plural
from engine.frame.display_list import DisplayList, Texture
from simulator.device.profile import Profile
from simulator.render.stats import DrawCall, draw_calls, frame_stats

MAX_NAMED = 6  # textures


def draw_call_message(frame: DisplayList, profile: Profile) -> tuple[float, str] | None:
    """The count and a message, if the frame is over the budget."""
    calls = draw_calls(frame)
    if len(calls) <= profile.draw_call_budget:
        return None
    start = f"The frame takes {len(calls)} draw calls, and the {profile.name}'s estimated budget is"
    return len(calls), " ".join([f"{start} {profile.draw_call_budget:g}.", *_advice(calls)])


def overdraw_message(frame: DisplayList, profile: Profile) -> tuple[float, str] | None:
    """The overdraw and a message, if the frame is over the budget."""
    overdraw = frame_stats(frame).overdraw
    if overdraw <= profile.overdraw_budget:
        return None
    return overdraw, (
        f"The frame fills {overdraw:.1f} screens of pixels, and the {profile.name}'s estimated budget is "
        f"{profile.overdraw_budget:g}. Skip layers that are covered, merge backgrounds, and trim clear borders with "
        "pocketsim pack. The inspector's heat map shows where."
    )


def _advice(calls: list[DrawCall]) -> list[str]:
    """A sentence for each cause of a new call, the most frequent first."""
    causes: Counter[str] = Counter()
    switches: Counter[Texture | None] = Counter()
    for before, after in pairwise(calls):
        if before.blend != after.blend:
            causes["blend"] += 1
        elif before.clip != after.clip:
            causes["clip"] += 1
        elif isinstance(before.texture, Image) and isinstance(after.texture, Image):
            causes["art"] += 1
            switches.update((before.texture, after.texture))
        else:
            causes["text"] += 1
    names = list(dict.fromkeys(getattr(texture, "name", "") for texture, _ in switches.most_common()))
    if len(names) > MAX_NAMED:
        names[MAX_NAMED:] = [plural(len(names) - MAX_NAMED, "other")]
    listed = " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
    fixes = {
        "art": f"Pack {listed} into one atlas (pocketsim pack)",
        "text": "Draw text and rounded shapes after the sprites, not between them",
        "blend": "Draw things of one blend mode together",
        "clip": "Use fewer clips",
    }
    return [
        f"{fixes[cause]} to save up to {count}." for cause, count in causes.most_common() if count * 10 >= len(calls)
    ]
