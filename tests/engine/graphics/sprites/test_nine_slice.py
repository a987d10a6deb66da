import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Frame, NineSlice, PocketsimError
from tests.engine.graphics.pictures import assert_only, look, opaque, packed_flag, showing

CELLS = np.arange(27, dtype=np.uint8).reshape(3, 3, 3) * 9 + 10


def panel(rows, columns):
    return CELLS.repeat(rows, 0).repeat(columns, 1)


@pytest.mark.parametrize("scale", [1, 2])
def test_corners_keep_their_size_and_the_rest_stretches(scale):
    art = Frame.whole(opaque(panel(np.array([2, 3, 6]) * scale, np.array([8, 3, 4]) * scale)), "panel", scale)
    sim = showing(lambda: NineSlice(art, (10, 20, 100, 50), (2, 4, 6, 8)))
    assert_only(look(sim), panel([2, 42, 6], [8, 88, 4]), 10, 20)
    assert sim.find_all("panel")[0].rect == (10, 20, 100, 50)
    sim.top.thing.rect = 0, 0, 6, 4
    assert_only(look(sim), panel([1, 0, 3], [4, 0, 2]), 0, 0)


@pytest.mark.parametrize("rotated", [False, True])
def test_packing_changes_nothing(rotated):
    packed = packed_flag(rotated)
    loose, trimmed = (
        look(showing(lambda art=art: NineSlice(art, (5, 5, 66, 28), 6, smooth=False)))
        for art in (opaque(packed.pixels[..., :3]), packed)
    )
    np.testing.assert_array_equal(loose, trimmed)


@given(st.tuples(*[st.floats(20, 90)] * 4))
def test_no_seam_opens(rect):
    white = opaque(np.full((9, 9, 3), 255, np.uint8))
    picture = look(showing(lambda: NineSlice(white, rect, 3, alpha=0.5)))[..., 0]
    rows, columns = np.nonzero(picture)
    assert (picture[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1] == 128).all()


@pytest.mark.parametrize(("border", "message"), [(5, "leaves no middle"), (-1, "from 0 up"), ((1, 2, 3), "top, right")])
def test_a_bad_border_is_explained(border, message):
    with pytest.raises(PocketsimError, match=message):
        NineSlice(opaque(panel(3, 3)), (0, 0, 50, 50), border)
