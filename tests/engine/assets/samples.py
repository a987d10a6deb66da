"""Small asset files, built byte by byte from the formats' descriptions and with none of the product's code."""

import hashlib
import io
import json
import plistlib
import struct
import zlib

import numpy as np
import PIL.Image

RED, GREEN, BLUE, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)


def noise(width, height, seed=0, opaque=False):
    pixels = np.random.default_rng(seed).integers(1, 256, (height, width, 4), np.uint8)
    if opaque:
        pixels[..., 3] = 255
    return pixels


def flat(width, height, colour=RED):
    return np.full((height, width, 4), colour, np.uint8)


def encoded(pixels, kind="PNG", mode=None, **options):
    picture, file = PIL.Image.fromarray(pixels), io.BytesIO()
    (picture.convert(mode) if mode else picture).save(file, kind, **options)
    return file.getvalue()


def put(path, content):
    """Write bytes, text or pixels, making the folders on the way."""
    if isinstance(content, np.ndarray):
        content = encoded(content)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def sha256(pixels):
    return hashlib.sha256(np.ascontiguousarray(pixels).tobytes()).hexdigest()


def manifest(shared_data, having):
    """The path and the expected facts of each sample that has the fact `having`."""
    folder = shared_data / "assets"
    files = json.loads((folder / "manifest.json").read_text())["files"]
    found = [(folder / name, entry["expected"]) for name, entry in files.items() if having in entry["expected"]]
    assert found
    return found


def chunk(name, body=b""):
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


def png_file(width, height, depth, kind, stream, *, interlaced=False, before=b"", after=b""):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, kind, 0, 0, interlaced))
    halves = chunk(b"IDAT", stream[:5]) + chunk(b"IDAT", stream[5:])
    return b"\x89PNG\r\n\x1a\n" + before + header + after + halves + chunk(b"IEND")


def png(samples, depth, kind, *, interlaced=False, crushed=False, after=b""):
    """`samples` is height × width × channels, in the file's own depth."""
    passes = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]
    rows = b""
    for x, y, across, down in passes if interlaced else [(0, 0, 1, 1)]:
        for row in samples[y::down, x::across]:
            if row.size:
                bits = row.reshape(-1, 1).astype(int) >> np.arange(depth)[::-1] & 1
                rows += b"\0" + np.packbits(bits).tobytes()
    stream = zlib.compress(rows)[2:-4] if crushed else zlib.compress(rows)
    before = chunk(b"CgBI", b"\x50\0\x20\x06") if crushed else b""
    return png_file(*samples.shape[1::-1], depth, kind, stream, interlaced=interlaced, before=before, after=after)


def pvr2(width, height, flags, data, *, mipmaps=0, alpha_mask=0, surfaces=1, version=2):
    fields = struct.pack("<10I", height, width, mipmaps, flags, len(data), 0, 0, 0, 0, alpha_mask)
    if version == 1:
        return struct.pack("<I", 44) + fields + data
    return struct.pack("<I", 52) + fields + b"PVR!" + struct.pack("<I", surfaces) + data


def pvr3(width, height, code, data, *, flags=0, kind=0, faces=1, levels=1, metadata=b""):
    """`code` is a number, or letters and bit counts such as "rgb565"."""
    if isinstance(code, int):
        code = struct.pack("<Q", code)
    else:
        half = len(code) // 2
        code = code[:half].encode().ljust(4, b"\0") + bytes(map(int, code[half:])).ljust(4, b"\0")
    fields = (flags, code, 0, kind, height, width, 1, 1, faces, levels, len(metadata))
    return b"PVR\x03" + struct.pack("<I8s9I", *fields) + metadata + data


def ccz(data, length=None, magic=b"CCZ!"):
    return magic + struct.pack(">HHII", 0, 2, 0, length or len(data)) + zlib.compress(data)


def hero():
    """A 10×8 picture with a 4×3 drawing at (1, 2), and a sheet that holds the drawing upright and turned."""
    drawing = noise(4, 3, seed=7)
    picture, sheet = flat(10, 8, CLEAR), flat(16, 8, GREEN)
    picture[2:5, 1:5] = sheet[1:4, 2:6] = drawing
    sheet[2:6, 9:12] = np.rot90(drawing, -1)
    return picture, sheet


def _plist(number, frames, binary=False):
    tree = {"frames": frames, "metadata": {"format": number, "textureFileName": "sheet.png"}}
    return plistlib.dumps(tree, fmt=plistlib.FMT_BINARY if binary else plistlib.FMT_XML)


