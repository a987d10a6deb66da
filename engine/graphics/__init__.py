"""The canvas, and the sprites, shapes, text and tile maps that are drawn on it."""
