import PIL.Image
import pytest

from engine import AssetError, MissingHardwareError, PocketsimWarning, Sprite
from tests.spies import TOUCHES, play, spy, write, write_picture


def latest(sim):
    return sim.top.values("accelerate")[-1]


@pytest.mark.parametrize(
    ("held", "gravity", "screen"),
    [
        ("portrait", (0, -1, 0), (0, 1)),
        ("landscape_right", (-1, 0, 0), (0, 1)),
        ("landscape_left", (1, 0, 0), (0, 1)),
        ("portrait_upside_down", (0, 1, 0), (0, 1)),
        ("face_up", (0, 0, -1), (0, 0)),
        ("face_down", (0, 0, 1), (0, 0)),
    ],
)
def test_gravity_follows_the_way_that_the_phone_is_held(held, gravity, screen):
    sim = play(spy("accelerate"))
    sim.rotate(held)
    reading = latest(sim)
    assert ((reading.x, reading.y, reading.z), reading.screen) == (gravity, screen)


@pytest.mark.parametrize(("orientation", "across"), [("landscape_right", -0.5), ("landscape_left", 0.5)])
def test_tilt_relative_to_the_screen_follows_the_landscape(orientation, across):
    sim = play(spy("accelerate"), orientation=orientation)
    sim.tilt(0, 0.5, -0.8)  # the end with the earpiece goes down
    assert (latest(sim).y, latest(sim).screen.x, sim.orientation) == (0.5, across, orientation)
    assert sim.top.device.accelerometer == latest(sim)


def test_readings_come_at_the_profile_s_rate_and_clip_at_its_range(tmp_path):
    sim = play(spy("accelerate"), device=write(tmp_path / "slow.yaml", "extends: iphone\nsensor_rate: 25"))
    sim.tilt(9, -9, 0)
    sim.step(119)
    assert (len(sim.top.log), latest(sim).x, latest(sim).y) == (50, 2.3, -2.3)


@pytest.mark.parametrize("delay", range(4))
@pytest.mark.parametrize("held", ["portrait", "landscape_left", "face_down"])
def test_each_shake_is_detected_once_and_turning_is_no_shake(held, delay):
    sim = play(spy("shake"))
    for orientation in ("portrait_upside_down", "face_up", held):
        sim.rotate(orientation)
        sim.step(60 + delay)
    assert sim.top.heard == []
    sim.shake()
    sim.shake()
    sim.step(120)
    assert sim.top.heard == ["shake"] * 2


@pytest.mark.parametrize(
    ("sensor", "values"),
    [
        ("proximity", {"near": True}),
        ("location", {"latitude": 48.2, "longitude": 16.4}),
        ("microphone", {"level": 0.5}),
        ("compass", {"heading": 270}),
        ("gyroscope", {"z": -90}),
    ],
)
def test_each_sensor_reaches_its_handler_and_can_be_read(sensor, values):
    sim = play(spy(sensor), device="iphone-4")
    sim.sense(sensor, **values)
    reading = sim.top.values(sensor)[-1]
    assert {name: getattr(reading, name) for name in values} == values
    assert getattr(sim.top.device, sensor) == reading


def test_a_missing_sensor_says_which_devices_have_it():
    with pytest.warns(PocketsimWarning, match="on_compass will never be called"):
        sim = play(spy("compass"))
    for ask in (lambda: sim.top.device.compass, lambda: sim.sense("compass", heading=1)):
        with pytest.raises(MissingHardwareError, match=r"iPhone has no compass.*iphone-3gs"):
            ask()


@pytest.mark.parametrize(
    ("sensor", "values", "message"),
    [
        ("microfone", {}, "Did you mean 'microphone'"),
        ("location", {"lat": 1}, "Did you mean 'latitude'"),
        ("microphone", {"level": 2}, "reads from 0 to 1"),
    ],
)
def test_a_wrong_reading_is_refused(sensor, values, message):
    with pytest.raises(ValueError, match=message):
        play(spy()).sense(sensor, **values)


def test_the_phone_at_the_face_cancels_touches():
    sim = play(spy(*TOUCHES))
    sim.touch_down(5, 5)
    sim.sense("proximity", near=True)
    sim.tap(5, 5)
    assert sim.top.heard == ["touch_began", "touch_cancelled"]


@pytest.mark.parametrize(("size", "arrives"), [((40, 30), (40, 30)), ((3000, 1500), (1024, 512))])
def test_a_photo_arrives_as_an_image_that_fits_a_texture(tmp_path, size, arrives):
    def show(layer, canvas):
        canvas.draw([Sprite(image, 160, 240) for image in layer.values("photo")])

    PIL.Image.new("RGB", size, (0, 128, 255)).save(tmp_path / "photo.png")
    sim = play(spy("photo", render=show))
    sim.photo(tmp_path / "photo.png")
    assert sim.top.values("photo")[0].pixels.shape[1::-1] == arrives
    assert sim.screenshot()[240, 160] == pytest.approx((0, 128, 255), abs=2)


def test_a_photo_needs_a_camera_and_a_picture(tmp_path):
    with pytest.raises(MissingHardwareError, match="no camera"):
        play(spy(), device="ipod-touch").photo(write_picture(tmp_path / "photo.png"))
    with pytest.raises(AssetError, match=r"notes\.png"):
        play(spy()).photo(write(tmp_path / "notes.png", "not a picture"))
