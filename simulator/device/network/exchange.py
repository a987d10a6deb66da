"""`Exchange`: one request with its reply, and the responses that stand for failures."""

from __future__ import annotations

from dataclasses import dataclass

from engine.device.network import MAX_BODY_BYTES, Fetch, Request, Response

# The same words in a test, the window and a browser, so that a game that shows them looks the same in each.
OFFLINE = Response(0, error="There is no connection.")
TIMED_OUT = Response(0, error="The server did not answer in time.")
TOO_LARGE = Response(0, error=f"The reply is over the limit of {MAX_BODY_BYTES:,} bytes.")
NOT_SENT = Response(0, error="The request was made during a replay or a reload, and so was not sent.")

MIN_FRAMES = 2  # from a request to its reply: one in which a route is chosen, and one that delivers the event


@dataclass
class Exchange:
    """A request of this run. Frames are the device's."""

    number: int  # counts from 1
    request: Request
    made_at: int
    deadline: int  # the frame in which it times out
    fetch: Fetch | None  # None once it has its reply, or its launch has ended
    planned: tuple[Response, int] | None = None  # the reply, once it is known, and the frame that it is due in
    was_offline: bool = False  # so that it needed no route
    is_answered: bool = False  # its reply is in the queue of events
    response: Response | None = None
    replied_at: int = 0
