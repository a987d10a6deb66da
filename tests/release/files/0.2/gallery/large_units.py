"""The gallery, with few units across the screen."""

from pages import Sprites

from engine import Game

game = Game(Sprites, title="Gallery", size=(100, 150))
