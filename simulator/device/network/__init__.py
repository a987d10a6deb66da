"""What answers a game's requests: a test's routes, or a host's connection."""
