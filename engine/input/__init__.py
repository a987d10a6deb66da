"""Touches, gestures, strokes and sensors, as layers receive them."""
