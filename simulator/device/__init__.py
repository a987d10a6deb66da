"""The simulated phone: the engine's host."""
