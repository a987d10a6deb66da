import json
import plistlib

import numpy as np
import pytest

from engine.assets.atlases.atlas import load_atlas
from engine.assets.images.image import Frame, Image
from engine.errors import AssetError
from tests.engine.assets.samples import ATLASES, atlas, flat, hero, noise, put, pvr2

SAVED_AS = {
    "as exported": lambda data: data,
    "BOM and CRLF": lambda data: b"\xef\xbb\xbf\r\n" + data.replace(b"\n", b"\r\n"),
    "UTF-16": lambda data: data.decode().encode("utf-16"),
    "lower case": lambda data: data.lower().replace(b"doctype plist public", b"DOCTYPE plist PUBLIC"),
}


@pytest.mark.parametrize(
    ("kind", "saved"), [(k, s) for k in ATLASES for s in SAVED_AS if k != "binary.plist" or s == "as exported"]
)
def test_trimmed_and_turned_frames_come_back_whole(tmp_path, kind, saved):
    picture, sheet = hero()
    put(tmp_path / "sheet.png", sheet)
    frames = load_atlas(put(tmp_path / "sheet.txt", SAVED_AS[saved](ATLASES[kind])))
    assert set(frames) == {"up.png", "turned.png"}
    assert frames["up.png"].image is frames["turned.png"].image
    for frame in frames.values():
        assert np.array_equal(frame.pixels, picture)


def test_aliases_and_a_premultiplied_sheet(tmp_path):
    put(tmp_path / "sheet.png", flat(16, 8, (64, 0, 0, 128)))
    tree = plistlib.loads(ATLASES["3.plist"])
    tree["frames"]["turned.png"]["aliases"] = ["other.png", "up.png"]
    tree["metadata"]["premultiplyAlpha"] = True
    frames = load_atlas(put(tmp_path / "sheet.plist", plistlib.dumps(tree)))
    assert (frames["other.png"].x, frames["up.png"].x) == (9, 2)
    assert frames["up.png"].pixels[2, 1].tolist() == [128, 0, 0, 128]


@pytest.mark.parametrize(
    ("named", "file"),
    [
        ("art/page.png", "art/page.png"),
        ("C:\\Users\\art\\page.png", "page.png"),
        ("../../elsewhere/page.png", "page.png"),
        ("page.png", "page.pvr"),
        ("page", "page.png"),
        ("", "sheet.png"),
    ],
)
def test_finding_the_picture(tmp_path, named, file):
    put(tmp_path / file, pvr2(1, 1, 0x16, b"\7"))
    assert load_atlas(atlas(tmp_path / "sheet.json", named, a=(0, 0, 1, 1)))["a.png"].image.path == tmp_path / file


def test_a_retina_atlas_takes_the_retina_picture(tmp_path):
    put(tmp_path / "page.png", flat(2, 2))
    put(tmp_path / "page@2x.png", flat(4, 4))
    assert load_atlas(atlas(tmp_path / "a@2x.json", "page.png", a=(0, 0, 4, 4)))["a.png"].image.name == "page@2x.png"


def test_a_picture_that_is_absent_or_in_the_wrong_case(tmp_path):
    path = atlas(tmp_path / "sheet.json", "page.png", a=(0, 0, 1, 1))
    with pytest.raises(AssetError, match=r"sheet\.json needs the picture page\.png, which is not in"):
        load_atlas(path)
    put(tmp_path / "Page.png", flat(1, 1))
    with pytest.raises(AssetError, match=r"the file is Page\.png; names are case-sensitive"):
        load_atlas(path)


def frame_with(**fields):
    return json.dumps({"frames": {"a": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}} | fields}})


LAUGHS = '<!DOCTYPE x [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;"><!ENTITY c SYSTEM "sheet.png">]>'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (frame_with(frame={"x": 14, "y": 0, "w": 3, "h": 1}), "reaches outside sheet.png"),
        (frame_with(frame={"x": 0, "y": 0, "w": 9, "h": 1}, rotated=True), "reaches outside sheet.png"),
        (frame_with(frame={"x": -1, "y": 0, "w": 1, "h": 1}), "negative"),
        (frame_with(frame={"x": 0, "y": 0, "w": 1}), "the h of frame 'a' is missing"),
        (frame_with(frame={"x": "left", "y": 0, "w": 1, "h": 1}), "'left', not a number"),
        (frame_with(frame="{1,2,3}"), "should look like"),
        (frame_with(sourceSize={"w": 10**9, "h": 10**9}), "limit"),
        (frame_with(sourceSize={"w": float("nan"), "h": 1}), "impossible"),
        (LAUGHS + '<TextureAtlas imagePath="&b;"/>', "entities"),
        (LAUGHS + "<plist><string>&c;</string></plist>", "entities"),
        (ATLASES["sparrow.xml"].decode()[:-9], "not well formed"),
        ("[" * 100_000, "damaged"),
        ('{"volume": 3}', "is not an atlas"),
        ("", "empty"),
    ],
    ids=lambda value: value[-24:],
)
def test_bad_atlases(tmp_path, text, cause):
    put(tmp_path / "sheet.png", flat(16, 8))
    with pytest.raises(AssetError, match=f"sheet.json .*{cause}"):
        load_atlas(put(tmp_path / "sheet.json", text))


@pytest.mark.parametrize(("left", "top"), [(-1, -2), (2.5, 1), (9, 9), (-9, 0)])
def test_what_lies_outside_the_untrimmed_size_is_cut_off(left, top):
    image, large = Image(noise(3, 3)), np.zeros((30, 30, 4), np.uint8)
    large[10 + top : 13 + top, 10 + int(left) : 13 + int(left)] = image.pixels
    assert np.array_equal(Frame("a", image, 0, 0, 3, 3, 4, 3, left, top).pixels, large[10:13, 10:14])
