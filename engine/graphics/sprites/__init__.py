"""Sprites, and what is made of them: animations, batches, groups and nine-slices."""
