"""The scripts that draw the games' art and compose their sound: `python -m tools.art.NAME`."""
