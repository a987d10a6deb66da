"""Records the play-through again, after a change to the game: `python -m tests.games.cavern.record`."""

from pathlib import Path

from simulator import Simulator
from tests.games.cavern.pilot import fly


def play_through(sim):
    """All five caves, with a look at the map and a phone call on the way."""
    sim.wait(1)
    sim.tap("Fly")
    sim.pinch((160, 200), 0.4)
    sim.wait(1)
    sim.pinch((160, 200), 2.5)
    sim.tap("Tap to launch")
    fly(sim, seconds=6)
    sim.call()
    sim.wait(1)
    sim.resume()
    sim.tap("Resume")
    fly(sim)
    for _ in range(4):
        sim.tap("Next cave")
        sim.tap("Tap to launch")
        fly(sim)
    sim.wait_for("Daylight at last!")
    sim.tap("Caves")
    sim.wait(1)


if __name__ == "__main__":
    with Simulator("cavern") as sim:
        play_through(sim)
        print(sim.save_recording(Path(__file__).with_name("playthrough.jsonl"), overwrite=True), dict(sim.storage))
