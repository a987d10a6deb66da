"""`simulator.run(game)`: the window, opened from Python."""
