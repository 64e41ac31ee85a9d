"""The gate as the network sees it: a few routes, for paired devices only."""

import time

from common.http.asgi import Message, Receive, Scope, Send, header
from common.http.errors import ApiError
from common.presence import Caller
from devices import runtime
from devices.gate import UNAUTHORIZED, Gate, holder_of_token
from devices.network.ranges import peer_address
from devices.routes import NETWORK_ROUTES, OPENAI_ROUTES, PAIR, Route
from devices.settings import NETWORK_OPENAI


class NetworkGate(Gate):
    @property
    def routes(self) -> tuple[Route, ...]:  # type: ignore[override]
        return NETWORK_ROUTES + (OPENAI_ROUTES if NETWORK_OPENAI.live else ())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def sending(message: Message) -> None:
            if message["type"] == "websocket.accept":
                message = {**message, "quota": scope["quota"]}
            await send(message)

        is_openais = any(route.pattern.fullmatch(scope["path"]) for route in OPENAI_ROUTES)
        if is_openais and NETWORK_OPENAI.live:
            runtime.current().network.openai_links.add(scope["link"])
        await super().__call__(scope, receive, sending)

    async def identify(self, scope: Scope) -> Caller:
        if header(scope, "Origin") is not None:
            raise ApiError(403, "forbidden", "Web pages may not use this API.")
        if scope["path"] == PAIR.path:
            return Caller("", "(a device that is pairing)")
        caller = await holder_of_token(scope)
        # Worded as for any wrong token, so that a stolen one can't be tested from outside.
        if not caller.paired:
            raise ApiError(*UNAUTHORIZED)
        quota = scope["quota"] = runtime.current().network.quotas[caller.key]
        if scope["type"] == "websocket":
            quota.connects.charge(1, time.monotonic(), "new sockets")
        elif NETWORK_OPENAI.live:
            quota.requests.charge(1, time.monotonic(), "requests")
            scope["link"].trust_request(quota)
        return caller

    def address_of(self, scope: Scope) -> str | None:
        return str(peer_address(scope["client"][0]))
