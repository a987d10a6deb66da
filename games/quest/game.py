"""A small RPG: explore with a joystick, and cast spells by drawing their shapes."""

from engine import Game

from .title import MainMenu

game = Game(MainMenu, title="Quest", orientations="landscape", size=(480, 320), font="pixel")
