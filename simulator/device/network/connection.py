"""`Connection`: the network's real end, which a host keeps from one session to the next."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from engine.device.network import Request, Response
from simulator.device.network.exchange import NOT_SENT, Exchange
from simulator.device.service import RealEnd

KEPT_REPLIES = 100  # that a game has had, in case it is rewound to before them

Finish = Callable[[Response], None]
Transport = Callable[[Request, dict[str, str], float, Finish], None]
"""Starts a request, given its headers and its timeout. It returns at once, and later calls `Finish` on any thread."""


@dataclass
class _Sent:
    request: Request
    response: Response | None = None

    def finish(self, response: Response) -> None:
        self.response = response


class Connection(RealEnd):
    """Sends requests, and remembers them.

    A rewind or a reload plays into a new session, whose game makes its requests again without sending them. Those that
    are still waiting when play goes on get the reply to the request that did leave.
    """

    def __init__(self, transport: Transport) -> None:
        self.delay = 0.0
        """Seconds added to each reply, to try a slow network."""
        self._transport = transport
        self._sent: list[_Sent] = []  # oldest first
        self._waiting: dict[int, _Sent] = {}  # by the number that the current session gave each
        self._numbers: dict[int, _Sent] = {}  # by the number that each was sent with

    def send(self, exchange: Exchange, headers: dict[str, str], timeout: float) -> None:
        """Start a request of live play."""
        sent = _Sent(exchange.request)
        self._waiting[exchange.number] = sent
        self._numbers[exchange.number] = sent
        self._sent.append(sent)
        if len(self._sent) > 2 * KEPT_REPLIES:
            self._forget_old_replies()
        self._transport(exchange.request, headers, timeout, sent.finish)

    def take_over(self, exchanges: list[Exchange]) -> None:
        """Serve a new session, in which these requests are waiting."""
        self._waiting = {}
        for exchange in exchanges:
            self._waiting[exchange.number] = self._sent_before(exchange) or _Sent(exchange.request, NOT_SENT)

    def take_reply(self, exchange: Exchange) -> Response | None:
        """Its response, if that has come."""
        sent = self._waiting.get(exchange.number)
        if sent is None:
            return NOT_SENT
        response = sent.response
        if response:
            del self._waiting[exchange.number]
        return response

    def _sent_before(self, exchange: Exchange) -> _Sent | None:
        """The same request. An edit to the game may have given it another number."""
        same_number = self._numbers.get(exchange.number)
        claimed = set(map(id, self._waiting.values()))
        for sent in (same_number, *reversed(self._sent)):
            if sent and sent.request == exchange.request and id(sent) not in claimed:
                return sent
        return None

    def _forget_old_replies(self) -> None:
        unfinished = [sent for sent in self._sent[:-KEPT_REPLIES] if sent.response is None]
        self._sent = unfinished + self._sent[-KEPT_REPLIES:]
        kept = set(map(id, self._sent))
        self._numbers = {number: sent for number, sent in self._numbers.items() if id(sent) in kept}
