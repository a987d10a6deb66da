"""Grids of tiles, written in code or made with Tiled."""
