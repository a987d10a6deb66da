"""The art and sound of cavern."""
