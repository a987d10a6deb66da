"""The art and sound of the game quest."""
