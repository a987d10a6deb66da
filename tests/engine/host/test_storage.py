import array
import enum
import json
import warnings
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Layer, PocketsimWarning, Vec
from tests.spies import play


def after_a_relaunch(sim):
    sim.relaunch()
    return dict(sim.storage)


@pytest.mark.parametrize(
    ("store", "saved"),
    [
        (lambda storage, bag: storage.__setitem__("a", bag), ["owl"]),
        (lambda storage, bag: storage.update(a=bag), ["owl"]),
        (lambda storage, bag: storage.setdefault("a", bag), ["owl"]),
        (lambda storage, bag: storage.update(a={"bag": [bag]}), {"bag": [["owl"]]}),
        (lambda storage, bag: storage.update(a=(1, bag)), [1, ["owl"]]),
        (lambda storage, bag: storage.update(a={"at": Vec(1, 2), "bag": bag}), {"at": [1, 2], "bag": ["owl"]}),
        (lambda storage, bag: storage.setdefault("a", {}).update(bag=bag), {"bag": ["owl"]}),
    ],
)
def test_a_list_that_the_game_still_holds_is_saved_however_it_got_into_storage(store, saved):
    sim, bag = play(Layer), []
    store(sim.storage, bag)
    sim.wait(2)
    bag.append("owl")
    assert sim.storage["a"] == saved
    assert after_a_relaunch(sim) == {"a": saved}


@pytest.mark.parametrize("make", [dict, Counter, lambda: defaultdict(int)])
def test_so_is_any_kind_of_dict(make):
    sim = play(Layer)
    kills = sim.storage["kills"] = make()
    sim.step()
    kills["bat"] = 2
    assert after_a_relaunch(sim) == {"kills": {"bat": 2}}


def test_storing_leaves_the_game_s_own_tuples_alone_and_both_names_can_change_it():
    sim = play(Layer)
    path = sim.storage["path"] = [(1, 2)]
    path.append((3, 4))
    assert (sim.storage["path"], path) == ([[1, 2], [3, 4]], [(1, 2), (3, 4)])
    sim.storage["path"] += [(5, 6)]
    assert after_a_relaunch(sim) == {"path": [[1, 2], [3, 4], [5, 6]]}


def test_changes_through_both_a_converted_list_and_its_copy_give_a_warning():
    sim = play(Layer)
    path = sim.storage["path"] = [(1, 2)]
    sim.storage["path"].append([3, 4])
    path.append((5, 6))
    with pytest.warns(PocketsimWarning, match="changed both"):
        sim.step()


def test_a_list_that_was_replaced_or_deleted_is_no_longer_followed():
    sim, old = play(Layer), [(0,)]
    sim.storage.update(a=old, b=old)
    sim.storage["a"] = [1]
    del sim.storage["b"]
    old.append(2)
    assert after_a_relaunch(sim) == {"a": [1]}


def test_the_values_that_a_test_starts_with_are_not_shared():
    values = {"bag": []}
    play(Layer, storage=values).storage["bag"].append("owl")
    assert values == {"bag": []}


def test_a_held_list_that_can_no_longer_be_stored_keeps_its_last_value_with_a_warning():
    sim = play(Layer)
    bag = sim.storage["bag"] = ["owl"]
    sim.step()
    bag.append(object())
    sim.storage["best"] = 3
    with pytest.warns(PocketsimWarning, match=r"storage\['bag'\]\[1\] is a object.*saved before is kept"):
        sim.wait(1)
    assert after_a_relaunch(sim) == {"bag": ["owl"], "best": 3}


def test_changes_that_compare_equal_or_lie_in_an_array_are_saved():
    sim, cells = play(Layer), np.zeros(2, int)
    sim.storage.update(flag=1, flags=[1], board={"cells": cells})
    sim.wait(1)
    sim.storage["flag"] = sim.storage["flags"][0] = True
    cells[1] = 7
    assert repr(after_a_relaunch(sim)) == "{'flag': True, 'flags': [True], 'board': {'cells': [0, 7]}}"


def test_an_enum_is_stored_as_its_value():
    sim = play(Layer)
    sim.storage["a"] = [enum.IntEnum("Level", "EASY").EASY, enum.Enum("Mode", {"FAST": "fast"}, type=str).FAST]
    assert repr(sim.storage["a"]) == "[1, 'fast']"


_ACTIONS = st.tuples(st.sampled_from(["store", "hold", "append", "delete", "step"]), st.sampled_from("ab"))


