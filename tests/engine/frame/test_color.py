"""Colours written as CSS functions, which must not need Pillow."""

import PIL.ImageColor
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InvalidValueError
from engine.frame.color import rgba

FORMS = ["rgb({},{},{})", "RGBA( {}, {} ,{}, 9)", "rgb({}%, {}%, {}%)", "hsl({}.5, {}%, {}%)", "hsv({}0,{}%,{}%)"]


@given(st.sampled_from(FORMS), st.tuples(*[st.integers(0, 100)] * 3))
def test_a_function_gives_pillows_colour(form, numbers):
    text = form.format(*numbers)
    assert rgba(text) == PIL.ImageColor.getcolor(text, "RGBA")


@pytest.mark.parametrize("text", ["rgb(1, 2)", "rgb(1, 2, 3, 4)", "hsl(1, 2, 3)", "rgb(1, 2%, 3)", "rgb(1,2,3) x"])
def test_a_malformed_function_is_refused(text):
    with pytest.raises(InvalidValueError, match="is not a colour"):
        rgba(text)
