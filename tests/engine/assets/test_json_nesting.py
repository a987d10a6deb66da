"""JSON that nests too deeply. These tests also run in the browser's runtime, where the parser would end Python."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import load_map
from engine.assets.json_nesting import MAX_NESTING, check_nesting, load_json
from engine.device.network import Response
from engine.errors import PocketsimError
from simulator.device.services.shared_save import parse_save
from simulator.recording.reader import read_recording

DEEP = "[" * 100_000 + "]" * 100_000
TRICKY_TEXT = st.text('[]{}"\\é', max_size=6)
VALUES = st.recursive(
    TRICKY_TEXT | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TRICKY_TEXT, inner, max_size=3),
)


def depth_of(value):
    if isinstance(value, dict):
        value = list(value.values())
    return 1 + max(map(depth_of, value), default=0) if isinstance(value, list) else 0


@given(VALUES, st.booleans())
def test_the_depth_is_exact_whatever_the_strings_hold(value, escaped):
    text = json.dumps([value], ensure_ascii=escaped)
    check_nesting(text, depth_of([value]))
    with pytest.raises(RecursionError):
        check_nesting(text, depth_of([value]) - 1)


def test_the_limit_itself_is_read_and_so_is_a_wide_document():
    assert load_json("[" * MAX_NESTING + "]" * MAX_NESTING)
    assert len(load_json(json.dumps([[]] * 5000))) == 5000
    with pytest.raises(RecursionError, match="more than 256 deep"):
        load_json('{"a":' * (MAX_NESTING + 1))


def test_a_reply():
    with pytest.raises(PocketsimError, match="more than 256 deep"):
        Response(200, DEEP.encode()).json()


def test_a_map(tmp_path):
    (tmp_path / "level.tmj").write_text(f'{{"type": "map", "layers": {DEEP}}}')
    with pytest.raises(PocketsimError, match=r"level\.tmj.* deep"):
        load_map(tmp_path / "level.tmj")


def test_a_recording(tmp_path):
    (tmp_path / "run.jsonl").write_text(f'{{"format": "pocketsim-recording", "storage": {DEEP}}}\n')
    with pytest.raises(PocketsimError, match="line 1"):
        read_recording(tmp_path / "run.jsonl")


def test_a_save():
    with pytest.raises(RecursionError, match="more than 256 deep"):
        parse_save(f'{{"version": 1, "values": {{"a": {DEEP}}}}}')
