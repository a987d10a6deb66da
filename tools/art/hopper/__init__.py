"""The art, sound and levels of hopper."""
