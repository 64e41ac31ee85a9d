"""Sends each request to the guard for its kind of caller: network, `hex`, browser or program."""

from channels.routing import ProtocolTypeRouter, URLRouter

import devices.v1.urls
import dictation.pages.urls
import streams.pages.urls
from common.http.asgi import Application, Receive, Scope, Send
from devices.cors import Cors
from devices.gate import Gate
from devices.network.gate import NetworkGate
from hexsite.dashboard.guard import DashboardGuard
from hexsite.server import local_tls
from hexsite.server.control import ControlGate
from hexsite.server.handler import BareHandler, PageHandler

views = BareHandler("hexsite.api_urls")
control = ControlGate(views)
doors = ProtocolTypeRouter({"http": views, "websocket": URLRouter(devices.v1.urls.sockets)})
api, network = Cors(Gate(doors)), NetworkGate(doors)
page_sockets = URLRouter([*streams.pages.urls.sockets, *dictation.pages.urls.sockets])
dashboard = DashboardGuard(ProtocolTypeRouter({"http": PageHandler(), "websocket": page_sockets}))


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    guard: Application = api
    if not scope["local"]:
        guard = network
    elif local_tls.asks_for_proof(scope):
        guard = local_tls.prove
    elif ControlGate.is_for(scope):
        guard = control
    elif DashboardGuard.is_for(scope):
        guard = dashboard
    await guard(scope, receive, send)
