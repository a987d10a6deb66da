"""Every way of deciding a contact is held to the pixels that the rasteriser draws."""

from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.collision import contact, mask_cache, sampling
from engine.collision.bitmask import BitMask
from engine.collision.collider import Collider, SpriteGeometry
from engine.collision.mask_cache import MaskCache
from engine.frame.display_list import DisplayList
from engine.frame.passes import QUAD, ROTATED, SMOOTH
from simulator.render.software.rasteriser import rasterise
from tests.engine.collision.scenes import RING, SIDE, SQUARE, white


def quad(image, x=0, y=0, rotation=0, scale=1, flags=SMOOTH):
    width, height = image.width * scale, image.height * scale
    source = 0, 0, image.width, image.height
    return np.array((x, y, rotation, -width / 2, -height / 2, width, height, source, 255, 0, flags, 0), QUAD)


def random_quads(rng, count, scale):
    """Parts of a 40 × 40 sheet, with all that a sprite can do to them, and often on the edges of pixels."""
    quads = np.zeros(count, QUAD)
    sizes = rng.integers(1, 16, (count, 2))
    turned = rng.random(count) < 0.3
    quads["source"] = np.hstack([rng.integers(0, 41 - sizes), sizes])
    quads["flags"], quads["color"] = turned * ROTATED | rng.integers(0, 2, count) * SMOOTH, 255
    natural = rng.random((count, 1)) < 0.5
    stretch = np.where(natural, 1 / scale, rng.choice([0.3, 0.5, 1, 1.37, 2], (count, 2)))
    box = np.where(turned[:, None], sizes[:, ::-1], sizes) * stretch * rng.choice([1, -1], (count, 2))
    quads["width"], quads["height"] = box.T
    quads["left"], quads["top"] = (box * rng.choice([0, -0.5, -1, -0.3, 0.1], (count, 2))).T
    grid = rng.choice([1, 2, 512, 99991], (2, count))
    quads["x"], quads["y"] = np.round(rng.uniform(70, 90, (2, count)) * grid) / grid
    if rng.random() < 0.7:
        quads["rotation"] = rng.choice([0, 0, 0, 90, 180, -45, *rng.uniform(-720, 720, 4)], count)
    return quads


def collider(record, image):
    x, y, rotation, *box, source, _, _, flags, _ = record.item()
    return Collider(image, SpriteGeometry.of(box, tuple(source.tolist()), flags), x, y, rotation)


def touching(record, image, others, others_image, scale=1):
    return contact.touching(collider(record, image), [collider(one, others_image) for one in others.reshape(-1)], scale)


def is_solid_at(record, image, x, y, scale=1):
    return contact.is_solid_at(collider(record, image), x, y, scale)


def drawn(record, image, scale):
    return rasterise(DisplayList(record.tobytes(), [image], (SIDE, SIDE), scale))[..., 0] >= 128


@pytest.mark.parametrize(
    ("cache_after", "pixels_at_once"),
    [(10**9, 1 << 15), (10**9, 64), (-9, 1 << 15)],
    ids=["sampled", "sampled in tiles", "by masks"],
)
@given(seed=st.integers(0, 1 << 32), scale=st.sampled_from([1, 2]), count=st.sampled_from([5, 30]))
def test_quads_touch_exactly_where_the_rasteriser_draws_both(cache_after, pixels_at_once, seed, scale, count):
    rng = np.random.default_rng(seed)
    sheets = [white(rng.random((40, 40)) < rng.choice([0.05, 0.3, 1])) for _ in range(2)]
    quads = random_quads(rng, count, scale)
    pictures = [drawn(record, sheets[1], scale) for record in quads]
    with (
        mock.patch.object(mask_cache, "CACHE_AFTER", cache_after),
        mock.patch.object(sampling, "PIXELS_AT_ONCE", pixels_at_once),
    ):
        for first in random_quads(rng, 3, scale):
            own = drawn(first, sheets[0], scale)
            expected = [index for index, picture in enumerate(pictures) if (picture & own).any()]
            assert touching(first, sheets[0], quads, sheets[1], scale) == expected
            for index, record in enumerate(quads[:5]):
                pair = collider(first, sheets[0]), collider(record, sheets[1])
                assert contact.touches(*pair, scale) == (index in expected)


