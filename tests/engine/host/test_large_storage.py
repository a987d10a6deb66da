"""A large save, whose copies share the parts that have not changed."""

import json
import zlib

from hypothesis import given
from hypothesis import strategies as st

from engine.host.storage import Storage
from simulator.recording.checksums.visible import effects_checksum, rounded

SCALARS = st.sampled_from([0, 1, True, 1.0, 0.1234567891, "é", None])
EDITS = st.lists(st.tuples(st.sampled_from(["time", "record", "append", "name", "reorder", "nothing"]), SCALARS))


def edit(save, kind, value):
    if kind == "time":
        save["time"] = value
    elif kind == "record":
        save["world"]["records"][3]["won"] = value
    elif kind == "append":
        save["world"]["records"].append(value)
    elif kind == "name":
        save["names"]["name 3"] = value
    elif kind == "reorder":
        save["names"]["name 0"] = save["names"].pop("name 0")


@given(EDITS)
def test_each_copy_and_its_checksum_are_those_of_the_value_as_it_was(edits):
    records = [{"wave": wave, "won": 1} for wave in range(20)]
    storage = Storage({"save": {"world": {"records": records}, "names": {f"name {n}": 1 for n in range(20)}}})
    copies = []
    for kind, value in edits:
        edit(storage["save"], kind, value)
        storage["save"]["frame"] = len(copies)
        copies.append((storage.take_changes(thorough=False).values["save"], json.dumps(storage["save"])))
    for copy, text in copies:
        assert json.dumps(copy) == text
        effect = "store", "save", json.loads(text)
        expected = zlib.crc32(json.dumps(rounded(effect), sort_keys=True).encode())
        assert effects_checksum([("store", "save", copy)]) == expected


def test_a_part_that_has_not_changed_is_not_copied_again():
    storage = Storage({"save": {"records": list(range(100)), "time": 0}})
    storage["save"]["time"] = 1
    first = storage.take_changes(thorough=False).values["save"]
    storage["save"]["time"] = 2
    second = storage.take_changes(thorough=False).values["save"]
    assert second["records"] is first["records"] is not storage["save"]["records"]
    assert storage.snapshot()["save"]["records"] is not first["records"]
