import numpy as np
import pytest
import texture2ddecoder
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.pvrtc import psnr
from engine.assets.images import pvrtc
from engine.assets.images.loading import load_image
from simulator.pipeline import pvrtc_encoder, write_pvr
from tests.engine.assets.samples import flat, noise


def round_trip(pixels, bits):
    return pvrtc.decode(pvrtc_encoder.encode(pixels, bits), *pixels.shape[1::-1], bits)


def ball():
    """A shaded disc with a hard edge."""
    y, x = np.indices((64, 64))
    pixels = np.dstack([4 * x, 4 * y, 128 + 100 * np.sin(x / 5), np.full_like(x, 255)]).astype(np.uint8)
    pixels[np.hypot(x - 32, y - 30) > 24] = 0
    return pixels


@pytest.mark.parametrize(("bits", "least"), [(4, 36), (2, 25)])
def test_an_independent_decoder_reads_the_file(tmp_path, bits, least):
    write_pvr(tmp_path / "ball.pvr", ball(), f"pvrtc{bits}")
    data = (tmp_path / "ball.pvr").read_bytes()[52:]
    assert len(data) == 64 * 64 * bits // 8
    theirs = np.frombuffer(texture2ddecoder.decode_pvrtc(data, 64, 64, bits == 2), np.uint8)
    theirs = theirs.reshape(64, 64, 4)[..., [2, 1, 0, 3]]
    assert np.array_equal(load_image(tmp_path / "ball.pvr").pixels, theirs)
    assert psnr(ball(), theirs) > least


def test_a_hard_edge_is_punched_through_exactly():
    assert np.array_equal(round_trip(ball(), 4)[..., 3], ball()[..., 3])


@pytest.mark.parametrize("bits", [2, 4])
def test_refining_beats_the_first_guess(bits, monkeypatch):
    refined = psnr(ball(), round_trip(ball(), bits))
    monkeypatch.setattr(pvrtc_encoder, "ROUNDS", 0)
    assert refined > psnr(ball(), round_trip(ball(), bits)) + 2


@pytest.mark.filterwarnings("error")
@settings(max_examples=15)
@given(st.sampled_from([2, 4]), st.integers(0, 5), st.integers(0, 5), st.tuples(*[st.integers(0, 255)] * 3))
def test_any_size_keeps_flat_colour_opacity_and_emptiness(bits, across, down, colour):
    size = (1 << across, 1 << down)
    assert np.abs(round_trip(flat(*size, (*colour, 255)), bits) - np.array((*colour, 255))).max() <= 8
    assert round_trip(noise(*size, opaque=True), bits)[..., 3].min() == 255
    assert round_trip(flat(*size, (*colour, 0)), bits)[..., 3].max() == 0


@pytest.mark.parametrize("bits", [2, 4])
def test_it_beats_the_real_files_made_from_the_same_picture(shared_data, bits):
    folder = shared_data / "assets" / "pvr"
    original, theirs = (
        load_image(folder / name).pixels for name in ("test_image.png", f"test_image_pvrtc{bits}bpp.pvr")
    )
    assert psnr(original, round_trip(original, bits)) > psnr(original, theirs) + 0.5
