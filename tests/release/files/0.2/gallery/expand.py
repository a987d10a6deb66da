"""The gallery, scaled to fill the screen."""

from pages import Sprites

from engine import Game

game = Game(Sprites, title="Gallery", size=(320, 480))
