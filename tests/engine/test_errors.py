"""An argument of the wrong type gives an error that names it, and not one from inside the engine."""

import pytest

from engine import (
    Camera,
    Game,
    Group,
    Layer,
    Particles,
    PocketsimError,
    Rect,
    ScrollView,
    Sprite,
    TextField,
    TileMap,
    stroke_shape,
)
from tests.spies import drawing, play

AREA = Rect(10, 10, 100, 50)
SHIP = "starter/ship"


def grid():
    return TileMap([[1, 1]], {1: SHIP})


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda canvas: canvas.rect(AREA, alpha=(1,)), r"alpha is \(1,\)"),
        (lambda canvas: canvas.draw(Group(Sprite(SHIP), alpha=[])), r"alpha is \[\]"),
        (lambda canvas: canvas.draw(TextField("Name", rect=AREA, background=None)), "None is not a colour"),
        (lambda canvas: Particles(SHIP, life=[]), r"life is \[\]"),
        (lambda canvas: TileMap([1, 1], {1: SHIP}), "a list of rows"),
        (lambda canvas: grid().move(AREA, (1, 1), solid=1), r"solid is 1. .* such as \[1\]"),
        (lambda canvas: grid().move(AREA, (1, 1), one_way=None), "one_way is None"),
        (lambda canvas: grid().center(3), "3 is not a point"),
        (lambda canvas: AREA.overlaps(Sprite(SHIP)), r"not a rectangle. Give its \.rect"),
        (lambda canvas: AREA.intersection((1, 2)), r"\(1, 2\) is not a rectangle"),
        (lambda canvas: Game(Layer, orientations=5), "orientation"),
        (lambda canvas: Game(Layer, assets=["art", "sounds"]), "assets is .* one folder"),
        (lambda canvas: grid().at(("1", "2")), r"\('1', '2'\) is not a point"),
        (lambda canvas: AREA.contains((None, 2)), r"\(None, 2\) is not a point"),
        (lambda canvas: Camera().drag("1", 2), r"\('1', 2\) is not a point"),
        (lambda canvas: Camera().view(0.5), "camera.view takes the canvas of on_render, not 0.5"),
        (lambda canvas: ScrollView(AREA, (9, 9)).content(None).__enter__(), "takes the canvas of on_render"),
        (lambda canvas: stroke_shape("circle", (1, 2)), r"its x is \(1, 2\)"),
    ],
)
def test_in_a_game(draw, message):
    with pytest.raises(PocketsimError, match=message):
        drawing(draw)


@pytest.mark.parametrize(
    ("points", "message"),
    [
        (5, "A stroke takes points"),
        (None, "A stroke takes points"),
        ((1, 2), "1 is not a point"),
        ([(1, 2), (3, None)], r"\(3, None\) is not a point"),
    ],
)
def test_a_stroke_without_points(points, message):
    with pytest.raises(PocketsimError, match=message):
        play(Layer).stroke(points)
