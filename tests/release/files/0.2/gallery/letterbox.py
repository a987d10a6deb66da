"""The gallery, between bars."""

from pages import Sprites

from engine import Game

game = Game(Sprites, title="Gallery", size=(320, 480), fit="letterbox")
