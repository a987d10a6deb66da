"""Checks api.md and the pictures with the scripts in docs/, which test_docs.py cannot import in a browser."""

import re

import pytest

from docs.make_pictures import SCRIPTS
from docs.promises import broken
from tests.test_docs import PAGES, ROOT, text_of


def test_every_member_on_the_api_page_exists():
    assert broken(text_of("api.md")) == []


@pytest.mark.parametrize(
    ("neighbour", "invented"),
    [
        ("`step(frames=1)`", "teleport"),  # Simulator
        ("`collides(other)`", "picture"),  # Sprite, whose source has the word
        ("`collides(other)`", "play"),  # an Animation's, and not a Sprite's
        ("`vibrate()`", "battery"),
        ("`on_add`", "on_teleport"),
        ("`tap_count`", "pressure"),
        ("`draw(thing)`", "ellipse(rect)"),
        ("`Color`", "Colour"),
        ("`step(frames=1)`", "wait(seconds, *, skip)"),
        ("`step(frames=1)`", "wait(minutes=1)"),
    ],
)
def test_an_invented_member_or_argument_is_noticed(neighbour, invented):
    page = text_of("api.md").replace(neighbour, f"{neighbour}, `{invented}`", 1)
    (found,) = broken(page)
    assert found in (invented, invented.partition("(")[0])


def test_each_picture_has_a_script_and_is_small():
    shown = {name for page in PAGES for name in re.findall(r"\(pictures/([\w-]+)\.png\)", text_of(page))}
    files = list((ROOT / "docs" / "pictures").glob("*.png"))
    assert shown == set(SCRIPTS) == {file.stem for file in files}
    assert [file.name for file in files if file.stat().st_size > 100_000] == []
