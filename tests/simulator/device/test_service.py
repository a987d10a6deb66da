"""A new input is one service and one line in the table: here is one, and all that then works with it."""

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass
from unittest.mock import patch

import pytest

from engine import InvalidValueError, Layer
from engine.events import SENSOR
from engine.layers.handlers import HANDLERS, HandlerSpec
from simulator import Simulator
from simulator.device.launch_options import LaunchOptions
from simulator.device.service import Effect, EffectType, EventType, Label, LaunchSetting, MonkeyMove, RealEnd, Service
from simulator.device.services.table import SERVICES, event_types, monkey_moves
from simulator.device.steps import call, wait
from simulator.recording.format import RecordingError
from simulator.session.session import Session
from simulator.tools.codegen import generate_test
from simulator.tools.monkey import run_monkey
from simulator.tools.trace.event_log import EventLog

GAME = """
from engine import *

class Weather(Layer):
    said = "Waiting"

    def on_pressure(self, pressure):
        self.said = f"Pressure {pressure}"
        assert pressure < 1050, "too high"

    def on_render(self, canvas):
        canvas.text(self.said, 10, 10)

game = Game(Weather)
"""


def change_the_weather(device, random):
    yield call("send", "pressure", hectopascals=random.randint(950, 1099))
    yield wait(1)


def whole_metres(value):
    if not isinstance(value, int):
        raise InvalidValueError(f"altitude is {value!r}. It takes whole metres.")
    return value


@pytest.fixture
def barometer():
    with patch.dict(HANDLERS):

        class Barometer(Service):
            name = "barometer"
            new_handlers = {"on_pressure": HandlerSpec(SENSOR, "pressure")}
            events = (EventType("pressure", {"hectopascals": int}, handlers=("on_pressure",)),)
            effects = (
                EffectType(
                    "measure",
                    subject="the pressure",
                    did="was measured",
                    did_not="was not measured",
                    label=lambda effect, device: Label("sensor", "Measuring"),
                ),
            )
            moves = (MonkeyMove("weather", change_the_weather, wanted_weight=20, wanted_by=("on_pressure",)),)
            settings = (LaunchSetting("altitude", default=0, check=whole_metres),)

            def __init__(self, device, options):
                super().__init__(device, options)
                self.altitude = options.settings["altitude"]

            def pressure(self, hectopascals):
                self.tell("on_pressure", hectopascals - self.altitude // 8)

            def measure(self):
                self.emit(Effect("measure"))

        SERVICES.append(Barometer)
        yield Barometer
        SERVICES.remove(Barometer)


@pytest.fixture
def game(barometer, tmp_path):
    path = tmp_path / "game.py"
    path.write_text(GAME)
    return path


@pytest.fixture
def recording(game):
    sim = Simulator(game)
    sim.step(5)
    sim.send("pressure", hectopascals=990)
    sim.step(20)
    return sim.save_recording(game.with_name("run.jsonl"))


def test_its_event_reaches_a_handler_while_the_game_is_active(game):
    sim = Simulator(game)
    sim.send("pressure", hectopascals=990.0)
    sim.step()
    assert sim.texts == ["Pressure 990"]
    sim.lock()
    sim.send("pressure", hectopascals=1000)
    sim.step()
    assert sim.texts == ["Pressure 990"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "needs hectopascals"),
        ({"hectopascals": "high"}, "takes a whole number"),
        ({"hectopascals": 1, "hectopascal": 2}, "Did you mean 'hectopascals'"),
    ],
)
def test_its_fields_are_checked(game, fields, message):
    with pytest.raises(InvalidValueError, match=message):
        Simulator(game).send("pressure", **fields)


def test_it_is_recorded_and_replayed(recording):
    lines = [json.loads(line) for line in recording.read_text().splitlines()]
    assert {"frame": 5, "event": "pressure", "hectopascals": 990} in lines
    assert Simulator.replay(recording).texts == ["Pressure 990"]


def test_its_fields_are_checked_in_a_recording(recording):
    recording.write_text(recording.read_text().replace('"hectopascals":990', '"hectopascals":"low"'))
    with pytest.raises(RecordingError, match="takes a whole number"):
        Simulator.replay(recording)


def test_the_trace_labels_its_events_and_effects(game, barometer):
    sim = Simulator(game)
    log = EventLog(sim.session.device)
    sim.send("pressure", hectopascals=990)
    sim.step()
    sim.session.device.service(barometer).measure()
    with patch.object(log.rows, "add") as add:
        log.finish_frame()
    event, effect = (each.args for each in add.call_args_list)
    assert event[:4] == (1, "sensor", "Pressure", "hectopascals 990")
    assert effect[:4] == (1, "sensor", "Measuring", "")
    _, results = list(log.routes)[event[4]]
    assert len(results) == 1  # the layer's handler belongs to this row


def test_codegen_writes_it(recording):
    path = recording.with_name("test_run.py")
    generate_test(recording, path)
    source = path.read_text()
    assert 'sim.send("pressure", hectopascals=990)' in source
    assert "Pressure 990" in source


def test_the_monkey_plays_it(game):
    fault = run_monkey(game, frames=3000).fault
    assert "too high" in str(fault)


def test_its_launch_setting_is_checked_and_replayed(game):
    with pytest.raises(InvalidValueError, match="whole metres"):
        LaunchOptions(settings={"altitude": "high"})
    with pytest.raises(InvalidValueError, match="Did you mean 'altitude'"):
        LaunchOptions(settings={"altitud": 80})
    sim = Simulator.from_session(Session(game, settings={"altitude": 80}).launch())
    sim.send("pressure", hectopascals=990)
    sim.step()
    assert sim.texts == ["Pressure 980"]
    assert Simulator.replay(sim.save_recording(game.with_name("run.jsonl"))).texts == ["Pressure 980"]


@dataclass
class SlowInstrument(RealEnd):
    """Answers each request from a thread of its own."""

    requests: int = 0
    send: Callable = print

    def connect(self, send):
        self.send = send

    def perform(self, effect):
        self.requests += 1
        thread = threading.Thread(target=self.send, args=("pressure",), kwargs={"hectopascals": 1013})
        thread.start()
        thread.join()


def test_what_its_real_end_sends_is_recorded_so_that_a_replay_needs_no_end(game, barometer):
    instrument = SlowInstrument()
    sim = Simulator(game)
    device = sim.session.device
    device.connect({"barometer": instrument})
    device.event_listeners.append(lambda event: event and event.kind == "tilt" and device.service(barometer).measure())
    sim.tilt(0, 0, -1)
    assert (instrument.requests, sim.texts) == (1, ["Waiting"])
    sim.step()
    assert sim.texts == ["Pressure 1013"]
    assert Simulator.replay(sim.save_recording(game.with_name("run.jsonl")), verify=False).texts == ["Pressure 1013"]


def test_two_services_cannot_declare_one_event(barometer):
    SERVICES.append(barometer)
    try:
        with pytest.raises(TypeError, match=r"Barometer\.events has 'pressure'"):
            event_types()
    finally:
        SERVICES.remove(barometer)


def test_all_that_the_services_name_exists():
    for service in SERVICES:
        for event in service.events:
            assert callable(getattr(service, event.kind))
            assert all(hasattr(Layer, handler) for handler in event.handlers)  # so that editors complete it
            assert not event.has_method or callable(getattr(Simulator, event.kind))
    for move in monkey_moves().values():
        assert all(name in HANDLERS for name in move.wanted_by if name.startswith("on_"))
