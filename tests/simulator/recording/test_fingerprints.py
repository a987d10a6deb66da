"""A recording fails for a picture that looks different, and names it. How the picture is stored plays no part."""

import shutil

import numpy as np
import PIL.Image
import pytest

from simulator import DivergenceError, RecordingError, Simulator
from simulator.pipeline import pack
from simulator.recording.reader import read_recording
from simulator.replay.update import update_recording
from tests.simulator.recording.takes import lines_of, record, rewrite, write_game
from tests.spies import write

MAP = """
    <map orientation="orthogonal" width="22" height="1" tilewidth="16" tileheight="16">
      <tileset firstgid="1" name="t" tilewidth="16" tileheight="16"><image source="art.png"/></tileset>
      <layer name="Ground"><data encoding="csv">{}</data></layer>
    </map>"""
FONT = """info face="p" size=16
common lineHeight=16 base=14 scaleW=32 scaleH=32 pages=1
page id=0 file="art.png"
char id=65 x=0 y=0 width=12 height=16 xoffset=0 yoffset=0 xadvance=14 page=0
char id=66 x=16 y=16 width=12 height=16 xoffset=0 yoffset=0 xadvance=14 page=0
"""
USES = {
    "sprite": "Sprite('art', 50, 50)",
    "sheet": "Sprite(load_sheet('art', (16, 16))[0], 50, 50)",
    "batch": "SpriteBatch('art', 100, x=50, y=50)",
    "particles": "Particles('art', 50, 50)",
    "nine-slice": "NineSlice('art', (20, 20, 90, 90), 4)",
    "mesh": "Mesh('art', [(0, 0), (90, 0), (0, 90)], [(0, 1, 2)], uvs=[(0, 0), (1, 0), (0, 1)])",
    "tile map": "TileMap(['##'], {'#': 'art'})",
    "Tiled map": "load_map('level')",
    "bitmap font": "Text('A', 20, 20, font='letters')",
}