@given(seed=st.integers(0, 1 << 32), scale=st.sampled_from([1, 2]))
def test_a_point_is_solid_exactly_where_the_rasteriser_draws(seed, scale):
    rng = np.random.default_rng(seed)
    image = white(rng.random((40, 40)) < 0.5)
    for record in random_quads(rng, 3, scale):
        picture = drawn(record, image, scale)
        about = np.argwhere(picture)[:, None] + [(0, 0), (0, 1), (1, 0), (0, -1), (-1, 0)]
        for row, column in rng.permutation(about.reshape(-1, 2))[:200].tolist():
            x, y = (np.array([column, row]) + rng.choice([0, 0.5, 0.999], 2)) / scale
            assert is_solid_at(record, image, x, y, scale) == picture[row, column]


@given(seed=st.integers(0, 1 << 32), smooth=st.booleans(), scale=st.sampled_from([0.2, 0.7, 1, 1, 1.5, 3]))
def test_an_estimate_is_never_wrong_as_a_sprite_grazes_a_wall(seed, smooth, scale):
    rng = np.random.default_rng(seed)
    blob = white(np.hypot(*np.mgrid[-11.5:12, -8.5:9] * rng.uniform(0.6, 1.3, (2, 1, 1))) < 9)
    wall_image = white(np.add(*np.mgrid[:SIDE, :SIDE] * np.array([0.3, 1])[:, None, None]) > 110)
    wall, rotation, answers = quad(wall_image, 80, 80), rng.uniform(0, 360), []
    solid = drawn(wall, wall_image, 1)
    for x in np.linspace(88 - 16 * scale, 88, 25):
        ship = quad(blob, x, 80.3, rotation, scale, SMOOTH * smooth)
        cache, wall_cache = MaskCache.of(blob, 1), MaskCache.of(wall_image, 1)
        wall_side = collider(wall, wall_image), wall_cache, wall_cache.find(collider(wall, wall_image))
        answers.append(contact.estimated((collider(ship, blob), cache, None), wall_side))
        assert answers[-1] in (None, (drawn(ship, blob, 1) & solid).any())
    assert answers.count(None) < 8


@given(seed=st.integers(0, 1 << 32), scale=st.sampled_from([1, 2]), density=st.sampled_from([0.03, 0.97, 1]))
def test_the_masks_of_a_turning_sprite_enclose_what_is_drawn(seed, scale, density):
    rng = np.random.default_rng(seed)
    image = white(rng.random((40, 40)) < density)
    cache = MaskCache.of(image, scale)
    with mock.patch.object(mask_cache, "CACHE_AFTER", -1), mock.patch.object(cache, "posed", return_value=None):
        for record in random_quads(rng, 6, scale):
            record["rotation"] = rng.uniform(-720, 720)
            placed = cache.find(collider(record, image))
            if placed is None:
                continue
            picture = drawn(record, image, scale)
            outer, inner, left, top = placed
            within = picture[top : top + outer.height, left : left + outer.width]
            assert within.sum() == picture.sum()
            assert (inner.unpacked <= within).all() and (within <= outer.unpacked).all()


def test_a_turning_sprite_is_estimated_only_for_a_graze(monkeypatch):
    image = white(np.ones((20, 20), bool))
    wall = white(np.ones((300, 300), bool))
    for step in range(mask_cache.CACHE_AFTER + 1):
        assert touching(quad(image, step, rotation=30), image, quad(wall), wall) == [0]
    monkeypatch.delattr(contact, "estimated")
    monkeypatch.delattr(contact, "Sampler")
    places = {-170.2: [], -155.7: [0], 3.3: [0], 158.1: [0], 168.9: []}
    for x, hits in places.items():
        assert touching(quad(image, x, x / 2, rotation=30.1), image, quad(wall), wall) == hits


