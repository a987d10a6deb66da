"""Loading a game, and running it on a device."""
