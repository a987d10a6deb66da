"""`Template`: a packed item that is copied in other colours and sizes.

Something that fades or grows is new in every frame, and describing and packing it again costs several times a copy.
"""

from __future__ import annotations

from engine.frame.color import RGBA
from engine.frame.display_list import MAX_COORDINATE
from engine.frame.looks import LocalBox, LookTable
from engine.frame.quads import QuadRun, pack_after_color, pack_before_color, pack_color, split_at_color, unpack_body


class Template:
    """The quads of one item, all in one colour. It stays right for as long as they do."""

    def __init__(self, run: QuadRun, box: LocalBox, looks: LookTable) -> None:
        """`box` is that of the first quad, before it was rounded to 32 bits."""
        _, first, *others = run
        self._source, self._texture_and_flags, look = unpack_body(first)
        self.look = look
        """The index of its look."""
        self._looks = looks
        self._look_box = looks[look].box
        self._box = box
        self._largest = MAX_COORDINATE / max(*map(abs, box), 1)  # of a stretch
        self._first = split_at_color(first)
        self._others = [split_at_color(body) for body in others]
        # The latest size, which many sprites in a row often share.
        self._across = 1.0
        self._down = 1.0
        self._stretched = self._first

    def recolored(self, color: RGBA, look: int) -> QuadRun:
        """The same quads in another colour, as an item with this look."""
        paint = pack_color(*color)
        first = self._first[0] + paint + pack_after_color(self._texture_and_flags, look)
        return [b"", first, *map(paint.join, self._others)]

    def stretched(self, color: RGBA, across: float, down: float) -> bytes | None:
        """The body of its one quad in another colour and size, or None if that is too large to draw. A hot path."""
        if across != self._across or down != self._down:
            if not abs(across) + abs(down) <= self._largest:
                return None
            x, y, width, height = self._look_box
            look = self._looks.resized(self.look, x * across, y * down, width * across, height * down)
            x, y, width, height = self._box
            before = pack_before_color(x * across, y * down, width * across, height * down, self._source)
            self._stretched = before, pack_after_color(self._texture_and_flags, look)
            self._across = across
            self._down = down
        return pack_color(*color).join(self._stretched)
