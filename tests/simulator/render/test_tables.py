import pytest

from engine.graphics.display_list import ADDITIVE, SOLID, State
from simulator.render.tables import count_draw_calls, runs
from tests.simulator.render.scenes import quad, scene

A, B, PLAIN = quad(texture=1), quad(texture=2), quad(flags=SOLID)


@pytest.mark.parametrize(
    ("quads", "expected"),
    [
        ([], []),
        ([PLAIN, PLAIN], [(0, 2, 0)]),
        ([A, A, B, A], [(0, 2, 1), (2, 3, 2), (3, 4, 1)]),
        ([PLAIN, A, PLAIN, quad(texture=1, flags=ADDITIVE), PLAIN, B], [(0, 5, 1), (5, 6, 2)]),
    ],
)
def test_only_a_change_of_texture_ends_a_run(quads, expected):
    display_list = scene(quads, states=[State(0), State(1, (2, 0, 0, 2, 0, 0), (0, 0, 5, 5))])
    assert runs(display_list) == expected
    assert count_draw_calls(display_list) == len(expected)
