"""The textures that the page draws with, each stored once."""

from __future__ import annotations

import hashlib
import io
from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np
import PIL.features
import PIL.Image

from engine.assets.images.image import Image, Pixels, unpremultiply
from engine.frame.passes import KeptTarget, Pass, Texture
from simulator.render.software.rasteriser import rasterise

BUDGET = 4_000_000  # bytes, before base64. Any more is taken from the pictures' budget
EXACT_BUDGET = 1_500_000  # after this, large textures are stored with loss
SMALL = 128 * 128
WEBP_SIDE = 16383


class TextureStore:
    """Gives each texture a key, and encodes it as an image file. A kept target is drawn, and stored as its pixels."""

    def __init__(self) -> None:
        self._keys: WeakKeyDictionary[Texture | KeptTarget, int] = WeakKeyDictionary()
        self._growing: dict[Texture, int] = {}  # glyph atlases, which are stored once they can gain no more
        self._file_numbers: list[int] = []  # for each texture
        self._by_content: dict[bytes, int] = {}
        self._files: list[bytes] = []
        self._spent = 0

    @property
    def excess_bytes(self) -> int:
        """How far the files are over their budget."""
        return max(self._spent - BUDGET, 0)

    def key(self, texture: Texture | KeptTarget) -> int:
        """The number, from 1 up, by which frames refer to a texture."""
        if texture not in self._keys:
            if isinstance(texture, KeptTarget):
                self._file_numbers.append(self._store(unpremultiply(rasterise(texture, alpha=True))))
            elif isinstance(texture, Image):
                self._file_numbers.append(self._store(texture.pixels))
            else:
                self._growing[texture] = len(self._file_numbers)
                self._file_numbers.append(0)
            self._keys[texture] = len(self._file_numbers)
        return self._keys[texture]

    def keep_only(self, in_use: Iterable[Pass]) -> None:
        """Store the glyph atlases that the game no longer uses, given its latest passes."""
        kept = {texture for render_pass in in_use for texture in render_pass.textures}
        for atlas in [atlas for atlas in self._growing if atlas not in kept]:
            self._file_numbers[self._growing.pop(atlas)] = self._store(unpremultiply(atlas.texels))

    def finish(self) -> tuple[list[bytes], list[int]]:
        """The image files, and which of them each texture is, in the order of their keys."""
        self.keep_only([])
        return self._files, self._file_numbers

    def _store(self, pixels: Pixels) -> int:
        pixels = np.ascontiguousarray(pixels)
        content = hashlib.sha1(pixels.data, usedforsecurity=False).digest() + repr(pixels.shape).encode()
        if content not in self._by_content:
            self._by_content[content] = len(self._files)
            self._files.append(self._encoded(PIL.Image.fromarray(pixels)))
            self._spent += len(self._files[-1])
        return self._by_content[content]

    def _encoded(self, picture: PIL.Image.Image) -> bytes:
        if max(picture.size) > WEBP_SIDE or not PIL.features.check("webp"):
            return _saved(picture, "PNG")
        is_small = picture.width * picture.height <= SMALL
        if is_small or self._spent < EXACT_BUDGET:
            exact = _saved(picture, "WEBP", lossless=True, method=0, quality=0)
            if is_small or self._spent + len(exact) <= EXACT_BUDGET:
                return exact
        return _saved(picture, "WEBP", method=1, quality=85 if self._spent < BUDGET * 0.75 else 50)


def _saved(picture: PIL.Image.Image, kind: str, **options: object) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, kind, **options)
    return buffer.getvalue()
