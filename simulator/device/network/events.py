"""The network's events and its effect, as a recording holds them and as the trace shows them."""

from __future__ import annotations

import base64
import hashlib
from typing import TYPE_CHECKING, Any

from engine.device.network import MAX_BODY_BYTES, Request, Response
from engine.errors import InvalidValueError
from simulator.device.network.exchange import Exchange
from simulator.device.service import Data, Effect, EffectType, EventType, Label, refuse_unknown

if TYPE_CHECKING:
    from simulator.device.device import Device

MAX_STATUS = 999
_OPTIONAL = {"body": str, "base64": str, "error": str, "waited": int}


class _ReplyEvent(EventType):
    def check(self, data: Data) -> dict[str, Any]:
        values = self.required(data)
        refuse_unknown(self.kind, data, known=[*self.fields, *_OPTIONAL])
        for name, expected in _OPTIONAL.items():
            if name in data:
                values[name] = self.plain(name, data[name], expected)
        if not 0 <= values["status"] <= MAX_STATUS:
            raise InvalidValueError(f"A reply's status is {values['status']}. It takes 0 for a failure, or HTTP's.")
        try:
            size = len(response_of(values).body)
        except ValueError:
            raise InvalidValueError('A reply\'s "base64" is damaged. Give text as "body" instead.') from None
        if size > MAX_BODY_BYTES:
            raise InvalidValueError(f"A reply's body has {size:,} bytes. The limit is {MAX_BODY_BYTES:,}.")
        return values

    def label(self, data: Data, device: Device) -> Label:
        title = f"Reply {data['status']}" if data["status"] else "No reply"
        return Label("network", title, f"{data['method']} {data['url']}  {data.get('error') or data.get('body', '')}")


class _OnlineEvent(EventType):
    def check(self, data: Data) -> dict[str, Any]:
        refuse_unknown(self.kind, data, known=["online"])
        if data.get("online") not in (True, False):
            raise InvalidValueError(f"online is {data.get('online')!r:.40}. It takes True or False.")
        return {"online": bool(data["online"])}

    def label(self, data: Data, device: Device) -> Label:
        return Label("network", "Online" if data["online"] else "Offline")


def _request_label(effect: Effect, device: Device) -> Label:
    return Label("network", "Request", f"{effect.name}  {effect.value['body']}")


REPLY = _ReplyEvent("reply", {"request": int, "method": str, "url": str, "status": int})
SET_ONLINE = _OnlineEvent("set_online", needs_game=False, has_method=True)
REQUEST = EffectType("request", "the request {name}", "was made", "was not made", _request_label)


def request_effect(request: Request) -> Effect:
    """All of a request that a replay checks."""
    try:
        body = request.body.decode()
    except UnicodeDecodeError:
        body = f"({len(request.body):,} bytes with the digest {hashlib.sha256(request.body).hexdigest()[:16]})"
    return Effect(REQUEST.kind, f"{request.method} {request.url}", {"body": body})


def reply_fields(exchange: Exchange, response: Response, frame: int) -> dict[str, Any]:
    """The fields of a `reply` event that is delivered in this frame. A body that is text stays readable."""
    request = exchange.request
    fields = {"request": exchange.number, "method": request.method, "url": request.url, "status": response.status}
    if not exchange.was_offline:
        fields["waited"] = frame - exchange.made_at
    if response.error:
        fields["error"] = response.error
    if response.body:
        try:
            fields["body"] = response.body.decode()
        except UnicodeDecodeError:
            fields["base64"] = base64.b64encode(response.body).decode()
    return fields


def response_of(data: Data) -> Response:
    """The response in a `reply` event."""
    if "base64" in data:
        body = base64.b64decode(data["base64"], validate=True)
    else:
        body = data.get("body", "").encode(errors="replace")
    return Response(data["status"], body, data.get("error"))
