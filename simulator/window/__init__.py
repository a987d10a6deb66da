"""The window application. Only `native` and `loudspeaker` know pyglet; the rest runs with no display."""
