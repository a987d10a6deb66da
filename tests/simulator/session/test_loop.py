"""The run loop: its observers and its sources of input."""

import math

import pytest

from engine import Game, Layer
from simulator.device.events import make_event
from simulator.replay.playback import Playback
from simulator.session.loop import InputSource, PlayerInput
from simulator.session.observers import FrameProgress, RunObserver
from simulator.session.session import Session


class Play(Layer):
    def on_memory_warning(self):
        raise ZeroDivisionError


class Notes(RunObserver):
    def __init__(self, every=1):
        self.every = every
        self.frames = []
        self.events = []
        self.crashes = []

    def on_events(self, events):
        self.events += events

    def on_frame(self, device):
        self.frames.append(device.frame)

    def on_crash(self, device, error):
        self.crashes.append((device.frame, type(error)))


@pytest.fixture
def session():
    session = Session(Game(Play)).launch()
    yield session
    session.close()


def test_an_observer_sees_the_frames_that_it_asks_for_while_it_is_added(session):
    notes = Notes(every=10)
    with session.observed_by(notes):
        session.step(15)
        session.step(16)
    session.step(20)
    assert notes.frames == [10, 20, 30]


def test_a_method_that_is_not_overridden_is_never_called(session, monkeypatch):
    calls = []
    monkeypatch.setattr(RunObserver, "on_frame", lambda self, device: calls.append(device))
    session.add_observer(RunObserver())
    session.step(5)
    assert not calls


def test_observers_see_the_event_and_the_crash_but_not_the_frame_that_it_cut_short(session):
    notes = Notes()
    session.add_observer(notes)
    session.step()
    session.send("memory_warning")
    with pytest.raises(ZeroDivisionError):
        session.step(5)
    assert [event.kind for event in notes.events] == ["memory_warning"]
    assert notes.frames == [1]
    assert notes.crashes == [(2, ZeroDivisionError)]


def test_later_observers_still_see_the_frame_at_which_one_stops_the_step(session):
    notes = Notes()
    stopper = FrameProgress(lambda done, total, activity: session.stop(), 500, "Playing")
    with session.observed_by(stopper, notes):
        session.step(500)
    assert session.device.frame == notes.frames[-1] == 60


def test_a_source_is_asked_only_at_the_frames_that_it_names(session):
    asked = []

    class Twice(InputSource):
        def feed(self, loop):
            asked.append(loop.device.frame)
            return 7 if len(asked) == 1 else math.inf

    session.source = Twice()
    session.step(50)
    assert asked == [0, 7]


def test_only_a_players_frames_are_live_and_small_moves_are_dropped(session):
    assert not session.is_live
    notes = Notes()
    session.add_observer(notes)
    session.source = PlayerInput()
    session.source.queue.append(make_event("down", {"finger": 0, "x": 0, "y": 9}))
    for x in (1, 2, 20, 21):
        session.source.queue.append(make_event("move", {"finger": 0, "x": x, "y": 9}))
    session.step(3)
    assert session.is_live
    assert [event.data["x"] for event in notes.events] == [0, 2, 21]

    playback = Playback(session.recorder.snapshot(), game=Game(Play))
    playback.advance()
    assert playback.checked == 3
    assert not playback.session.is_live
