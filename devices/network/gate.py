"""The gate as the network sees it: three routes, for paired devices only."""

import time

from devices import runtime
from devices.gate import UNAUTHORIZED, Gate, holder_of_token
from devices.network.ranges import peer_address
from devices.routes import NETWORK_ROUTES, PAIR
from streams.api.asgi import Scope, header
from streams.api.errors import ApiError
from streams.presence import Caller


class NetworkGate(Gate):
    routes = NETWORK_ROUTES

    async def identify(self, scope: Scope) -> Caller:
        if header(scope, "Origin") is not None:
            raise ApiError(403, "forbidden", "Web pages may not use this API.")
        if scope["path"] == PAIR.path:
            return Caller("", "(a device that is pairing)")
        caller = await holder_of_token(scope)
        # Worded as for any wrong token, so that a stolen one can't be tested from outside.
        if not caller.paired:
            raise ApiError(*UNAUTHORIZED)
        if scope["type"] == "websocket":
            quota = runtime.current().network.quotas[caller.key]
            quota.connects.charge(1, time.monotonic(), "new sockets")
        return caller

    def address_of(self, scope: Scope) -> str | None:
        return str(peer_address(scope["client"][0]))
