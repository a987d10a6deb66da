"""Building a game's static site."""
