"""Where typing goes in a text field, and what counts as one character."""

import pytest

from engine import TextField, measure_text
from tests.engine.text.conftest import extent, where, write_font
from tests.engine.ui.conftest import showing
from tests.spies import play, spy

pytestmark = pytest.mark.filterwarnings("ignore:The text .* none of its fonts can draw")

RECT = (20, 40, 280, 44)
RED = (255, 0, 0)
CLUSTERS = ["🇮🇸", "👋🏽", "❤\ufe0f", "👩\u200d🚀", "q\u0301", "कि", "1\ufe0f\u20e3"]


def after(text):
    return 30 + round(measure_text(text, size=17).x)


def test_a_tap_places_the_caret_and_typing_goes_there():
    field = TextField("", "Hello world", rect=RECT, color="red")
    sim = showing(field)
    sim.tap(after("Hello") + 1, 60)
    assert field.caret == 5
    assert where(sim.screenshot()[48:76, 24:296], RED)[0] + 24 == after("Hello")
    sim.type("\b,\bo!")
    assert (field.value, field.caret) == ("Hello! world", 6)
    sim.tap(22, 60)
    sim.type("\b>")
    sim.tap(290, 60)
    sim.type("<")
    assert field.value == ">Hello! world<"


def test_a_tap_by_name_leaves_the_caret_at_the_end():
    field = TextField("Name", "W" * 30, rect=RECT)
    sim = showing(field)
    sim.tap("Name")
    sim.type("!")
    assert field.value.endswith("!")


def test_the_caret_stays_in_view_in_a_long_value():
    field = TextField("", "0123456789" * 20, rect=RECT, color="red")
    sim = showing(field)
    sim.tap(after("012"), 60)
    sim.type("W" * 40)
    assert field.value.startswith("012" + "W" * 40 + "3")
    assert 200 < where(sim.screenshot()[48:76, 24:296], RED)[0] < 268


def test_a_field_that_is_made_in_each_frame_keeps_its_caret():
    values = ["ac"]
    sim = play(spy(render=lambda layer, canvas: canvas.draw(TextField("Name", values[-1], values.append, rect=RECT))))
    sim.step()
    sim.tap(after("a"), 66)
    sim.type("bb")
    assert values[-1] == "abbc"


@pytest.mark.parametrize("cluster", CLUSTERS, ids=ascii)
def test_a_cluster_is_one_character_to_the_limit_the_caret_and_delete(cluster):
    field = TextField("", rect=RECT, limit=2)
    sim = showing(field)
    sim.tap(100, 60)
    sim.type(f"a{cluster}b{cluster}")
    assert field.value == f"a{cluster}"
    field.caret = 2
    assert field.caret == 1
    field.caret = 99
    sim.type("\b")
    assert field.value == "a"


def test_right_to_left_text_starts_at_the_right_and_its_caret_moves_left(tmp_path):
    write_font(tmp_path / "hebrew.ttf", "אבגד", advance=1000)
    field = TextField("", rect=RECT, font="hebrew", color="red", text_color="blue")
    sim = showing(field, assets=tmp_path)
    sim.tap(100, 60)
    sim.type("אבג")
    inside = sim.screenshot()[48:76, 24:296].astype(int)
    assert where(inside, RED)[2] == extent(inside[..., 2] > inside[..., 0])[0] == 290 - 3 * 17 - 24
    sim.tap(290 - 17, 60)
    sim.type("ד")
    assert field.value == "אדבג"
    sim.tap(40, 60)
    assert field.caret == 4
