"""Our shortcuts and additions, compared with the libraries' own answers for the whole text."""

import subprocess
import sys
from itertools import pairwise

import bidi
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from uniseg.graphemecluster import grapheme_clusters
from uniseg.linebreak import line_break_boundaries

from engine.text.direction import embedding_levels, visual_order
from engine.text.unicode import graphemes
from engine.text.wrapping import wrap


def lines_of(text, room):
    return [text[start:end] for start, end, _ in wrap(text, lambda line: line.end - line.start, room)]


def test_without_python_bidi_text_keeps_its_written_order(monkeypatch):
    monkeypatch.setitem(sys.modules, "bidi", None)
    assert embedding_levels("a שם") == (0, [0, 0, 0, 0])


@settings(max_examples=200)
@given(st.text("ae é✓❤☝€\u20e3\r\n\u0301\u200d\ufe0f\u00ad👩🚀🏽🇮🇸か\u3099한\u1112\u1161\u11abक्षि\u0600"))
def test_clusters_are_unicodes(text):
    assert graphemes(text) == list(grapheme_clusters(text))


def test_a_long_row_of_flags_is_cut_in_pairs():
    assert graphemes("a" + "🇮🇸" * 600) == ["a", *["🇮🇸"] * 600]


@pytest.mark.parametrize(
    ("text", "room", "lines"),
    [
        ("Drachen-Feuer-Schwert", 16, ["Drachen-Feuer-", "Schwert"]),
        ("a wait\u2014what", 8, ["a wait\u2014", "what"]),
        ("a this/that", 8, ["a this/", "that"]),
        ("hit for -120", 10, ["hit for", "-120"]),
        ("a well\u2011known", 10, ["a", "well\u2011known"]),
        ("日本語「あい」です", 4, ["日本語", "「あい」", "です"]),
        ("日本Python語", 7, ["日本", "Python語"]),
        ("a 🇮🇸🇮🇸🇮🇸", 5, ["a 🇮🇸", "🇮🇸🇮🇸"]),
        ("ab 👩\u200d🚀👩\u200d🚀", 8, ["ab 👩\u200d🚀", "👩\u200d🚀"]),
    ],
)
def test_where_lines_break(text, room, lines):
    assert lines_of(text, room) == lines


@settings(max_examples=150)
@given(st.text("abé1я-/,.!?()'\"$%+…—日。「っ", min_size=2, max_size=12), st.integers(2, 8))
def test_a_line_ends_at_the_last_place_that_unicode_allows(text, room):
    allowed = [place for place in line_break_boundaries(text) if 0 < place <= room]
    if allowed:
        assert len(lines_of(text, room)[0]) == allowed[-1]


PLAIN = [*"abאב12٣,-!$", "a b", "\u202ba1\u202c", "\u202eab\u202c"]
BRACKETS = ["(a)", "(א)", "[1]"]
ISOLATES = ["\u2066aב!\u2069", "\u2067אb!\u2069", "\u2068!א\u2069"]


def joined(pieces):
    return st.lists(st.sampled_from(pieces), min_size=1, max_size=8).map("".join)


# Not both at once: for brackets after an isolate, the Rust half looks at the wrong letter before it.
@settings(max_examples=150)
@given(joined(PLAIN + BRACKETS) | joined(PLAIN + ISOLATES))
def test_the_order_is_that_of_a_complete_implementation(text):
    """python-bidi's Rust half has isolates and brackets, but no build for a browser."""

    def letters(characters):
        return [each for each in characters if each.isalnum() or each in ",-!$"]

    _, levels = embedding_levels(text)
    assert letters(visual_order(list(zip(levels, text, strict=True)))) == letters(bidi.get_display(text))


@given(
    st.lists(
        st.integers(0, 0x1FFFF).map(chr) | st.sampled_from("א(\u2066\u2067\u2068\u2069\u202a\u202b\u202c\u202e)"),
        max_size=40,
    ).map("".join)
)
def test_any_text_has_levels_and_wraps_whole(text):
    assert len(embedding_levels(text)[1]) == len(text)
    ranges = wrap(text, lambda line: line.end - line.start, 5)
    assert all(first.end <= second.start for first, second in pairwise(ranges))


def test_plain_text_loads_no_unicode_library():
    script = """if True:
        import sys
        from engine import measure_text
        for width in range(60, 200, 7):
            measure_text("Déjà vu, well-known friend! It's 12:30 (or so). Привет.", width=width)
        measure_text("5 € → ✓")
        print({"uniseg", "bidi"} & set(sys.modules))
    """
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"
