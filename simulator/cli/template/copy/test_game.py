"""Plays the game with no window. `launch` comes with pocketsim, and starts a simulated phone."""

from simulator import Simulator


def play(sim):
    sim.wait(0.5)
    sim.tap(sim.viewport.center)
    sim.drag(sim.viewport.at(0.3, 0.7), sim.viewport.at(0.6, 0.4), seconds=0.3)
    sim.wait(0.5)


def test_it_is_still_drawing_after_a_tap_and_a_drag(launch):
    sim = launch("game.py")
    play(sim)
    assert sim.running
    assert sim.frame_stats.quads > 0


def test_a_session_replays_exactly(launch, tmp_path):
    sim = launch("game.py")
    play(sim)
    with Simulator.replay(sim.save_recording(tmp_path / "session.jsonl")) as replayed:  # which checks every frame
        assert replayed.frame == sim.frame
