"""The gallery, at a whole number of pixels to a unit."""

from pages import Sprites

from engine import Game

game = Game(Sprites, title="Gallery", size=(320, 480), fit="integer")
