"""What a game's archive holds: each picture once, and python-bidi only if it may be needed."""

import numpy as np
import PIL.Image
import pytest

from engine.assets.limits import content_digest
from simulator.pipeline.packing import pack
from simulator.session.loader import find_game
from simulator.web.export import archives
from simulator.web.export.game_archive import pack_game
from simulator.web.export.right_to_left import may_need_bidi
from simulator.web.export.sources import Sources
from tests.spies import write, write_picture

GAME = """
    import os
    from pathlib import Path
    from engine import Game, Layer, Sprite

    class Play(Layer):
        def on_add(self):
            self.ship = Sprite("ship")

        def on_click(self, touch):
            {}

    game = Game(Play)
"""


def write_game(folder, code="pass"):
    (folder / "assets").mkdir()
    for seed, name in enumerate(["ship", "rock"]):
        noise = np.random.default_rng(seed).integers(0, 256, (32, 32, 3), np.uint8)
        PIL.Image.fromarray(noise).save(folder / "assets" / f"{name}.png")
    return write(folder / "game.py", GAME.format(code))


def contents_of(game, **options):
    return archives.unpack(pack_game(find_game(game), ["engine"], **options).archive)


def originals_in(contents):
    return {name.rpartition("/")[2] for name, data in contents.items() if data.startswith(b"\x89PNG")}


@pytest.mark.slow
def test_a_picture_is_shipped_once_unless_the_game_opens_its_file(tmp_path):
    contents = contents_of(write_game(tmp_path, 'open("assets/rock.png", "rb").read()'))
    assert originals_in(contents) == {"rock.png"}
    assert contents["game/assets/rock.png"] == (tmp_path / "assets" / "rock.png").read_bytes()
    pixels = {f"images/{content_digest(contents[f'game/assets/{name}.png'])}" for name in ("ship", "rock")}
    assert {name for name in contents if name.startswith("images/")} == pixels
    assert not [name for name in contents if "bidi" in name]


@pytest.mark.slow
def test_a_tiny_picture_keeps_its_file(tmp_path):
    game = write_game(tmp_path)
    write_picture(tmp_path / "assets" / "rock.png", (2, 2))
    assert originals_in(contents_of(game)) == {"rock.png"}


@pytest.mark.slow
def test_another_package_may_read_any_picture_and_draw_any_text(tmp_path):
    contents = contents_of(write_game(tmp_path), has_other_packages=True)
    assert originals_in(contents) == {"rock.png", "ship.png"}
    assert "packages/bidi/algorithm.py" in contents


@pytest.mark.slow
def test_loose_art_beside_its_packed_page_keeps_the_bytes_that_show_it_unchanged(tmp_path):
    game = write_game(tmp_path, 'os.listdir("assets")')
    pack(tmp_path / "assets")
    assert originals_in(contents_of(game)) == {"rock.png", "ship.png"}


@pytest.mark.parametrize(
    ("code", "patterns"),
    [
        ('Sprite("ship.png"); load_image("rock.png")', set()),
        ('json.load(open(f"levels/{n}.json"))', {"*.json"}),
        ('(HERE / "assets" / "ship.png").read_bytes()', {"ship.png"}),
        ('Path("assets/ship.png").open("rb")', {"ship.png"}),
        ('os.path.getsize(f"assets/{name}.png")', {"*.png"}),
        ("path.stat().st_size", {"*"}),
        ("open(name)", {"*"}),
        ("list(map(Path.read_bytes, paths))", {"*"}),
    ],
)
def test_the_files_that_code_may_open(tmp_path, code, patterns):
    assert Sources(write(tmp_path / "game.py", code)).opened_names == patterns


@pytest.mark.parametrize(
    ("code", "files", "expected"),
    [
        ('canvas.text("Héllo, 世界")', {"levels.json": b'["caf\\u00e9"]'}, False),
        ('canvas.text("שלום")', {}, True),
        ('canvas.text("\\N{RIGHT-TO-LEFT OVERRIDE}abc")', {}, True),
        ("pass", {"words.json": b'["\\u0633"]'}, True),
        ("pass", {"words.txt": "سلام".encode("utf-16")}, True),
        ("from engine import TextField", {}, True),
        ("self.device.fetch(address)", {}, True),
        ("chr(number)", {}, True),
        ("from bidi.algorithm import get_display", {}, True),
    ],
)
def test_bidi_is_needed_where_text_may_run_right_to_left(tmp_path, code, files, expected):
    sources = Sources(write(tmp_path / "game.py", code))
    assert may_need_bidi(files, sources.strings, sources.names) == expected
