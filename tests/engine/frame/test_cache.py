"""A frame cache serves a frame of any size, and stays bounded."""

import pytest

from engine.frame.cache import FrameCache, start_frame


def misses(cache, keys, weight=1):
    """Ask for `keys` as one frame, and return those that were not there."""
    start_frame()
    missed = []
    for key in keys:
        if cache[key] is None:
            missed.append(key)
            cache.keep(key, [key], weight)
    return missed


@pytest.mark.parametrize("place", [0, 50, 100])
@pytest.mark.parametrize("changing", [0, 1, 30, 300])
def test_what_every_frame_uses_is_made_once_however_much_else_changes(changing, place):
    cache = FrameCache(spare=10)
    steady = list(range(100))
    misses(cache, steady)
    for frame in range(250):
        new = [(frame, index) for index in range(changing)]
        assert misses(cache, steady[:place] + new + steady[place:]) == new
        assert len(cache) <= 201 + 3 * changing


def test_what_is_no_longer_used_is_forgotten_sooner_when_it_is_heavy():
    light = FrameCache(spare=100)
    heavy = FrameCache(spare=100)
    for frame in range(20):
        misses(light, [frame])
        misses(heavy, [frame], weight=50)
    assert light[0] == [0]
    assert heavy[0] is None


def test_a_frame_that_needs_more_than_the_limit_misses_only_the_excess():
    cache = FrameCache(spare=10, max_load=100)
    misses(cache, range(120))
    for _ in range(10):
        assert len(misses(cache, range(120))) <= 21
        assert len(cache) <= 100


def test_it_is_bounded_when_no_frames_are_drawn():
    cache = FrameCache(spare=10, max_load=100)
    for key in range(1000):
        cache.keep(key, "value")
    assert len(cache) == 100
