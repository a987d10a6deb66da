import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import PocketsimError
from engine.files import atomic_write, decode_text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\ufeff\0")), st.sampled_from(["utf-8", "utf-8-sig"]))
def test_utf_8_is_never_taken_for_anything_else(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["é", "name: Zoë", "naïve — “so” €5", "Straße 12°\r\n", 'face="Señor"\n' * 400], ids=len
)
def test_other_encodings(text, encoding):
    assert decode_text(text.encode(encoding)) == text


def test_a_write_is_synced_before_it_replaces_the_file(tmp_path, monkeypatch):
    path = tmp_path / "save.json"
    atomic_write(path, b"old")

    def fail(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(PocketsimError, match=r"Cannot write .*save\.json: No space"):
        atomic_write(path, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


@pytest.mark.skipif(os.name == "nt", reason="Windows tells a live draft by its being open")
def test_a_write_removes_the_draft_of_a_killed_process_and_no_other(tmp_path):
    with subprocess.Popen([sys.executable, "-S", "-c", ""]) as ended:
        pass
    kept = [f".save.json.{os.getppid()}.part", f".notes.{ended.pid}.part", ".save.json.old.part", "save.json.part"]
    for name in [*kept, f".save.json.{ended.pid}.part"]:
        (tmp_path / name).touch()
    atomic_write(tmp_path / "save.json", b"new")
    assert sorted(os.listdir(tmp_path)) == sorted([*kept, "save.json"])
