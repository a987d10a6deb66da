"""Finding and decoding a game's files."""
