"""Records the play-through again, after a change to the game: `python -m tests.games.gems.record`."""

from pathlib import Path

from simulator import Simulator


def make_moves(sim, count, *, tapping=False):
    """Follow the hints for `count` moves, or until the game ends."""
    play = sim.layer("Play")
    for _ in range(count):
        move = sim.wait_for(lambda: sim.top is not play or play.find_move(), timeout=30)
        if sim.top is not play:
            return
        if tapping:
            sim.tap(move[0])
            sim.tap(move[1])
        else:
            sim.swipe(*move)


def play_through(sim):
    """A whole game, with a pause, a turn of the phone, a shake, a call and a relaunch on the way."""
    for page in ("Help", "Credits"):
        sim.tap(page)
        sim.wait(1)
        sim.tap("Back")
    sim.tap("Play")
    make_moves(sim, 5)
    sim.tap("pause")
    sim.rotate("landscape_left")
    sim.tap("Tap to resume")
    make_moves(sim, 5, tapping=True)
    sim.wait_for(sim.top.find_move, timeout=30)
    sim.shake()
    sim.call()
    sim.resume()
    sim.tap("Tap to resume")
    make_moves(sim, 5)
    sim.relaunch()
    sim.tap("Play")
    sim.rotate("portrait")
    make_moves(sim, 1000)
    sim.wait(1)
    sim.type("Script\n")
    sim.wait(1)
    sim.tap("Back")
    sim.wait(0.5)


if __name__ == "__main__":
    with Simulator("gems", seed=3) as sim:
        play_through(sim)
        print(sim.save_recording(Path(__file__).with_name("playthrough.jsonl"), overwrite=True), dict(sim.storage))
