"""The methods with which a test answers a game's requests, and reads what left the game."""

from __future__ import annotations

from typing import Any

from engine.device.network import MAX_BODY_BYTES, MAX_TIMEOUT, METHODS, Request, Response, encode_body
from engine.errors import InvalidValueError, UsageError, choose
from engine.events import FRAME_RATE
from simulator.device.network.events import MAX_STATUS
from simulator.device.network.exchange import OFFLINE, TOO_LARGE
from simulator.device.network.routes import Route
from simulator.device.services.sharing import Shared
from simulator.session.session import Session


class NetworkMixin:
    """The part of `Simulator` that stands in for servers and for other apps."""

    session: Session

    def route(
        self,
        pattern: str,
        *,
        json: Any = None,
        body: str | bytes = "",
        status: int = 200,
        delay: float = 0.1,
        method: str | None = None,
        once: bool = False,
        error: str | None = None,
    ) -> None:
        """Answer the requests whose whole address matches a glob, `delay` seconds after each. The latest route wins.

        A `status` of 0 is a failure to connect, with `error` as its reason. Routes that serve `once` are used before
        all others, in the order given.
        """
        if not isinstance(pattern, str):
            raise UsageError(f'The pattern is {pattern!r:.60}. It takes a glob, such as "*/scores".')
        if not isinstance(status, int) or not (status == 0 or 100 <= status <= MAX_STATUS):
            raise InvalidValueError(f"status is {status!r:.40}. It takes one of HTTP's, or 0 for no connection.")
        if error is not None and (status or not isinstance(error, str)):
            raise UsageError("error= is the text of a failure to connect, so it goes with status=0.")
        data, _ = encode_body(json, None if json is not None and body == "" else body)
        if status == 0:
            response = Response(0, error=error) if error else OFFLINE
        elif len(data) > MAX_BODY_BYTES:
            response = TOO_LARGE
        else:
            response = Response(int(status), data)
        if method is not None:
            method = choose("HTTP method", str(method).upper(), METHODS)
        route = Route(pattern, method, response, frames=round(_checked_delay(delay) * FRAME_RATE))
        self.session.device.network.routes.add(route, once=once)

    def set_online(self, online: bool) -> None:
        """Give the device a network, or take it away. Without one every request fails, even those on their way."""
        self.session.send("set_online", online=online)
        self.session.step()

    def set_network_delay(self, seconds: float) -> None:
        """Make the network slow: later requests wait this much longer than their routes say."""
        self.session.device.network.delay = _checked_delay(seconds)

    @property
    def requests(self) -> list[Request]:
        """Every request that the game has made, oldest first, each with `method`, `url`, `body` and `json()`."""
        return [exchange.request for exchange in self.session.device.network.exchanges]

    @property
    def opened_urls(self) -> list[str]:
        """The addresses that the game has given to `open_url`."""
        return list(self.session.device.sharing.opened_urls)

    @property
    def shared(self) -> list[Shared]:
        """What the game has given to `share`, each as `(text, url)`."""
        return list(self.session.device.sharing.shared)

    @property
    def shared_recordings(self) -> int:
        """How many times the game has called `share_recording`."""
        return self.session.device.sharing.shared_recordings


def _checked_delay(seconds: Any) -> float:
    if not isinstance(seconds, (int, float)) or not 0 <= seconds <= 100 * MAX_TIMEOUT:
        raise InvalidValueError(f"The delay is {seconds!r:.40}. It takes seconds, from 0 to {100 * MAX_TIMEOUT:,}.")
    return seconds