@given(st.lists(_ACTIONS, max_size=20))
def test_storage_saves_what_a_plain_dict_would_hold(actions):
    def run(mapping, step):
        held = []
        for number, (action, key) in enumerate(actions):
            if action == "store":
                mapping[key] = held
            elif action == "hold":
                held = mapping.get(key, [])
            elif action == "append":
                held.append(number)
            elif action == "delete":
                mapping.pop(key, None)
            else:
                step()
        return mapping

    sim = play(Layer)
    run(sim.storage, sim.step)
    assert after_a_relaunch(sim) == run({}, lambda: None)


@pytest.mark.parametrize("make", [lambda: np.zeros(2, int), lambda: array.array("i", [0, 0])])
@pytest.mark.parametrize("wrap", [lambda cells: cells, lambda cells: (cells,), lambda cells: {"in": [cells]}])
def test_an_array_is_followed_wherever_it_lies(make, wrap):
    sim = play(Layer)
    cells = make()
    sim.storage["a"] = wrap(cells)
    sim.wait(2)
    cells[1] = 7
    assert after_a_relaunch(sim) == json.loads(json.dumps({"a": wrap([0, 7])}))


def test_an_array_without_dimensions_is_followed_too():
    sim = play(Layer)
    count = sim.storage["count"] = np.array(1)
    sim.wait(1)
    count += 1
    assert after_a_relaunch(sim) == {"count": 2}


def test_a_row_of_an_array_s_copy_stays_in_storage_when_the_array_changes():
    sim = play(Layer)
    cells = sim.storage["cells"] = np.zeros((2, 2), int)
    row = sim.storage["cells"][1]
    cells[0, 0] = 1
    sim.wait(1)
    row[1] = 2
    assert after_a_relaunch(sim) == {"cells": [[1, 0], [0, 2]]}


def test_a_part_of_a_converted_value_s_copy_stays_in_storage_when_the_original_changes():
    sim = play(Layer)
    hero = sim.storage["hero"] = {"place": (1, 2), "pets": [{"tricks": []}]}
    tricks = sim.storage["hero"]["pets"][0]["tricks"]
    sim.storage["hero"]["gold"] = 5
    hero["place"] = (3, 4)
    hero["riding"] = hero["pets"].pop()
    sim.wait(1)
    tricks.append("sit")
    saved = {"place": [3, 4], "pets": [], "gold": 5, "riding": {"tricks": ["sit"]}}
    assert after_a_relaunch(sim) == {"hero": saved}


def test_changing_one_key_through_both_a_converted_dict_and_its_copy_gives_a_warning():
    sim = play(Layer)
    hero = sim.storage["hero"] = {"place": (1, 2), "gold": 0}
    sim.storage["hero"]["gold"] += 5
    hero["gold"] += 1
    with pytest.warns(PocketsimWarning, match="changed both"):
        sim.step()


def test_a_change_of_type_or_order_alone_is_saved_long_after_the_last_change():
    sim = play(Layer)
    sim.storage.update(flags=[1], order={"a": 1, "b": 2})
    sim.wait(3)
    sim.storage["flags"][0] = True
    sim.storage["order"]["a"] = sim.storage["order"].pop("a")
    assert repr(after_a_relaunch(sim)) == "{'flags': [True], 'order': {'b': 2, 'a': 1}}"


def test_a_value_that_goes_wrong_a_second_time_is_reported_again():
    sim = play(Layer)
    bag = sim.storage["bag"] = []
    for _ in range(2):
        bag.append({"a set"})
        with pytest.warns(PocketsimWarning, match="is a set"):
            sim.wait(1)
        bag.clear()
        sim.wait(1)


@given(
    st.lists(st.tuples(st.sampled_from(["original", "copy", "nest", "move", "step"]), st.integers(0, 9)), max_size=15)
)
def test_what_is_added_through_any_part_of_a_converted_value_is_saved_or_reported(actions):
    def lists_in(value):
        inner = [found for item in value if type(item) is list for found in lists_in(item)]
        return [value, *inner]

    sim = play(Layer)
    original = sim.storage["a"] = [(0.5,), [], []]
    copies = lists_in(sim.storage["a"])
    added = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for number, (action, choice) in enumerate(actions):
            parts = copies if action == "copy" else lists_in(original)
            part = parts[choice % len(parts)]
            if action == "step":
                sim.step()
                copies += lists_in(sim.storage["a"])
            elif action == "nest":
                part.append([])
            elif action == "move":
                part.reverse()
            else:
                part.append(f"<{number}>")
                added.append(f"<{number}>")
        saved = repr(after_a_relaunch(sim))
    assert caught or all(text in saved for text in added)
