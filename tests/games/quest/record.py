"""Records the play-through again, after a change to the game: `python -m tests.games.quest.record`."""

from pathlib import Path

from simulator import Simulator
from tests.games.quest.player import Player

if __name__ == "__main__":
    with Simulator("quest") as sim:
        Player(sim).play_to_the_end()
        assert "The End" in sim.texts
        print(sim.save_recording(Path(__file__).with_name("playthrough.jsonl"), overwrite=True), sim.frame, "frames")
