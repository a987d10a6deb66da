"""Text layout: line breaking, shaping and glyph images, for TrueType and bitmap fonts."""
