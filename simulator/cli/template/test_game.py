"""Plays the game with no window. `launch` comes with pocketsim, and starts a simulated phone."""

from engine import Sprite


def start(launch):
    sim = launch("game.py")
    sim.tap("Play")
    return sim, sim.layer("Play")


def test_the_ship_follows_a_finger(launch):
    sim, play = start(launch)
    sim.tap(60, 200)
    sim.wait(0.2)
    assert play.ship.position == (60, 200)


def test_a_star_scores_and_a_rock_ends_the_game(launch):
    sim, play = start(launch)
    play.falling.append(Sprite("star", play.ship.x, play.ship.y - 50))
    sim.wait_for("Score 1")
    play.falling.append(Sprite("rock", play.ship.x, play.ship.y - 50))
    sim.wait_for("Best 1")


def test_nothing_falls_during_a_pause(launch):
    sim, play = start(launch)
    sim.tap("Pause")
    sim.wait(2)
    assert play.falling == []
    sim.tap("Tap to resume")
    sim.wait(1)
    assert len(play.falling) == 2
