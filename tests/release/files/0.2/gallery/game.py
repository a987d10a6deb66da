"""The gallery, with no design size."""

from pages import Sprites

from engine import Game

game = Game(Sprites, title="Gallery")