def blocks(seed=0, side=32):
    colors = np.random.default_rng(seed).integers(0, 256, (side // 4, side // 4, 4), np.uint8)
    colors[..., 3] = 255
    return colors.repeat(4, axis=0).repeat(4, axis=1)


def save(folder, pixels, name="art.png", **options):
    (folder / "assets").mkdir(exist_ok=True)
    image = PIL.Image.fromarray(pixels)
    (image.convert("RGB") if name.endswith(".jpg") else image).save(folder / "assets" / name, **options)


def showing(thing):
    return f"""
        class Text:
            def __init__(self, *arguments, **options):
                self.draw = lambda canvas: canvas.text(*arguments, **options)

        class Play(Layer):
            def on_add(self):
                self.thing = {thing}

            def on_render(self, canvas):
                canvas.draw(self.thing)
    """


def record_use(folder, use="sprite", pixels=None):
    save(folder, blocks() if pixels is None else pixels)
    write(folder / "assets" / "level.tmx", MAP.format(",".join("1" * 22)))
    if use == "bitmap font":
        write(folder / "assets" / "letters.fnt", FONT)
    return record(folder, showing(USES.get(use, use)), lambda sim: sim.step(70))


def failure(path):
    with pytest.raises(DivergenceError) as caught:
        Simulator.replay(path)
    return str(caught.value.differences[0])


@pytest.mark.parametrize("use", USES)
def test_every_use_of_a_picture_passes_when_it_is_packed_and_fails_when_it_is_swapped(tmp_path, use):
    path = record_use(tmp_path, use)
    save(tmp_path, blocks(seed=2), "loose.png")  # a font's page is not packed, and there must be something to pack
    pack(tmp_path, format="4444")
    Simulator.replay(path)
    shutil.rmtree(tmp_path / "assets" / "packed", ignore_errors=True)
    save(tmp_path, blocks(seed=1))
    message = failure(path)
    assert "looks different" in message and "art" in message


def with_dot(pixels):
    pixels[9, 9, :3] = 255 - pixels[9, 9, :3] // 128 * 255
    return pixels


@pytest.mark.parametrize(
    "change",
    [
        lambda pixels: pixels * 0,
        lambda pixels: pixels[:, ::-1],
        lambda pixels: np.roll(pixels, 1, axis=0),
        lambda pixels: pixels[..., [1, 0, 2, 3]],
        lambda pixels: (pixels * (0.9, 0.9, 0.9, 1)).astype(np.uint8),
        lambda pixels: (pixels * (1, 1, 1, 0.9)).astype(np.uint8),
        with_dot,
    ],
    ids=["blank", "mirrored", "shifted", "recoloured", "darker", "fainter", "one pixel"],
)
def test_a_visible_change_fails(tmp_path, change):
    path = record_use(tmp_path)
    save(tmp_path, np.ascontiguousarray(change(blocks())))
    assert failure(path) == 'the picture "art" looks different'


def test_fine_stripes_are_told_from_their_mean(tmp_path):
    stripes = np.full((64, 64, 4), 255, np.uint8)
    stripes[::2, :, :3] = 0
    path = record_use(tmp_path, pixels=stripes)
    save(tmp_path, np.ascontiguousarray(stripes.swapaxes(0, 1)))
    assert "looks different" in failure(path)


@pytest.mark.parametrize("format", ["8888", "4444", "5551"])
def test_soft_trimmed_art_passes_in_any_packing(tmp_path, format):
    pixels = blocks()
    distance = np.hypot(*np.mgrid[-16:16, -16:16])
    pixels[..., 3] = np.clip((12 - distance) * 90, 0, 255)
    path = record_use(tmp_path, pixels=pixels)
    pack(tmp_path, format=format)
    again = Simulator.replay(path)
    shutil.rmtree(tmp_path / "assets" / "packed")
    assert Simulator.replay(again.save_recording(tmp_path / "again.jsonl")).frame == 70


def test_another_decoder_another_format_and_another_name_pass(tmp_path):
    path = record_use(tmp_path)
    noise = np.random.default_rng(0).integers(-3, 4, (32, 32, 4)) * (1, 1, 1, 0)
    save(tmp_path, (blocks() + noise).clip(0, 255).astype(np.uint8))
    Simulator.replay(path)
    save(tmp_path, blocks(), "other.jpg", quality=90, subsampling=0)
    write_game(tmp_path, showing("Sprite('other', 50, 50)"))
    Simulator.replay(path)
    assert not update_recording(path).is_written


def test_pictures_that_are_nearly_alike_keep_apart(tmp_path):
    save(tmp_path, blocks() ^ np.uint8([1, 1, 1, 0]), "twin.png")
    path = record_use(tmp_path, "[Sprite('art', 50, 50), Sprite('twin', 90, 50)]")
    pack(tmp_path, format="4444")
    assert Simulator.replay(path).frame == 70


def test_what_is_not_in_view_may_change(tmp_path):
    path = record_use(tmp_path, "[load_map('level'), Sprite('art', -50, 50)]")
    pixels = blocks(seed=1)
    pixels[:16, :16] = blocks()[:16, :16]
    save(tmp_path, pixels)
    cells = ["1"] * 20 + ["2", "0"]
    write(tmp_path / "assets" / "level.tmx", MAP.format(",".join(cells)).replace("Ground", "Floor"))
    Simulator.replay(path)
    write(tmp_path / "assets" / "level.tmx", MAP.format(",".join(["1", *cells[2:], "0"])))
    assert "tile map" in failure(path)


def test_only_the_glyphs_that_are_shown_count(tmp_path):
    path = record_use(tmp_path, "bitmap font")
    write(tmp_path / "assets" / "letters.fnt", FONT.replace("x=16", "x=4"))
    Simulator.replay(path)
    write(tmp_path / "assets" / "letters.fnt", FONT.replace("x=0", "x=4"))
    assert failure(path) == 'the picture "letters: U+0041 in art.png" looks different'


def test_a_picture_made_in_code_is_exact_and_named(tmp_path):
    source = showing("TileMap(['#'], {'#': Image([[1, 2], [3, 4]], name='dots')})")
    path = record(tmp_path, source)
    write_game(tmp_path, source.replace("[3, 4]", "[3, 5]"))
    assert failure(path) == 'the picture "dots" looks different'


def test_a_new_picture_in_each_frame_does_not_swell_the_file(tmp_path):
    source = "class Play(Layer):\n    def on_render(self, c): c.draw(Sprite(Image([[self.device.frame]]), 9, 9))"
    assert len(list(read_recording(record(tmp_path, source)).fingerprints())) == 32


def test_a_stream_that_is_cut_short_has_the_fingerprints_of_its_frames(tmp_path):
    path = record_use(tmp_path)
    header, first, last = lines_of(path)
    assert len(first["fingerprints"]) == 1 and "fingerprints" not in last
    pack(tmp_path, format="4444")
    assert Simulator.replay(rewrite(path, [header, first])).frame == 60


def test_without_its_fingerprint_a_picture_must_be_exact(tmp_path):
    path = record_use(tmp_path)
    header, first, last = lines_of(path)
    (fingerprint,) = first.pop("fingerprints")
    Simulator.replay(rewrite(path, [header, first, last]))
    pack(tmp_path, format="4444")
    with pytest.raises(DivergenceError):
        Simulator.replay(path)
    rewrite(path, [header, first | {"fingerprints": [[*fingerprint[:3], fingerprint[3][4:]]]}, last])
    with pytest.raises(RecordingError, match='line 2: The "fingerprints" are damaged'):
        Simulator.replay(path)
