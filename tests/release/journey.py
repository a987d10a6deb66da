"""What a play-through comes to, whatever it looks like. Each release's journeys.json holds this for its games."""

import json

from simulator import Simulator
from tests.release.pinned import play_input, read_lines


def journey(game, recording):
    """Each stack of layers that the input leads through, in order, and the values that are stored at the end."""
    header = read_lines(recording)[0]
    assert header["device"]["name"] == "iPhone"
    options = {key: header[key] for key in ("orientation", "seed", "limits", "storage", "start")}
    stacks = []
    with Simulator(game, "iphone", **options) as sim:
        for _ in play_input(sim, recording):
            stack = " ".join(sim.layer_names)
            if not stacks or stack != stacks[-1]:
                stacks.append(stack)
        storage = json.loads(json.dumps(dict(sim.storage)))
    return {"layers": stacks, "storage": storage}
