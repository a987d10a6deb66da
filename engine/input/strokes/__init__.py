"""Recognising the shapes that a finger draws."""
