"""The browser's network and sharing, as the real ends of a device's services."""

from __future__ import annotations

import itertools
import json
from collections.abc import Callable

from engine.device.network import MAX_BODY_BYTES, Request, Response
from simulator.device.device import Ends
from simulator.device.network.connection import Connection, Finish
from simulator.device.network.exchange import OFFLINE, TIMED_OUT, TOO_LARGE
from simulator.device.services.sharing import SharingEnd
from simulator.web.host.browser import Browser

_FAILURES = {"offline": OFFLINE, "timeout": TIMED_OUT, "too_large": TOO_LARGE}


class PageEnds:
    """Passes a game's requests, links and shared things to the page."""

    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._sharing = SharingEnd()
        self._ids = itertools.count()
        self._unfinished: dict[int, Finish] = {}
        self.ends: Ends = {"network": Connection(self._send), "sharing": self._sharing}

    def replied(self, id: int, status: int, body: bytes, failure: str) -> None:
        """Take the outcome of a request, as page/network.js gives it."""
        self._unfinished.pop(id)(_FAILURES[failure] if failure else Response(status, body))

    def hand_over(self, recording: Callable[[], str]) -> None:
        """Between frames: carry out what the game has asked for."""
        for effect in self._sharing.take():
            if effect.kind == "open_url":
                self._browser.open_url(effect.name)
            elif effect.kind == "share":
                self._browser.share(effect.name, effect.value["url"] or "")
            else:
                self._browser.offer_recording(recording())

    def _send(self, request: Request, headers: dict[str, str], timeout: float, finish: Finish) -> None:
        id = next(self._ids)
        self._unfinished[id] = finish
        details = {
            "method": request.method,
            "url": request.url,
            "headers": headers,
            "seconds": timeout,
            "maxBytes": MAX_BODY_BYTES,
        }
        self._browser.request(id, json.dumps(details), request.body)
