"""Boards set out for a test."""

from games.gems.board import CELLS

# Amber, topaz, emerald and amethyst, laid so that no swap matches. Rubies and sapphires are left for tests to place.
FILLER = ("amber", "topaz", "emerald", "amethyst")


def names(**placed):
    """`names(ruby=[(0, 0), (1, 0)])`: the filler, with these gems in these cells."""
    chosen = {cell: name for name, cells in placed.items() for cell in cells}
    return " ".join(chosen.get((x, y), FILLER[(x + 2 * y) % 4 if y % 4 < 2 else (x + 2 * y + 1) % 4]) for x, y in CELLS)
