import base64
import gzip
import math
import plistlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import AssetError, Particles
from tests.engine.assets.samples import put
from tests.engine.graphics.pictures import showing
from tests.spies import write, write_picture

ONE = {
    "maxParticles": 1, "particleLifespan": 3, "duration": -1, "emitterType": 0, "angle": 60, "speed": 80,
    "gravityx": 5, "gravityy": -30, "radialAcceleration": -40, "tangentialAcceleration": 25, "maxRadius": 90,
    "minRadius": 30, "rotatePerSecond": 50, "startParticleSize": 8, "finishParticleSize": -1, "startColorAlpha": 1,
    "startColorRed": 1, "finishColorRed": 1, "finishColorAlpha": 1, "textureFileName": "dot.png",
    "blendFuncSource": 770, "blendFuncDestination": 771,
}  # fmt: skip


def load(folder, name="one", **options):
    sim = showing(lambda: Particles.load(name, 160, 240, **options), assets=folder)
    return sim, sim.top.thing


def save(folder, values, **options):
    (folder / "one.plist").write_bytes(plistlib.dumps(values, **options))
    return folder


def as_in_cocos2d(values, frames):
    """Where one particle lies from its emitter, with y running up."""
    angle, dt = math.radians(values["angle"]), 1 / 60
    if values["emitterType"]:
        angle += math.radians(values["rotatePerSecond"]) * dt * frames
        fraction = dt * frames / values["particleLifespan"]
        return -complex(math.cos(angle), math.sin(angle)) * (90 + (30 - 90) * fraction)
    place, velocity = 0j, values["speed"] * complex(math.cos(angle), math.sin(angle))
    for _ in range(frames):
        outward = place / abs(place) if place else 0
        pull = outward * complex(values["radialAcceleration"], values["tangentialAcceleration"])
        velocity += (pull + complex(values["gravityx"], values["gravityy"])) * dt
        place += velocity * dt
    return place


@pytest.mark.parametrize("mode", [0, 1])
@pytest.mark.parametrize("form", [plistlib.FMT_XML, plistlib.FMT_BINARY])
def test_a_plist_moves_as_in_cocos2d(tmp_path, mode, form):
    write_picture(tmp_path / "dot.png", (16, 4), "white")
    sim, particles = load(save(tmp_path, values := ONE | {"emitterType": mode}, fmt=form))
    particles.emit(1)
    sim.step(100)
    expected = as_in_cocos2d(values, 100)
    np.testing.assert_allclose(particles.positions, [(160 + expected.real, 240 - expected.imag)], atol=0.01)
    assert np.count_nonzero(sim.screenshot()[..., 0]) == 8 * 8


def test_an_embedded_texture_is_used_unless_its_file_is_there(tmp_path):
    data = gzip.compress(write_picture(tmp_path / "source.png", (4, 4), "white").read_bytes())
    save(tmp_path, ONE | {"textureImageData": base64.b64encode(data).decode()})
    assert load(tmp_path)[0].texture_bytes == 4 * 4 * 4
    write_picture(tmp_path / "dot.png", (8, 8))
    assert load(tmp_path)[0].texture_bytes == 8 * 8 * 4


def test_options_replace_the_files_own(tmp_path):
    write_picture(tmp_path / "dot.png")
    assert load(save(tmp_path, ONE), rate=0)[1].done


@pytest.mark.parametrize(
    ("name", "most", "finishes"),
    [
        ("BoilingFoam", 269, False), ("Comet", 1000, False), ("ExplodingRing", 809, True), ("Galaxy", 934, False),
        ("Phoenix", 285, False), ("fire", 500, False), ("sun", 500, False),
    ],
)  # fmt: skip
def test_real_files_play(shared_data, name, most, finishes):
    sim, particles = load(shared_data / "particles", name)
    sim.wait(0.3)
    assert sim.screenshot().any() and 0 < particles.count <= most
    sim.wait(1.5)
    assert particles.done == finishes


@pytest.mark.parametrize("name", ["BoilingFoam.plist", "fire.pex"])
def test_foam_and_fire_rise(shared_data, name):
    sim, particles = load(shared_data / "particles", name)
    sim.wait(1)
    assert particles.positions[:, 1].mean() < 220


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"frames": {}}, "not a particle emitter"),
        (ONE, "needs the image 'dot.png'"),
        (ONE | {"textureImageData": "AAAA"}, "texture embedded in"),
        (ONE | {"maxParticles": 10**9}, "the limit is 100,000"),
        (ONE | {"speed": "fast"}, "speed is 'fast'"),
        (ONE | {"emitterType": 7}, "emitterType is 7"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, values, message):
    with pytest.raises(AssetError, match=message) as caught:
        load(save(tmp_path, values))
    assert "one.plist" in str(caught.value)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@given(st.dictionaries(st.sampled_from(list(ONE)), st.floats() | st.integers(-9, 999) | st.text("1e.-x", max_size=4)))
def test_any_values_load_or_are_refused(tmp_path_factory, changes):
    folder = tmp_path_factory.mktemp("fuzz")
    write_picture(folder / "dot.png")
    try:
        sim, particles = load(save(folder, ONE | changes))
    except AssetError as error:
        assert "one.plist" in str(error)
    else:
        sim.step(3)
        assert np.isfinite(particles.positions).all()


def test_a_pex_file_has_y_running_down(tmp_path):
    write_picture(tmp_path / "dot.png")
    write(
        tmp_path / "one.pex",
        """
        <particleEmitterConfig>
          <texture name="dot.png"/><maxParticles value="1"/><particleLifeSpan value="5"/><duration value="-1"/>
          <angle value="90"/><speed value="60"/><gravity x="0" y="0"/>
        </particleEmitterConfig>
        """,
    )
    sim, particles = load(tmp_path)
    particles.emit(1)
    sim.wait(1)
    np.testing.assert_allclose(particles.positions, [(160, 300)], atol=0.01)


@pytest.mark.parametrize(("is_direction", "upright"), [(True, True), (False, False)])
def test_rotation_is_dir_points_a_streak_along_its_path(tmp_path, is_direction, upright):
    streak = np.zeros((16, 16, 4), np.uint8)
    streak[7:9] = 255
    put(tmp_path / "dot.png", streak)
    values = ONE | {"angle": 90, "startParticleSize": 32, "rotationIsDir": is_direction}
    sim, emitter = load(save(tmp_path, values))
    emitter.emit(1)
    sim.step(2)
    rows, columns = np.nonzero(sim.screenshot()[..., 0] > 100)
    assert (np.ptp(rows) > 4 * np.ptp(columns)) == upright
