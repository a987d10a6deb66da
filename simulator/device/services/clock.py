"""The device's clock, which runs with simulated time, and the real one that it follows in live play."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta, tzinfo
from random import Random
from typing import TYPE_CHECKING, Any

from engine.errors import InvalidValueError
from engine.events import FRAME_RATE
from engine.host import context
from simulator.device.dates import DeviceDatetime
from simulator.device.moments import EPOCH, MICROSECOND, Moment, parse_moment
from simulator.device.service import MAX_NUMBER, Data, EventType, LaunchSetting, MonkeyMove, RealEnd, Service
from simulator.device.steps import Step, call, wait
from simulator.device.waiting import is_in_while_loop

if TYPE_CHECKING:
    from simulator.device.device import Device
    from simulator.device.launch_options import LaunchOptions

DEFAULT_NOW = "2027-01-01T09:41:00+00:00"
HOUR = 3600
DAY = 24 * HOUR

# Lengths of time are whole microseconds, so that they are the same on every machine.
SECOND = 1_000_000
FRAME = SECOND // FRAME_RATE
UPTIME_AT_LAUNCH = 1000 * SECOND  # not 0, since games take `last_shot = 0` for long ago
TOLERANCE = SECOND  # by which live play may fall behind without a correction
SAME_CLOCK = 60 * SECOND  # a device that goes live this close to the real time is meant to show it

READS_PER_LOOK = 100  # in one frame, between looks at whether the game is waiting
MAX_FREE_READS = 50_000  # in one frame; after them the game counts as waiting, whatever its loop
SHORTEST_WAIT = 1000


class _ClockEvent(EventType):
    def why_undelivered(self, data: Data, device: Device) -> str:
        return ""


class _SetClock(_ClockEvent):
    def check(self, data: Data) -> dict[str, Any]:
        return {"now": _as_text(super().check(data)["now"])}

    def as_call(self, data: Data) -> Step:
        return call("set_clock", data["now"])


class _TimePasses(_ClockEvent):
    def check(self, data: Data) -> dict[str, Any]:
        values = super().check(data)
        if values["seconds"] < 0:
            raise InvalidValueError(f"{self.kind!r} takes seconds from 0 up. To go back, use 'set_clock'.")
        return values

    def detail(self, data: Data) -> str:
        return f"by {timedelta(seconds=round(data['seconds']))}"


def _as_text(when: object) -> str:
    return str(parse_moment(when))


def _reads_clock(device: Device) -> bool:
    return device.service(DeviceClock).is_used


def _change_time(device: Device, random: Random) -> Iterator[Step]:
    if random.random() < 0.2:
        earlier = device.clock.peek().replace(microsecond=0) - timedelta(seconds=random.choice((HOUR, DAY)))
        yield call("send", "set_clock", now=_as_text(earlier))
    else:
        yield call("send", "skip_time", seconds=random.choice((60, HOUR, DAY, DAY, 2 * DAY, 31 * DAY)))
    yield wait(1)


class WallClock(RealEnd):
    """The real time. One serves all the sessions that a rewind or a reload makes of a launch."""

    def __init__(self, read: Callable[[], float] = time.time, sleep: Callable[[float], None] = time.sleep) -> None:
        self.lead: int | None = None
        """How far the launch is meant to be ahead of the real time, as with `--now`."""
        self.sleep = sleep
        self._read = read

    def restarted(self) -> WallClock:
        """The same time, for a new launch."""
        return WallClock(self._read, self.sleep)

    def microseconds(self) -> int:
        """Since 1970."""
        return round(self._read() * SECOND)


class DeviceClock(Service):
    """The date, the time and the time zone.

    Time stands still within a frame, unless the game waits. A frame then lasts as long as the game waited in it.
    """

    name = "clock"
    events = (
        _SetClock("set_clock", {"now": str}, needs_game=False),
        _TimePasses("skip_time", {"seconds": float}, needs_game=False),
        _TimePasses("correct_clock", {"seconds": float}, needs_game=False),
    )
    moves = (MonkeyMove("change_time", _change_time, usual_weight=2, is_possible=_reads_clock),)
    settings = (LaunchSetting("now", DEFAULT_NOW, _as_text),)

    def __init__(self, device: Device, options: LaunchOptions) -> None:
        super().__init__(device, options)
        self.is_used = False
        self._set_to = parse_moment(options.settings["now"])
        self._boot = self._set_to.microseconds - UPTIME_AT_LAUNCH  # the time at which the uptime was 0
        self._extra = UPTIME_AT_LAUNCH  # the uptime that the count of frames does not account for
        self._jumped = 0  # the sum of the jumps that were asked for
        self._thread = threading.get_ident()
        self._frame = 0  # in which the following were counted
        self._waited = 0
        self._reads = 0
        self._is_waiting = False

    # For the game

    @property
    def now(self) -> datetime:
        """The time in the device's zone."""
        now: datetime = DeviceDatetime.at(self.read(), self.zone)
        return now

    @property
    def zone(self) -> tzinfo:
        """The device's time zone."""
        self.is_used = True
        return self._setting()[0].zone()

    def read(self) -> int:
        """Microseconds since 1970."""
        return self._setting()[1] + self.read_uptime()

    def read_uptime(self) -> int:
        """Microseconds that never go back, whatever the clock is set to."""
        self.is_used = True
        if self._is_games_thread():
            self._begin_frame()
            self._reads += 1
            if self._reads % READS_PER_LOOK == 0:
                self._is_waiting = self._reads >= MAX_FREE_READS or is_in_while_loop()
            if self._is_waiting:  # the steps grow, so that a long wait takes few reads
                self._wait(min(max(self._waited // 1000, SHORTEST_WAIT), SECOND))
        return self._uptime()

    def sleep(self, seconds: float) -> None:
        """Let time pass within this frame. That takes real time only in live play, or on a thread of the game's."""
        if not seconds >= 0:
            raise ValueError("sleep length must be non-negative")
        if self._is_games_thread():
            self._begin_frame()
            self._wait(max(round(seconds * SECOND), 1 if seconds else 0))
        else:
            time.sleep(seconds)

    # For tests, tools and hosts

    def peek(self) -> datetime:
        """The time, without counting as the game's reading of it."""
        moment, boot = self._setting()
        return (EPOCH + (boot + self._uptime()) * MICROSECOND).astimezone(moment.zone())

    def connect(self, end: RealEnd) -> None:
        super().connect(end)
        if isinstance(end, WallClock) and end.lead is None:
            lead = self._boot + self._uptime() - self._jumped - end.microseconds()
            end.lead = 0 if abs(lead) < SAME_CLOCK else lead

    def seconds_behind(self) -> float | None:
        """By how much live play has fallen behind the real time, if that calls for a correction."""
        if isinstance(self.end, WallClock):
            behind = self.end.microseconds() + (self.end.lead or 0) + self._jumped - self._boot - self._uptime()
            if behind > TOLERANCE:
                return min(round(behind / SECOND, 3), MAX_NUMBER)
        return None

    # Events

    def set_clock(self, now: str) -> None:
        """The clock is set, as it was before this frame."""
        self._set_to = parse_moment(now)
        before = self._boot
        self._boot = self._set_to.microseconds - self._uptime(frames_ago=1)
        self._jumped += self._boot - before

    def skip_time(self, seconds: float) -> None:
        """Time passes with no frames."""
        self.correct_clock(seconds)
        self._jumped += round(seconds * SECOND)

    def correct_clock(self, seconds: float) -> None:
        """Real time has passed with no frames, or with too few."""
        self._extra += round(seconds * SECOND)

    def _setting(self) -> tuple[Moment, int]:
        """What the clock was last set to, and the boot time. Between steps, a test sees at once what it has set."""
        for event in reversed(self.device.pending):
            if event.kind == "set_clock" and not context.running.get():
                moment = parse_moment(event.data["now"])
                return moment, moment.microseconds - self._uptime()
        return self._set_to, self._boot

    def _uptime(self, frames_ago: int = 0) -> int:
        frame = self.device.frame - frames_ago
        waited = self._waited if frame <= self._frame else max(self._waited - FRAME, 0)
        return frame * SECOND // FRAME_RATE + self._extra + waited

    def _begin_frame(self) -> None:
        if self._frame != self.device.frame:
            self._frame = self.device.frame
            self._extra += max(self._waited - FRAME, 0)
            self._waited = 0
            self._reads = 0
            self._is_waiting = False

    def _wait(self, microseconds: int) -> None:
        self._waited += microseconds
        if isinstance(self.end, WallClock):
            self.end.sleep(microseconds / SECOND)

    def _is_games_thread(self) -> bool:
        return context.running.get() is not None or threading.get_ident() == self._thread
