"""The device's texture limits, as a running game meets them."""

import gc

import numpy as np
import pytest

from engine import Event, PocketsimWarning, Sprite
from simulator import HardwareLimitError
from simulator.pipeline import pack
from tests.engine.assets.samples import BLUE, RED, flat, put, pvr2
from tests.engine.assets.stage import Stage, picture, stage

pytestmark = pytest.mark.filterwarnings("error")

MIB = 1 << 20
PVRTC4, PVRTC2, RGBA8888, RGBA4444, RGB888, A8 = 0x19, 0x18, 0x12, 0x10, 0x15, 0x1B


def pvr(width, height, kind, mipmaps=0):
    return pvr2(width, height, kind | 0x100 * bool(mipmaps), b"\x80" * (6 * width * height + 400), mipmaps=mipmaps)


def sprites(*names):
    return lambda: [Sprite(name, anchor="top_left") for name in names]


@pytest.fixture(scope="module")
def big(tmp_path_factory):
    """Six pictures that cost the iPhone 4 MiB each, and two small ones."""
    folder = tmp_path_factory.mktemp("big")
    for name in "abcdef":
        put(folder / f"{name}.png", flat(513, 513))
    put(folder / "dot.png", flat(8, 8))
    put(folder / "spot.png", flat(16, 16))
    return folder


@pytest.mark.parametrize(
    ("content", "device", "cost"),
    [
        (flat(320, 480), "iphone", MIB),
        (flat(260, 30), "iphone", 512 * 32 * 4),
        (flat(1024, 1), "iphone", 4096),
        (flat(320, 480), "iphone-3gs", 320 * 480 * 4),
        (pvr(64, 16, RGBA4444), "iphone", 2048),
        (pvr(64, 16, RGB888), "iphone", 4096),
        (pvr(64, 16, A8), "iphone", 1024),
        (pvr(8, 2, RGBA8888, 3), "iphone", 4 * (16 + 4 + 2 + 1)),
        (pvr(32, 32, PVRTC4, 5), "iphone", 512 + 128 + 4 * 32),
        (pvr(32, 32, PVRTC2, 5), "iphone", 256 + 64 + 4 * 32),
        (pvr(4, 4, PVRTC4), "iphone", 32),
    ],
    ids=lambda value: value if isinstance(value, str | int) else "",
)
def test_a_texture_costs_what_the_device_would_hold(tmp_path, content, device, cost):
    put(tmp_path / "art.png", content)  # a PVR is one by its content
    assert stage(tmp_path, sprites("art"), device=device).texture_bytes == cost


VIOLATIONS = {
    "large": (
        "art.png",
        flat(1200, 8),
        r"art\.png is 1200×8; the iPhone's maximum texture size is 1024×1024\. .*pack --fit",
    ),
    "large and uneven": ("art.pvr", pvr(8, 1200, RGBA4444), r"8×1200; the iPhone's maximum texture size"),
    "uneven": ("art.pvr", pvr(20, 8, RGBA4444), r"art\.pvr is 20×8; .*power of two\. Pad it to 32×8"),
    "oblong": ("art.pvr", pvr(32, 8, PVRTC4), r"art\.pvr is 32×8; .*square\. Pad it to 32×32"),
}


@pytest.mark.parametrize("violation", VIOLATIONS)
def test_a_violation_is_raised_warned_of_or_ignored_and_packing_fixes_it(tmp_path, violation):
    name, content, message = VIOLATIONS[violation]
    put(tmp_path / name, content)
    with pytest.raises(HardwareLimitError, match=message):
        stage(tmp_path, sprites("art"))

    with pytest.warns(PocketsimWarning, match=f"{message}.*draws it white") as caught:
        sim = stage(tmp_path, sprites("art", "art"), limits="warn")
        sim.step(3)
    assert (len(caught), sim.texture_bytes) == (1, 0)
    assert (sim.screenshot()[:8, :8] == 255).all()

    ignored = picture(tmp_path, sprites("art"), limits="off")
    assert not (ignored[:8, :8] == 255).all()
    if violation != "oblong":
        assert np.array_equal(picture(tmp_path, sprites("art"), device="iphone-3gs"), ignored)
    pack(tmp_path, fit=True)
    assert np.abs(picture(tmp_path, sprites("art")) - ignored.astype(int)).max() <= 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (flat(2049, 1), "3GS's maximum texture size is 2048×2048"),
        (pvr(20, 8, A8, 1), "mipmaps only"),
        (pvr(32, 8, PVRTC4), "square"),
    ],
    ids=["large", "mipmapped", "oblong"],
)
def test_the_3gs_has_limits_of_its_own(tmp_path, content, message):
    put(tmp_path / "art.pvr", content)
    with pytest.raises(HardwareLimitError, match=message):
        stage(tmp_path, sprites("art"), device="iphone-3gs")


