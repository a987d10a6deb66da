"""The pictures of a game's first frame."""

import io

import PIL.Image
import pytest

from simulator.session.loader import find_game
from simulator.web.export.game_archive import pack_game
from tests.spies import write

pytestmark = pytest.mark.slow

GAME = """
    import os
    from pathlib import Path
    from engine import Game, Screen

    class Title(Screen):
        transition_on = 0.3

        def on_render(self, canvas):
            canvas.clear("black")
            canvas.rect((0, 0, 100, 100), {color})

    game = Game(Title, size=(320, 480), orientations="portrait")
"""


def previews_of(folder, color):
    game = find_game(write(folder / "game.py", GAME.format(color=color)))
    return pack_game(game, ["engine"], with_previews=True).previews


def is_lime(previews):
    picture = PIL.Image.open(io.BytesIO(previews.pictures[previews.pages[0]["picture"]]))
    return picture.getpixel((20, 20)) == pytest.approx((0, 255, 0), abs=6)


def test_they_show_the_screen_after_its_transition_as_each_page_will_place_it(tmp_path):
    previews = previews_of(tmp_path, '"lime"')
    assert is_lime(previews) and len(previews.pictures) == 3
    placed = {
        (page["isWide"], page["angle"]): (page["quarterTurns"], bool(page["backdrop"])) for page in previews.pages
    }
    assert placed == {
        (False, 0): (0, True),
        (True, 90): (3, True),
        (True, 270): (1, True),
        (True, None): (0, False),  # between bars
        (False, None): (0, True),
    }


def test_they_show_nothing_of_the_developers(tmp_path, monkeypatch):
    write(tmp_path / "home" / "scores", "1")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("API_KEY", "secret")
    private = 'os.environ.get("API_KEY") or (Path.home() / "scores").exists() or self.storage'
    assert is_lime(previews_of(tmp_path / "game", f'"red" if {private} else "lime"'))


def test_a_later_frame_stands_in_for_a_blank_one(tmp_path):
    assert is_lime(previews_of(tmp_path, '"lime" if self.device.time > 0.8 else "black"'))


@pytest.mark.parametrize(
    "color",
    [
        '"black"',
        '"lime" if self.viewport.height == 480 else 1 / 0',
        '"lime" if self.viewport.height == 480 else os._exit(1)',
        '"lime" if os.uname else "red"',
    ],
    ids=["blank", "fails", "ends Python", "may show the computer's name"],
)
def test_a_game_is_exported_without_them(tmp_path, color):
    assert previews_of(tmp_path, color).pages == []
