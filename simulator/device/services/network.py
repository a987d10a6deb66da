"""The network: a request is an effect, and its reply is an event.

The reply comes from a host's connection in live play, from the recording in a replay, and otherwise from a route.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from random import Random
from typing import TYPE_CHECKING, Any

from engine.device.network import Fetch, Request, Response
from engine.events import FRAME_RATE
from simulator.device.network.connection import Connection
from simulator.device.network.events import REPLY, REQUEST, SET_ONLINE, reply_fields, request_effect, response_of
from simulator.device.network.exchange import MIN_FRAMES, OFFLINE, TIMED_OUT, Exchange
from simulator.device.network.routes import Routes
from simulator.device.service import Data, MonkeyMove, RealEnd, Service
from simulator.device.steps import Step, call

if TYPE_CHECKING:
    from simulator.device.device import Device
    from simulator.device.launch_options import LaunchOptions

KEPT_IN_LIVE_PLAY = 100  # requests, for the inspector
EARLY_FRAMES = 10 * FRAME_RATE  # for which a recorded reply waits, if the game is later with its request than it was

_FAILURES: tuple[dict[str, Any], ...] = (
    {"status": 0},
    {"status": 404, "body": "Not Found"},
    {"status": 500, "body": "Internal Server Error"},
    {"status": 503},
)


def _uses_network(device: Device) -> bool:
    return device.service(Network).is_used


def _has_just_asked(device: Device) -> float:
    """A request made at launch gets its route in the first frame, so a move must come before that."""
    return 0.7 if not device.frame and _uses_network(device) else 0


def _disturb(device: Device, random: Random) -> Iterator[Step]:
    if not device.service(Network).is_online:
        yield call("set_online", True)
        return
    choice = random.random()
    if choice < 0.2:
        yield call("set_online", False)
    elif choice < 0.4:
        yield call("set_network_delay", random.choice((0, 1, 4)))
    else:
        yield call("route", "*", **random.choice(_FAILURES), delay=random.choice((0.1, 1, 4, 30)), once=True)


class Network(Service):
    """Keeps a game's requests, and brings each one its reply."""

    name = "network"
    events = (REPLY, SET_ONLINE)
    effects = (REQUEST,)
    moves = (MonkeyMove("network", _disturb, usual_weight=8, is_possible=_uses_network, urgency=_has_just_asked),)

    def __init__(self, device: Device, options: LaunchOptions) -> None:
        super().__init__(device, options)
        self.is_online = True
        self.is_used = False
        """Whether the game has made a request, or asked whether it is online."""
        self.routes = Routes()
        self.delay = 0.0
        """Seconds added to the reply of each route."""
        self.exchanges: list[Exchange] = []
        """Oldest first. Live play keeps only the latest."""
        self._connection: Connection | None = None
        self._count = 0
        self._waiting: dict[int, Exchange] = {}
        self._early: list[tuple[int, Data]] = []  # replies that came before their requests, each with its frame

    def connect(self, end: RealEnd) -> None:
        assert isinstance(end, Connection)
        super().connect(end)
        self._connection = end
        end.take_over(list(self._waiting.values()))

    @property
    def unanswered(self) -> list[Exchange]:
        """The running launch's requests for which no reply has come or is queued, oldest first."""
        return [exchange for exchange in self._waiting.values() if not exchange.is_answered]

    # For the engine

    @property
    def online(self) -> bool:
        """Whether there is a network, as the game asks it."""
        self.is_used = True
        return self.is_online

    def start(self, request: Request, headers: dict[str, str], timeout: float, fetch: Fetch) -> None:
        """Make a request. The headers go to the connection, and nowhere else."""
        frame = self.device.frame
        self._count += 1
        exchange = Exchange(self._count, request, frame, deadline=frame + round(timeout * FRAME_RATE), fetch=fetch)
        self.is_used = True
        self.is_busy = True
        self.exchanges.append(exchange)
        self._waiting[exchange.number] = exchange
        self.emit(request_effect(request))
        if self._take_early_reply(exchange):
            return
        if not self.is_online:
            exchange.planned = OFFLINE, 0
            exchange.was_offline = True
        elif self._connection and not self.device.is_replaying:
            del self.exchanges[:-KEPT_IN_LIVE_PLAY]
            self._connection.send(exchange, headers, timeout)

    # Events

    def reply(self, **data: Any) -> None:
        """A reply, or a failure, has come."""
        exchange = self._asked_for(data)
        if exchange:
            self._finish(exchange, data)
        elif data["request"] > self._count or self._may_be_renumbered(data):
            self._early.append((self.device.frame, data))

    def set_online(self, online: bool) -> None:
        """The network has come or gone. The requests that are on their way go with it."""
        self.is_online = online
        if not online:
            for exchange in self._waiting.values():
                exchange.planned = OFFLINE, 0
                exchange.was_offline |= self.device.frame < exchange.made_at + MIN_FRAMES

    # Each frame

    def after_frame(self) -> None:
        device = self.device
        self.is_busy = bool(self._waiting)
        if device.is_replaying:
            return
        for exchange in self._waiting.values():
            is_too_soon = device.frame + 1 < exchange.made_at + MIN_FRAMES
            if exchange.is_answered or is_too_soon:
                continue
            response = self._due_response(exchange, device.frame + 1)
            if response:
                exchange.is_answered = True
                device.receive(REPLY.kind, **reply_fields(exchange, response, device.frame + 1))

    def game_ended(self) -> None:
        for exchange in self._waiting.values():
            exchange.fetch = None
        self._waiting.clear()
        self._early.clear()

    def _due_response(self, exchange: Exchange, frame: int) -> Response | None:
        """What the request gets in this frame, if anything."""
        if exchange.planned is None:
            exchange.planned = self._real_reply(exchange) if self._connection else self._routed_reply(exchange)
        if exchange.planned and exchange.planned[1] <= frame:
            return exchange.planned[0]
        return TIMED_OUT if exchange.deadline <= frame else None

    def _real_reply(self, exchange: Exchange) -> tuple[Response, int] | None:
        assert self._connection
        response = self._connection.take_reply(exchange)
        if response is None:
            return None
        return response, self.device.frame + round(self._connection.delay * FRAME_RATE)

    def _routed_reply(self, exchange: Exchange) -> tuple[Response, int]:
        request = exchange.request
        due = exchange.made_at + round(self.delay * FRAME_RATE)
        route = self.routes.take(request)
        if route:
            return route.response, due + route.frames
        if self.device.runtime:
            address, has_query, _ = request.url.partition("?")
            pattern = json.dumps(pattern_for(address) + ("?*" if has_query else ""), ensure_ascii=False)
            self.device.runtime.warn_once(
                f"{request.method} {address} has no route, so it fails as if offline. Only live play uses the real "
                f"network. To answer it in a test, write: sim.route({pattern}, json={{...}})"
            )
        return OFFLINE, due

    def _asked_for(self, data: Data) -> Exchange | None:
        """The request that a reply is to. After an edit to the game, that may have another number or query."""
        exchange = self._waiting.get(data["request"])
        alike = [exchange] if exchange and _is_alike(exchange.request, data) else []
        if self._may_be_renumbered(data):
            alike += [other for other in self._waiting.values() if _is_alike(other.request, data)]
        same = [other for other in alike if other.request.url == data["url"]]
        return next(iter(same or alike), None)

    def _may_be_renumbered(self, data: Data) -> bool:
        """Whether a reply is a recording's, and so may be to a request that now has another number."""
        return self.device.is_replaying and not self._is_from_ended_launch(data)

    def _is_from_ended_launch(self, data: Data) -> bool:
        """Whether the reply is to a request of a launch that has ended."""
        index = data["request"] - self._count - 1  # from the end
        if not -len(self.exchanges) <= index < 0:
            return False
        exchange = self.exchanges[index]
        return exchange.fetch is None and exchange.response is None and _is_alike(exchange.request, data)

    def _take_early_reply(self, exchange: Exchange) -> bool:
        self._early = [(frame, data) for frame, data in self._early if frame + EARLY_FRAMES > exchange.made_at]
        for index, (_, data) in enumerate(self._early):
            if _is_alike(exchange.request, data):
                del self._early[index]
                self._finish(exchange, data)
                return True
        return False

    def _finish(self, exchange: Exchange, data: Data) -> None:
        del self._waiting[exchange.number]
        exchange.response = response_of(data)
        exchange.replied_at = self.device.frame
        exchange.planned = None
        if exchange.fetch:
            exchange.fetch.finish(exchange.response)
        exchange.fetch = None


def pattern_for(url: str) -> str:
    """A route's pattern for this address. A question mark is left as it is, since it matches itself."""
    return re.sub(r"[*\[]", r"[\g<0>]", url)


def _is_alike(request: Request, reply: Data) -> bool:
    return request.method == reply["method"] and request.url.partition("?")[0] == reply["url"].partition("?")[0]
