"""Points, rectangles, transforms, orientations and the mapping between the panel and the game."""
