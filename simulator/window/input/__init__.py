"""The mouse and keys, as fingers and commands."""
