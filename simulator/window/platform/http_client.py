"""`HttpClient`: the window's real requests, made by aiohttp on a thread of their own."""

from __future__ import annotations

import queue
import threading
from typing import TYPE_CHECKING, NamedTuple

from engine.device.network import MAX_BODY_BYTES, Request, Response
from simulator.device.network.connection import Finish
from simulator.device.network.exchange import OFFLINE, TIMED_OUT, TOO_LARGE

if TYPE_CHECKING:
    from concurrent.futures import Future

CLOSING_SECONDS = 3  # for a request that is on its way when the window closes, such as a last score


class _QueuedRequest(NamedTuple):
    request: Request
    headers: dict[str, str]
    timeout: float
    finish: Finish


class HttpClient:
    """The thread starts with the first request, and imports aiohttp itself, since that takes many frames."""

    def __init__(self) -> None:
        self._jobs: queue.SimpleQueue[_QueuedRequest | None] = queue.SimpleQueue()
        self._thread: threading.Thread | None = None

    def send(self, request: Request, headers: dict[str, str], timeout: float, finish: Finish) -> None:
        """Start a request, and return at once."""
        self._jobs.put(_QueuedRequest(request, headers, timeout, finish))
        if self._thread is None:
            self._thread = threading.Thread(target=self._run, name="pocketsim network", daemon=True)
            self._thread.start()

    def close(self) -> None:
        """Give the unfinished requests a moment, and end the thread."""
        if self._thread:
            self._jobs.put(None)
            self._thread.join(CLOSING_SECONDS)
            self._thread = None

    def _run(self) -> None:
        import asyncio  # it takes 25 ms, and most games make no request

        loop = asyncio.new_event_loop()
        runner = threading.Thread(target=loop.run_forever, name="pocketsim requests", daemon=True)
        runner.start()
        unfinished: list[Future[None]] = []
        while job := self._jobs.get():
            unfinished = [future for future in unfinished if not future.done()]
            unfinished.append(asyncio.run_coroutine_threadsafe(_carry_out(job), loop))
        for future in unfinished:
            future.result()
        loop.call_soon_threadsafe(loop.stop)
        runner.join()
        loop.close()


async def _carry_out(job: _QueuedRequest) -> None:
    import aiohttp

    try:
        response = await _exchange(job)
    except TimeoutError:
        response = TIMED_OUT
    except (aiohttp.ClientError, OSError, ValueError) as error:
        # The game is told no more than a browser would tell it. Some of aiohttp's errors show the request's headers.
        reason = error.os_error if isinstance(error, aiohttp.ClientConnectorError) else type(error).__name__
        print(f"{job.request.method} {job.request.url} failed: {reason}", flush=True)
        response = OFFLINE
    job.finish(response)


async def _exchange(job: _QueuedRequest) -> Response:
    """A session for each request keeps no cookies, and never retries on a stale connection."""
    import aiohttp

    request = job.request
    async with (
        aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=job.timeout)) as session,
        session.request(request.method, request.url, data=request.body or None, headers=job.headers) as reply,
    ):
        body = bytearray()
        async for chunk in reply.content.iter_any():
            body += chunk
            if len(body) > MAX_BODY_BYTES:
                return TOO_LARGE
        return Response(reply.status, bytes(body))
