"""Sprites, shapes and text, turned into a display list."""