@given(seed=st.integers(0, 1 << 32))
def test_a_small_mask_meets_a_large_one_wherever_their_pixels_do(seed):
    rng = np.random.default_rng(seed)
    large = rng.random((rng.integers(100, 300), rng.integers(129, 300))) < 0.002
    small = rng.random(rng.choice([1, 7, 64, 127, 128], 2)) < 0.1
    padded = np.pad(large, 140)
    ours = BitMask(large)
    theirs = BitMask(small)
    for dy, dx in rng.integers(-140, large.shape, (40, 2)).tolist():
        under = padded[140 + dy :, 140 + dx :][: small.shape[0], : small.shape[1]]
        assert ours.overlaps_at(theirs, dx, dy) == theirs.overlaps_at(ours, -dx, -dy) == (under & small).any()


def meet(a, image_a, b, image_b):
    answer = bool(touching(a, image_a, b, image_b))
    assert answer == bool(touching(b, image_b, a, image_a))
    assert answer == contact.touches(collider(a, image_a), collider(b, image_b), 1)
    return answer


@pytest.mark.parametrize("far", [0, -5000, 1_000_000])
@pytest.mark.parametrize("rotation", [0, 30])
def test_off_the_screen_is_no_different(far, rotation):
    ring = quad(RING, far, -far, rotation)
    assert [meet(ring, RING, quad(SQUARE, far + gap, -far), SQUARE) for gap in (0, 20, 29, 36)] == [
        False,
        False,
        True,
        False,
    ]


def test_the_work_follows_the_overlap_and_not_the_size(monkeypatch):
    monkeypatch.setattr(contact, "MAX_ESTIMATES", 0)
    sampled = []
    position = sampling.position
    monkeypatch.setattr(sampling, "position", lambda p, x, y: sampled.append(len(x)) or position(p, x, y))
    vast = quad(RING, rotation=10, scale=1000)
    assert touching(quad(SQUARE, 29_000), SQUARE, vast, RING) == [0]
    assert sum(sampled) == 2 * 16
    assert touching(quad(RING, scale=700), RING, vast, RING) == []
    assert touching(quad(RING, 9000, scale=1000), RING, vast, RING) == [0]
    assert sum(sampled) < 5_000_000  # of the 2,000,000,000 pixels that they share


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("fields", [{"scale": 0}, {"x": np.nan}, {"y": np.inf}, {"rotation": np.inf}])
def test_a_quad_that_is_not_drawn_touches_nothing(fields):
    for _ in range(mask_cache.CACHE_AFTER + 2):
        assert not meet(quad(SQUARE, **fields), SQUARE, quad(SQUARE), SQUARE)
        assert not meet(quad(SQUARE, **fields), SQUARE, quad(SQUARE, **fields), SQUARE)
        assert not is_solid_at(quad(SQUARE, **fields), SQUARE, 0, 0)


@pytest.mark.parametrize("pose", [{"rotation": 30}, {"scale": 2}])
def test_scenery_that_keeps_its_pose_is_no_longer_estimated_or_sampled(monkeypatch, pose):
    image = white(np.ones((8, 8), bool))
    scenery = quad(image, **pose)
    for _ in range(mask_cache.CACHE_AFTER + 1):
        assert touching(quad(SQUARE), SQUARE, scenery, image) == [0]
    monkeypatch.delattr(contact, "estimate")
    monkeypatch.delattr(contact, "Sampler")
    assert [touching(quad(SQUARE, x), SQUARE, scenery, image) for x in (3, 30)] == [[0], []]


def test_the_masks_kept_are_bounded(monkeypatch):
    monkeypatch.setattr(mask_cache, "MAX_KEPT", 10)
    image = white(np.ones((4, 4), bool))
    for step in range(200):
        assert is_solid_at(quad(image, rotation=step // 5), image, 0, 0)
    kept = MaskCache.of(image, 1)
    assert 0 < len(kept._posed) <= 10 and len(kept._queries) <= 11
