"""Records the play-through again, after a change to the game: `python -m tests.games.hopper.record`."""

from pathlib import Path

from simulator import Simulator
from tests.games.hopper.planner import finish_level


def play_through(sim):
    """The settings, then all three levels with every star."""
    sim.tap("Settings")
    sim.drag("Volume", (200, 100))
    sim.tap("Vibration")
    sim.tap("Done")
    sim.tap("Meadow")
    sim.tap("Pause")
    sim.tap("Resume")
    for label in ("Next", "Levels"):
        finish_level(sim)
        sim.wait(1)
        sim.tap(label)
    sim.wait(0.5)
    sim.swipe((370, 280), (370, 120))
    sim.wait(1)
    sim.tap("Moonlit Marsh")
    finish_level(sim)
    sim.wait(1)
    sim.tap("Levels")
    sim.wait(1)


if __name__ == "__main__":
    with Simulator("hopper") as sim:
        play_through(sim)
        print(sim.save_recording(Path(__file__).with_name("playthrough.jsonl"), overwrite=True), dict(sim.storage))
