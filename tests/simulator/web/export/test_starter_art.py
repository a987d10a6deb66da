"""The starter art in an export."""

import pytest

from simulator.session.loader import find_game
from simulator.web.export.game_archive import pack_game
from tests.engine.assets.test_starter import write_game


@pytest.mark.slow
def test_export_packs_only_what_the_game_names(tmp_path):
    game = write_game(tmp_path, 'Sprite("starter/ship"), lambda: Sound("starter/pop")')
    packed = pack_game(find_game(game), ["engine"])
    pictures = {f"starter/ship{mark}.png" for mark in ("", "@2x", "@3x")}
    assert set(packed.files) == {"game.py", "starter/pop.wav", *pictures}
    assert list(packed.sounds) == ["starter/pop.wav"]
