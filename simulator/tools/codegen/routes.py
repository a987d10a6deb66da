"""Writes the replies of a recording as calls of `sim.route`."""

from __future__ import annotations

import ast
import json
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from engine.device.network import Response
from simulator.device.network.events import response_of
from simulator.device.network.exchange import MIN_FRAMES, OFFLINE, Exchange
from simulator.device.services.network import pattern_for
from simulator.device.steps import Step, call
from simulator.recording.format import EventLine
from simulator.tools.source import literal, seconds, stored_literal

_USUAL_DELAY = 0.1


def routes_by_action(exchanges: Sequence[Exchange], starts: Sequence[int]) -> list[list[Step]]:
    """For each action, given the frame at which it starts, the routes for the requests that it leads to."""
    by_action: list[dict[str, list[Exchange]]] = [{} for _ in starts]
    for exchange in exchanges:
        if not exchange.was_offline:
            by_url = by_action[bisect_right(starts, exchange.made_at) - 1]
            by_url.setdefault(exchange.request.url, []).append(exchange)
    in_force: dict[str, list[Step]] = {}  # by address
    steps: list[list[Step]] = []
    for by_url in by_action:
        steps.append([])
        for url, alike in by_url.items():
            routes = _routes_for(pattern_for(url), alike)
            if routes[0].options.get("once"):
                steps[-1] += routes
            elif routes != in_force.get(url):
                steps[-1] += routes
                in_force[url] = routes
    return steps


def routes_by_frame(replies: Sequence[EventLine]) -> dict[int, list[Step]]:
    """For a tool that sends the other events as steps: a route for each reply, at the frame of its request."""
    steps: dict[int, list[Step]] = {}
    for frame, (_, data) in sorted(replies, key=lambda line: line.event.data["request"]):
        if "waited" in data:
            waited = min(max(data["waited"], MIN_FRAMES), frame + 1)
            options = _reply_options(response_of(data), waited)
            route = call("route", pattern_for(data["url"]), **options, once=True)
            steps.setdefault(frame + 1 - waited, []).append(route)
    return steps


def _routes_for(pattern: str, exchanges: list[Exchange]) -> list[Step]:
    """One route if it will do, or else one for each method, or else one for each request."""
    replies = [(exchange.request.method, _options(exchange)) for exchange in exchanges]
    if all(options == replies[0][1] for _, options in replies):
        return [call("route", pattern, **replies[0][1])]
    by_method = dict(replies)
    if all(options == by_method[method] for method, options in replies):
        return [call("route", pattern, method=method, **options) for method, options in by_method.items()]
    return [call("route", pattern, **options, once=True) for _, options in replies]


def _options(exchange: Exchange) -> dict[str, Any]:
    response = exchange.response
    if response is None:  # the recording, or the launch, ended first
        return {"status": 0, "delay": seconds(exchange.deadline - exchange.made_at)}
    return _reply_options(response, exchange.replied_at - exchange.made_at)


def _reply_options(response: Response, frames: int) -> dict[str, Any]:
    options = _body_option(response.body) if response.body else {}
    if response.status != 200:
        options["status"] = response.status
    if response.error and response != OFFLINE:
        options["error"] = response.error
    delay = seconds(max(frames, MIN_FRAMES))
    if delay != _USUAL_DELAY:
        options["delay"] = delay
    return options


def _body_option(body: bytes) -> dict[str, Any]:
    """`json=` where that gives the very same bytes, since a game may read them as text."""
    try:
        text = body.decode()
    except UnicodeDecodeError:
        return {"body": body}
    with suppress(ValueError, SyntaxError, RecursionError, MemoryError):
        value = json.loads(text)
        is_same = isinstance(value, (dict, list)) and json.dumps(value, allow_nan=False) == text
        if is_same and literal(value) == stored_literal(value):  # `literal` writes 1.0 as 1
            ast.parse(f"route(json={literal(value)})")  # Python's source allows less nesting than JSON does
            return {"json": value}
    return {"body": text}
