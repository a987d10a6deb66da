from itertools import takewhile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Layer, PocketsimError
from simulator.device.profile import CLASSIC, expand_devices, load_profile, profile_from_values
from tests.spies import play, write


@pytest.mark.parametrize(
    ("device", "shape", "hardware"),
    [
        ("iphone", (480, 320), {"camera"}),
        ("iphone-3g", (480, 320), {"camera"}),
        ("ipod-touch", (480, 320), set()),
        ("iphone-3gs", (480, 320), {"camera", "compass"}),
        ("iphone-4", (960, 640), {"camera", "compass", "gyroscope"}),
        ("ipad", (1024, 768), {"compass"}),
        ("iphone-5", (1136, 640), {"camera", "compass", "gyroscope"}),
        ("iphone-se", (1334, 750), {"camera", "compass", "gyroscope"}),
        ("iphone-x", (2436, 1125), {"camera", "compass", "gyroscope"}),
        ("iphone-15", (2556, 1179), {"camera", "compass", "gyroscope"}),
        ("ipad-air", (2360, 1640), {"camera", "compass", "gyroscope"}),
    ],
)
def test_the_bundled_devices(device, shape, hardware):
    sim = play(Layer, device=device)
    assert sim.screenshot().shape[:2] == shape
    assert set(filter(sim.top.device.has, ["camera", "compass", "gyroscope"])) == hardware


def test_a_profile_extends_one_beside_it_or_a_bundled_one(tmp_path):
    write(tmp_path / "tall.yaml", "extends: iphone-4\nheight: 568\nname: Tall")
    sim = play(Layer, device=write(tmp_path / "mine.yaml", "extends: tall.yaml\nwidth: 300"))
    assert (sim.top.device.name, sim.viewport.size, sim.top.device.scale) == ("mine", (300, 568), 2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_profile_as_people_save_it(tmp_path, encoding):
    path = tmp_path / "mine.yml"
    path.write_bytes(
        '\r\nExtends: iPhone 3GS\r\n\r\nNAME:\xa0Café\r\nHeight:\t"500"\r\nMax-Touches: 2\r\n'.encode(encoding)
    )
    sim = play(Layer, device=path)
    assert (sim.top.device.name, sim.viewport.height) == ("Café", 500)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("widht: 300", "unknown key 'widht'. Did you mean 'width'"),
        ("width: -3", "width is -3. It takes a whole number from 64"),
        ("width: .nan", "width is nan"),
        ("max_texture_size: 1000", "power of two, such as 512 or 1024"),
        ("hardware: [compas]", "Did you mean 'compass'"),
        ("multitasking: perhaps", "true or false"),
        ("width: 100\nWidth: 200", "width is given twice"),
        ("safe_area_portrait: [44, 34]", "four insets"),
        ("safe_area_landscape: [200, 0, 200, 0]", "safe_area_landscape leaves nothing"),
        ("cutout: yes", "Choose from none, notch, island"),
        ("version: 2", "version is 2"),
        ("width: [", "not valid YAML"),
        ("name: !!python/object/apply:os.getcwd []", "not valid YAML"),
    ],
)
def test_a_wrong_profile_names_the_file_the_key_and_the_fix(tmp_path, line, message):
    with pytest.raises(PocketsimError, match=rf"mine\.yaml.*{message}"):
        play(Layer, device=write(tmp_path / "mine.yaml", f"extends: iphone\n{line}"))


@pytest.mark.parametrize(
    ("text", "message"),
    [("extends: mine.yaml", "in a circle"), ("width: 320", "lacks height.*extends: iphone"), ("", "key: value")],
)
def test_a_profile_that_cannot_be_completed(tmp_path, text, message):
    with pytest.raises(PocketsimError, match=message):
        play(Layer, device=write(tmp_path / "mine.yaml", text))


@pytest.mark.parametrize(("device", "message"), [("iphone4", "Did you mean 'iphone-4'"), ("a.yaml", "no profile at")])
def test_an_unknown_device(device, message):
    with pytest.raises(PocketsimError, match=message):
        play(Layer, device=device)


_KEYS = ["width", "scale", "hardware", "name", "npot_textures", "sensor_rate", "version", "keyboard_portrait", "[a]"]
_KEYS += ["safe_area_portrait", "cutout", "overdraw_budget"]
_VALUES = ["1e999", "~", "{}", "[[]]", "2020-13-45", "0x40", "yes", "*a", "64.0", "9" * 5000, "!!set {a}", "!!binary a"]


@given(st.dictionaries(st.sampled_from(_KEYS), st.sampled_from(_VALUES) | st.text(max_size=8), max_size=2))
def test_any_profile_runs_or_is_refused_by_name(tmp_path, values):
    path = write(
        tmp_path / "mine.yaml", "".join(f"{key}: {value}\n" for key, value in values.items()) + "extends: ipad"
    )
    try:
        sim = play(Layer, device=path)
    except PocketsimError as error:
        assert "mine.yaml" in str(error)
    else:
        sim.step()
        assert sim.frame == 1


def test_all_and_classic_stand_for_lists_of_devices():
    classic = expand_devices(["classic"])
    assert set(classic) == {"iphone", "iphone-3g", "ipod-touch", "iphone-3gs", "iphone-4", "ipad"}
    assert expand_devices(["iphone-x", "All"])[:7] == ["iphone-x", *classic] and len(expand_devices(["all"])) == 15


@pytest.mark.parametrize("device", CLASSIC)
def test_values_without_the_later_keys_still_mean_the_bundled_device(device):
    values = dict(takewhile(lambda item: item[0] != "safe_area_portrait", load_profile(device).values().items()))
    assert profile_from_values(values, "old") == load_profile(device)
    assert profile_from_values({**values, "height": 2000}, "old").draw_call_budget == 30


@pytest.mark.parametrize("insets", ["[20, 0, 10.5, 0]", "20, 0, 10.5, 0", "20 0 10.5 0", "['20', 0, '10.5', 0]"])
def test_insets_as_people_type_them(tmp_path, insets):
    sim = play(Layer, device=write(tmp_path / "mine.yaml", f"extends: iphone\nSafe Area Portrait: {insets}"))
    assert sim.safe_area == (0, 20, 320, 449.5)