def test_every_limit_is_the_profiles(tmp_path):
    figures = "max_texture_size: 64\nnpot_textures: full\npvrtc_square: false\npvrtc_min_bytes: 100"
    device = put(tmp_path / "toy.yaml", f"version: 1\nextends: iphone\nname: Toy\ntexture_memory_mb: 0.6\n{figures}")
    art = {"odd": pvr(3, 1, A8, 1), "oblong": pvr(16, 8, PVRTC4), "wide": flat(65, 1), "full": flat(64, 64)}
    for name, content in art.items():
        put(tmp_path / f"{name}.png", content)
    assert stage(tmp_path, sprites("odd", "oblong"), device=device).texture_bytes == 3 + 1 + 100
    for name, message in (("wide", "Toy's maximum texture size is 64×64"), ("full", "ran out at full.png")):
        with pytest.raises(HardwareLimitError, match=message):
            stage(tmp_path, sprites(name), device=device)


def test_five_full_textures_fit_beside_the_frame_buffer_and_six_do_not(big):
    assert stage(big, sprites(*"abcde")).texture_bytes == 20 * MIB
    with pytest.raises(
        HardwareLimitError, match=r"ran out at f\.png.*largest are a\.png \(4\.0 MiB\).*unload"
    ) as caught:
        stage(big, sprites("dot", *"abcdef"))
    assert "dot.png" not in str(caught.value)
    assert stage(big, sprites(*"abcdef"), limits="off").texture_bytes == 24 * MIB
    assert stage(big, sprites(*"abcdef"), device="iphone-3gs").texture_bytes == 6 * 513 * 513 * 4


def test_with_warn_running_out_sends_one_memory_warning_and_draws_on(big):
    with pytest.warns(PocketsimWarning, match="ran out.*memory warning") as caught:
        sim = stage(big, sprites(*"abcdef", "dot"), limits="warn")
    heard = []

    class Listener(Stage):
        def on_memory_warning(self):
            heard.append(sim.frame)

    sim.top.stack.push(Listener())
    sim.step(5)
    assert (len(caught), heard, tuple(sim.screenshot()[0, 0])) == (1, [1], RED[:3])


def test_layers_share_a_texture_until_the_last_of_them_leaves(big):
    sim = stage(big, sprites("dot", "dot"))
    first, stack = sim.top, sim.top.stack
    stack.push(Stage(sprites("dot", "spot")))
    sim.step()
    assert sim.texture_bytes == 256 + 1024
    stack -= first
    assert sim.texture_bytes == 256 + 1024
    stack.replace(Stage(sprites("dot")))
    assert sim.texture_bytes == 256
    stack.pop()
    assert sim.texture_bytes == 0


def test_a_replaced_layer_makes_room_for_the_next(big):
    sim = stage(big, sprites(*"abc"))
    sim.top.stack.replace(Stage(sprites(*"def")))
    sim.step()
    assert sim.texture_bytes == 12 * MIB


def test_a_later_sprite_is_charged_when_drawn_and_held_until_unloaded(big):
    sim = stage(big)
    sim.top.things = [lambda canvas: Sprite("spot")]
    sim.step()
    assert sim.texture_bytes == 0
    sim.top.things = [lambda canvas: canvas.draw(Sprite("spot"))]
    sim.step()
    sim.top.things = []
    sim.step()
    gc.collect()
    assert sim.texture_bytes == 1024
    sim.top.unload("spot")
    assert sim.texture_bytes == 0


def test_unloading_frees_only_this_layers_hold_and_drawing_takes_it_again(big):
    class Cover(Stage):
        event_filter = Event.ALL

    sim = stage(big, sprites("dot", "spot"))
    below = sim.top
    sim.step()
    below.stack.push(Cover(sprites("dot")))
    below.unload("dot")
    below.unload("spot")
    sim.step()
    assert sim.texture_bytes == 256
    below.stack.pop()
    sim.step()
    assert sim.texture_bytes == 256 + 1024
    sim.relaunch()
    assert sim.texture_bytes == 256 + 1024


@pytest.mark.parametrize(("device", "colour", "side"), [("iphone", RED, 8), ("iphone-4", BLUE, 16)])
def test_retina_art_is_drawn_and_charged_only_where_it_is_used(tmp_path, device, colour, side):
    put(tmp_path / "dot.png", flat(8, 8, RED))
    put(tmp_path / "dot@2x.png", flat(16, 16, BLUE))
    sim = stage(tmp_path, sprites("dot"), device=device)
    assert (sim.texture_bytes, sim.top.things[0].width) == (side * side * 4, 8)
    assert (sim.screenshot() == colour[:3]).all(axis=2).sum() == side * side
