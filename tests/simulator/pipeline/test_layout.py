from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from simulator.pipeline.layout import lay_out

SIDES = st.integers(1, 20) | st.integers(1, 128)


@given(st.lists(st.tuples(SIDES, SIDES), max_size=40), st.sampled_from([(2, 1, 0), (8, 4, 8), (16, 4, 16)]))
def test_everything_is_placed_once_inside_a_legal_page_and_apart(sizes, rules):
    gap, grid, square_from = rules
    pages = lay_out(sizes, 128, gap, grid=grid, square_from=square_from)
    assert sorted(index for page in pages for index in page.places) == list(range(len(sizes)))
    for page in pages:
        assert {page.width, page.height} <= {1, 2, 4, 8, 16, 32, 64, 128}
        assert not square_from or page.width == page.height >= square_from
        boxes = [(x, y, x + sizes[i][0], y + sizes[i][1]) for i, (x, y) in page.places.items()]
        for left, top, right, bottom in boxes:
            assert left % grid == top % grid == 0 and min(left, top) >= 0
            assert right <= page.width and bottom <= page.height
        for a, b in combinations(boxes, 2):
            assert max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3]) >= gap


def test_pages_are_no_larger_than_they_need_be():
    def shapes(sizes):
        return [page[:2] for page in lay_out(sizes, 1024, 2)]

    assert shapes([(30, 30)] * 8) == [(128, 64)]
    assert shapes([(1024, 1024), (10, 30)]) == [(1024, 1024), (16, 32)]


def test_a_large_picture_does_not_double_a_page_for_a_small_one():
    assert [page[:2] for page in lay_out([(512, 512), (16, 16), (14, 16)], 1024, 2)] == [(512, 512), (32, 16)]
    assert [page[:2] for page in lay_out([(320, 480)] * 3 + [(16, 16)], 1024, 2)] == [(1024, 512)]
