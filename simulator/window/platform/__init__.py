"""The window's use of the operating system: pyglet, sound, signals and files."""
