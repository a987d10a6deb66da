"""The browser's store, with a dict for localStorage."""

import pytest

from engine import Layer, PocketsimWarning
from simulator.web.host.saves import BrowserStore, Traits
from tests.simulator.web.host.pages import Page
from tests.spies import play

FIRST_RELEASE = '{"version": 1, "values": {"best": 7}}'


@pytest.fixture
def page():
    return Page()


def tab(page, id=None, address="/chess/", source="1", title="src"):
    return play(Layer, storage=BrowserStore(page, "src", id, Traits(address, source, title)))


def store(sim, **values):
    sim.storage.update(values)
    sim.step()


def test_two_tabs_keep_each_other_s_keys_and_a_replaced_value(page):
    one = tab(page)
    two = tab(page)
    store(one, best=90, name="Ann")
    with pytest.warns(PocketsimWarning, match="Another tab.*'best'"):
        store(two, best=5, muted=True)
    assert tab(page).storage == {"best": 5, "name": "Ann", "muted": True}
    assert ['"best": 90' in text for key, text in page.saved.items() if "conflict" in key] == [True]
    assert "another tab" in page.notices[0]


@pytest.mark.parametrize("id", [None, "racer"])
@pytest.mark.parametrize("other", [{"address": "/racer/", "source": "2"}, {"source": "2", "title": "Racer"}])
def test_another_game_of_the_same_name_has_a_save_of_its_own(page, id, other):
    store(tab(page), best=7)
    racer = tab(page, id, **other)
    assert racer.storage == {}
    store(racer, laps=3)
    assert tab(page).storage == {"best": 7}


@pytest.mark.parametrize("id", [None, "chess"])
@pytest.mark.parametrize("change", [{}, {"address": "/upload-2/"}, {"source": "2"}, {"title": "Chess"}])
def test_an_update_keeps_the_save(page, id, change):
    store(tab(page), best=7)
    assert tab(page, id, **change).storage == {"best": 7}


def test_each_upload_finds_the_latest_save(page):
    for number, address in enumerate(["/a/", "/b/", "/c/", "/a/"]):
        sim = tab(page, address=address)
        assert sim.storage.get("uploads", 0) == number
        store(sim, uploads=number + 1)


@pytest.mark.parametrize(("key", "id"), [("src", None), ("src", "chess"), ("chess", "chess")])
def test_a_save_of_the_first_release_is_copied_once(page, key, id):
    page.saved[f"pocketsim:{key}"] = FIRST_RELEASE
    sim = tab(page, id)
    assert sim.storage.pop("best") == 7
    sim.step()
    assert tab(page, id).storage == {}
    assert page.saved[f"pocketsim:{key}"] == FIRST_RELEASE


def test_a_damaged_save_is_reported_once(page):
    page.saved["pocketsim:src"] = "{"
    with pytest.warns(PocketsimWarning, match="damaged"):
        tab(page)
    assert tab(page).storage == {} and len(page.notices) == 1


def test_a_full_browser_still_opens_an_old_save_and_writes_when_there_is_room(page):
    page.saved["pocketsim:src"] = FIRST_RELEASE
    page.is_full = True
    sim = tab(page)
    with pytest.warns(PocketsimWarning, match="blocked or full"):
        store(sim, name="Ann")
    sim.wait(2)
    page.is_full = False
    sim.wait(1)
    assert tab(page).storage == {"best": 7, "name": "Ann"} and len(page.notices) == 1


def test_a_save_from_a_newer_release_is_left_alone(page):
    newer = page.saved["pocketsim/id/chess"] = '{"version": 2}'
    with pytest.warns(PocketsimWarning, match="newer"):
        store(tab(page, "chess"), best=1)
    assert list(page.saved.values()) == [newer] and "newer version" in page.notices[0]