def _atlases():
    """Descriptions of hero()'s sheet, with frames "up" and "turned". The older plists cannot turn a frame."""
    zero = {"x": 2, "y": 1, "width": 4, "height": 3, "offsetX": -2.0, "offsetY": 0.5}
    zero |= {"originalWidth": -10, "originalHeight": 8}
    one = {"frame": "{{2, 1}, {4, 3}}", "offset": "{-2, +0.5}", "sourceSize": "{10, 8}"}
    two = {"up.png": one | {"rotated": False}, "turned.png": one | {"frame": "{{9,2},{4,3}}", "rotated": True}}
    three = {"spriteSize": "{4,3}", "spriteOffset": "{-2,0.5}", "spriteSourceSize": "{10,8}", "aliases": []}
    threes = {
        "up.png": three | {"textureRect": "{{2,1},{4,3}}", "textureRotated": False},
        "turned.png": three | {"textureRect": "{{9,2},{3,4}}", "textureRotated": True},
    }
    trim = {"spriteSourceSize": {"x": 1, "y": 2, "w": 4, "h": 3}, "sourceSize": {"w": 10, "h": 8}}
    packer = {
        "up.png": trim | {"frame": {"x": 2, "y": 1, "w": 4, "h": 3}, "rotated": False},
        "turned.png": trim | {"frame": {"x": 9, "y": 2, "w": 4, "h": 3}, "rotated": True},
    }
    listed = [frame | {"filename": name} for name, frame in packer.items()]
    around = 'frameX="-1" frameY="-2" frameWidth="10" frameHeight="8"'
    return {
        "0.plist": plistlib.dumps({"frames": {"up.png": zero, "turned.png": zero}}),
        "1.plist": _plist(1, {"up.png": one, "turned.png": one}),
        "2.plist": _plist(2, two),
        "3.plist": _plist(3, threes),
        "binary.plist": _plist(3, threes, binary=True),
        "misstated.plist": _plist(3, two).replace(b"sheet.png", b""),
        "hash.json": json.dumps({"frames": packer, "meta": {"image": "sheet.png"}}).encode(),
        "array.json": json.dumps({"frames": listed, "meta": {"image": "sheet.png"}}).encode(),
        "sparrow.xml": f"""<?xml version="1.0" encoding="UTF-8"?>
<TextureAtlas imagePath="sheet.png">
  <SubTexture name="up.png" x="2" y="1" width="4" height="3" {around}/>
  <SubTexture name="turned.png" x="9" y="2" width="3" height="4" rotated="true" {around}/>
</TextureAtlas>""".encode(),
    }


ATLASES = _atlases()


def atlas(path, picture, **areas):
    """Write a JSON atlas whose frames are given as x, y, width and height."""
    frames = {f"{name}.png": {"frame": dict(zip("xywh", area, strict=True))} for name, area in areas.items()}
    return put(path, json.dumps({"frames": frames, "meta": {"image": picture}}))


FONT = '''info face="Small Caps" size=-12 bold=0 charset="" padding=0,0,0,0
common lineHeight=14 base=11 scaleW=16 scaleH=16 pages=1
page id=0 file="small page.png"
chars count=2
char id=32 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=4 page=0 letter=" "
char id=34 letter=""" x=8 y=0 width=3 height=4 xoffset=1 yoffset=0 xadvance=5 page=0
char\tid=65\tx=1\ty=2\twidth=6\theight=9\txoffset=-1\tyoffset=2\txadvance=7\tpage=0
kerning first=65 second=34 amount=-2
'''
XML_FONT = """<?xml version="1.0"?>
<font><info face="Small Caps" size="12"/><common lineHeight="14" base="11"/>
<pages><page id="0" file="small page.png"/></pages><chars count="3">
<char id="32" x="0" y="0" width="0" height="0" xoffset="0" yoffset="0" xadvance="4" page="0"/>
<char id="34" x="8" y="0" width="3" height="4" xoffset="1" yoffset="0" xadvance="5" page="0"/>
<char id="65" x="1" y="2" width="6" height="9" xoffset="-1" yoffset="2" xadvance="7" page="0"/>
</chars><kernings><kerning first="65" second="34" amount="-2"/></kernings></font>
"""
_CHARS = [(32, 0, 0, 0, 0, 0, 0, 4), (34, 8, 0, 3, 4, 1, 0, 5), (65, 1, 2, 6, 9, -1, 2, 7)]
_BLOCKS = [
    struct.pack("<h12x", -12) + b"Small Caps\0",
    struct.pack("<5H5x", 14, 11, 16, 16, 1),
    b"small page.png\0",
    b"".join(struct.pack("<I4H3hBB", *char, 0, 15) for char in _CHARS),
    struct.pack("<IIh", 65, 34, -2),
]
BINARY_FONT = b"BMF\3" + b"".join(struct.pack("<BI", kind, len(body)) + body for kind, body in enumerate(_BLOCKS, 1))
