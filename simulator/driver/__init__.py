"""Loading a game and driving it from code."""
