"""Which of a picture's versions (@3x, @2x, -hd or plain) suits a screen."""

from __future__ import annotations

from typing import NamedTuple

from engine.assets.names import MARKS, split_mark


class ArtScales(NamedTuple):
    """The marks to try, best first, and whether the game has a design size."""

    marks: tuple[str, ...]
    sized: bool

    @classmethod
    def for_screen(cls, scale: float, sized: bool = False) -> ArtScales:
        """The smallest art that needs no enlarging at `scale` pixels to a unit, then the largest of the rest.

        Without a design size, a screen of scale 1 or 2 does as those phones did: the first uses only plain art, and
        the second prefers it to @3x.
        """
        if not sized and scale in (1, 2):
            return cls(("",) if scale == 1 else ("@2x", "-hd", "", "@3x"), sized)
        enough = scale - 1e-6
        return cls(tuple(sorted(MARKS, key=lambda mark: (MARKS[mark] < enough, abs(MARKS[mark] - scale)))), sized)

    def split(self, stem: str) -> tuple[str, str]:
        """A name as a game wrote it, and the mark that it asks for. Without a design size only @2x counts as one."""
        bare, mark = split_mark(stem)
        return (bare, mark) if self.sized or mark == "@2x" else (stem, "")
