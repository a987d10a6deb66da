"""A game, and one launch of it."""
