"""`Routes`: the replies that a test has prepared."""

from __future__ import annotations

from fnmatch import fnmatchcase
from typing import NamedTuple

from engine.device.network import Request, Response


class Route(NamedTuple):
    """The reply to the requests that match."""

    pattern: str
    method: str | None  # None for any
    response: Response
    frames: int  # after the request

    def matches(self, request: Request) -> bool:
        """An address matches itself, even if it has brackets."""
        is_address = request.url == self.pattern or fnmatchcase(request.url, self.pattern)
        return is_address and self.method in (None, request.method)


class Routes:
    """Those that serve once come first, in the order given. Of the rest, the latest wins."""

    def __init__(self) -> None:
        self._once: list[Route] = []
        self._lasting: dict[tuple[str, str | None], Route] = {}

    def add(self, route: Route, *, once: bool) -> None:
        """Add a route."""
        if once:
            self._once.append(route)
            return
        key = route.pattern, route.method
        self._lasting.pop(key, None)
        self._lasting[key] = route

    def take(self, request: Request) -> Route | None:
        """The route that answers this request."""
        for index, route in enumerate(self._once):
            if route.matches(request):
                return self._once.pop(index)
        return next((route for route in reversed(self._lasting.values()) if route.matches(request)), None)
