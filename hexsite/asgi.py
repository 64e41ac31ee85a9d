"""Sends each request to the guard for its kind of caller."""

from devices.gate import Gate
from hexsite.server.control import ControlGate
from hexsite.server.handler import BareHandler
from streams.api.asgi import Receive, Scope, Send

views = BareHandler("hexsite.urls")
api = Gate(views)
control = ControlGate(views)


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    guard = control if ControlGate.is_for(scope) else api
    await guard(scope, receive, send)
