"""Pixel-exact collision."""
