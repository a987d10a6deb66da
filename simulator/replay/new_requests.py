"""`NewRequests`: answers the requests that a changed game makes, and that its recording has no reply to."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Sequence

from simulator.device.device import Device
from simulator.device.events import HardwareEvent, make_event
from simulator.device.network.events import REPLY, reply_fields
from simulator.device.network.exchange import MIN_FRAMES, OFFLINE, Exchange
from simulator.recording.format import EventLine
from simulator.replay.journey import Journey, request_name
from simulator.session.observers import RunObserver


class NewRequests(RunObserver):
    """Each fails as if offline, as one with no route does in a test. Otherwise the game would wait for ever."""

    def __init__(self, device: Device, journey: Journey) -> None:
        self.replies: list[EventLine] = []
        """The failures that the game has been given."""
        self._device = device
        self._recorded = journey.requests or {}
        self._answered_urls = {line.event.data["url"] for line in journey.events if line.event.kind == REPLY.kind}
        self._made: Counter[str] = Counter()
        self._seen = 0  # of the network's exchanges
        self._surplus: deque[Exchange] = deque()  # each is one more of its name than was recorded
        self._queued: list[HardwareEvent] = []

    @property
    def failed(self) -> list[str]:
        """The names of the requests that it has answered, each once."""
        names = [request_name(line.event.data["method"], line.event.data["url"]) for line in self.replies]
        return list(dict.fromkeys(names))

    @property
    def never_made(self) -> list[str]:
        """The names of the recording's requests that the game has not made at all."""
        return [name for name in self._recorded if name not in self._made]

    def on_events(self, events: Sequence[HardwareEvent]) -> None:
        self.replies += [EventLine(self._device.frame, event) for event in self._queued]
        self._queued = []

    def on_frame(self, device: Device) -> None:
        exchanges = device.network.exchanges
        while self._seen < len(exchanges):
            self._note(exchanges[self._seen])
            self._seen += 1
        next_frame = device.frame + 1
        while self._surplus and self._surplus[0].made_at + MIN_FRAMES <= next_frame:
            exchange = self._newest_like(self._surplus.popleft())
            if exchange:
                exchange.is_answered = True
                self._queued.append(make_event(REPLY.kind, reply_fields(exchange, OFFLINE, next_frame)))
                device.send(self._queued[-1])

    def _note(self, exchange: Exchange) -> None:
        name = _name_of(exchange)
        self._made[name] += 1
        if self._made[name] > self._recorded.get(name, 0):
            self._surplus.append(exchange)

    def _newest_like(self, surplus: Exchange) -> Exchange | None:
        """The waiting request of that name which the edit most likely added: one with a new query, or else the last."""
        waiting = self._device.network.unanswered
        alike = [each for each in waiting if each.number <= surplus.number and _name_of(each) == _name_of(surplus)]
        with_new_query = [each for each in alike if each.request.url not in self._answered_urls]
        return next(reversed(with_new_query or alike), None)


def _name_of(exchange: Exchange) -> str:
    return request_name(exchange.request.method, exchange.request.url)
