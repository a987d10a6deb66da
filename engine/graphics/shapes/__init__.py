"""Rectangles, circles, lines, polygons and meshes."""
