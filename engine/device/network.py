"""What `self.device.fetch` sends, and what it gives back."""

from __future__ import annotations

import json as json_module
import re
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Protocol, cast

from engine.assets.json_nesting import load_json
from engine.device.links import checked_url
from engine.errors import InvalidValueError, UsageError, choose
from engine.host import context
from engine.host.actions import call_action

MAX_BODY_BYTES = 1 << 20  # of a request or a reply, since a recording holds every reply
MAX_TIMEOUT = 600
METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")

_HEADER_NAME = r"[-!#$%&'*+.^_`|~0-9A-Za-z]+"
_HEADER_VALUE = r"[\t -~]*"


@dataclass(frozen=True)
class Request:
    """A request that a game made. Its headers are not kept, since they may hold a secret."""

    method: str
    url: str
    body: bytes = b""

    @property
    def text(self) -> str:
        """The body, read as UTF-8."""
        return self.body.decode(errors="replace")

    def json(self) -> Any:
        """The body, read as JSON."""
        return _parsed(self.text, f"The body of {self.method} {self.url}", "")


@dataclass(frozen=True, repr=False)
class Response:
    """A server's reply. If none came, `status` is 0 and `error` says why; otherwise `error` is None."""

    status: int
    body: bytes = b""
    error: str | None = None

    @property
    def ok(self) -> bool:
        """Whether the status is from 200 to 299."""
        return 200 <= self.status <= 299

    @property
    def text(self) -> str:
        """The body, read as UTF-8."""
        return self.body.decode("utf-8-sig", errors="replace")

    def json(self) -> Any:
        """The body, read as JSON. Raises a ValueError if it is not JSON."""
        return _parsed(self.text, f"The body of {self!r}", "" if self.ok else " Check response.ok first.")

    def __repr__(self) -> str:
        return f"<Response {self.status}: {self.error or f'{len(self.body):,} bytes'}>"


class _Owner(Protocol):
    tasks: list[Any]


class _LaunchWithLayers(Protocol):
    def owner(self) -> _Owner: ...


class Fetch:
    """A request on its way. Awaiting it gives the response. Its `then` belongs to a layer, as a timer's action does."""

    def __init__(self, then: Callable[[Response], object] | None) -> None:
        self.response: Response | None = None
        """None until the reply, or the failure, has come."""
        self.done = False
        """Whether the response has been handed over, or `cancel` was called."""
        self._then = then
        self._serial = context.next_serial()
        if then is None:
            return
        if not callable(then):
            raise UsageError(f"then is {then!r}. It takes a function of the response, such as then=self.show_scores.")
        cast(_LaunchWithLayers, context.runtime_for("fetch")).owner().tasks.append(self)

    def cancel(self) -> None:
        """Do not call `then`. The request has left already, and is not taken back."""
        self.done = True

    def finish(self, response: Response) -> None:
        """Take the response. The device calls this."""
        self.response = response
        if self._then is None:
            self.done = True

    def advance(self) -> None:
        """Call `then`, if the response has come. The engine calls this in each of the layer's updates."""
        if self.response and self._then:
            self.done = True
            call_action(self._then, self.response)

    def __await__(self) -> Generator[Any, None, Response]:
        while not self.done:
            yield self
        return self.response or Response(0, error="The request was cancelled.")

    def __hash__(self) -> int:
        return self._serial


def make_request(
    url: object, method: object, json: object, body: object, headers: object
) -> tuple[Request, dict[str, str]]:
    """A checked request, and its headers. It is refused wherever the window or a browser would refuse it."""
    address = checked_url(url, ("http", "https"), "fetch")
    verb = choose("HTTP method", method.upper() if isinstance(method, str) else method, METHODS)
    sent_headers = _checked_headers({} if headers is None else headers)
    if json is None and body is None:
        return Request(verb, address), sent_headers
    if verb == "HEAD":
        raise InvalidValueError('A HEAD request has no body. Leave out json= and body=, or use method="POST".')
    data, content_type = encode_body(json, body)
    if len(data) > MAX_BODY_BYTES:
        raise InvalidValueError(f"The request's body has {len(data):,} bytes. The limit is {MAX_BODY_BYTES:,}.")
    if "content-type" not in map(str.lower, sent_headers):
        sent_headers["Content-Type"] = content_type
    return Request("POST" if verb == "GET" else verb, address, data), sent_headers


def encode_body(json: object, body: object) -> tuple[bytes, str]:
    """The bytes and the content type for `json=` or `body=`."""
    if json is not None and body is not None:
        raise UsageError("Both json= and body= are given. Give one of them.")
    if json is not None:
        try:
            return json_module.dumps(json, allow_nan=False, default=_plain).encode(), "application/json"
        except (TypeError, ValueError, RecursionError) as error:
            raise InvalidValueError(
                f"json= cannot be written: {error}. It takes text, finite numbers, True, False, None, lists and dicts."
            ) from None
    if isinstance(body, str):
        return body.encode(errors="replace"), "text/plain; charset=utf-8"
    if isinstance(body, (bytes, bytearray, memoryview)):
        return bytes(body), "application/octet-stream"
    raise UsageError(f"body= takes text or bytes, not a {type(body).__name__}. For a dict or a list, use json=.")


def checked_timeout(timeout: Any) -> float:
    """Seconds to wait for a reply."""
    if not isinstance(timeout, Real) or not 0 < float(timeout) <= MAX_TIMEOUT:
        raise InvalidValueError(f"timeout is {timeout!r:.40}. It takes seconds, above 0 and up to {MAX_TIMEOUT}.")
    return float(timeout)


def _plain(value: Any) -> Any:
    """The storage and numpy's values, as json can write them."""
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"it holds a {type(value).__name__}")


def _checked_headers(headers: object) -> dict[str, str]:
    """No error shows a header's value."""
    if not isinstance(headers, Mapping):
        raise UsageError('headers= takes a dict, such as {"Authorization": "Bearer ..."}.')
    for name, value in headers.items():
        if not (isinstance(name, str) and re.fullmatch(_HEADER_NAME, name)):
            raise InvalidValueError('A header\'s name is one word of ASCII with no colon, such as "X-Api-Key".')
        if not (isinstance(value, str) and re.fullmatch(_HEADER_VALUE, value)):
            raise InvalidValueError(f"The header {name} takes one line of ASCII text. Send other values in the body.")
    return dict(headers)


def _parsed(text: str, subject: str, advice: str) -> Any:
    try:
        return load_json(text)
    except RecursionError as error:
        raise InvalidValueError(f"{subject} cannot be read as JSON: {error}.") from None
    except ValueError:
        raise InvalidValueError(f"{subject} is not JSON: {text!r:.60}.{advice}") from None
