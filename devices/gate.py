"""The one gate before every route that takes a token, HTTP and WebSocket alike."""

import asyncio

from common.http.asgi import Application, Message, Receive, Scope, Send, bearer_token, respond
from common.http.errors import ApiError
from common.presence import Caller
from devices import dialects, indirect, runtime
from devices.routes import ROUTES, SOCKET, Route

# The close code. Daphne allows only private ones besides 1000.
CUT_OFF = 4403
UNAUTHORIZED = 401, "unauthorized", "The token is missing, wrong or revoked."


class Gate:
    routes: tuple[Route, ...] = ROUTES

    def __init__(self, application: Application) -> None:
        self._application = application

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        candidates = [route for route in self.routes if route.pattern.fullmatch(scope["path"])]
        caller = None
        try:
            caller = await self.identify(scope)
            route = _choose(scope, candidates)
            _admit(caller, route)
            if scope["type"] == "http":
                receive = route.body.guard(scope, receive)
            headers = [pair for pair in scope["headers"] if pair[0] != b"authorization"]
            inner = {
                **scope,
                "headers": headers,
                "caller": caller,
                "address": self.address_of(scope),
            }
            if route.lasting:
                await self._visit(route, inner, receive, send)
            else:
                await self._application(inner, receive, send)
        except ApiError as error:
            # The table's path, never the request's, which may hold anything.
            logged = candidates[0].path if candidates else "(unknown route)"
            who = caller.name if caller else "(no valid token)"
            runtime.current().activity.note_refusal(who, logged, error.code)
            await respond(scope, send, dialects.refusal(scope["path"], error))

    async def identify(self, scope: Scope) -> Caller:
        if via := indirect.via_of(scope):
            await runtime.current().speech.database.catch_up_on_rules()
            if objection := indirect.objection(via):
                raise ApiError(403, "forbidden", objection)
        # Worded as for any wrong token, so that a stolen owner token can't be tested from outside.
        if not (caller := indirect.narrowed(await holder_of_token(scope), via)):
            raise ApiError(*UNAUTHORIZED)
        return caller

    def address_of(self, scope: Scope) -> str | None:
        return None

    async def _visit(self, route: Route, scope: Scope, receive: Receive, send: Send) -> None:
        """Serves a lasting request in a task of its own, which the owner can cut off."""
        access, answered = runtime.current(), False

        async def sending(message: Message) -> None:
            nonlocal answered
            answered = True
            await send(message)

        async def serve() -> None:
            await self._application({**scope, "visit": visit}, receive, sending)

        serving = asyncio.create_task(serve())
        presence, caller = access.speech.presence, scope["caller"]
        visit = presence.begin(
            caller,
            route.path,
            serving.cancel,
            route.needs_of(caller),
            outcome="connected",
            address=scope["address"],
        )
        try:
            await asyncio.wait([serving])
        finally:
            serving.cancel()
            presence.end(visit, "closed")
        if not serving.cancelled():
            serving.result()
        elif not answered:
            revoked = not access.keyring.now(caller)
            raise ApiError(*UNAUTHORIZED) if revoked else ApiError(403, "forbidden", "Cut off.")
        elif route.method == SOCKET:
            await send({"type": "websocket.close", "code": CUT_OFF})
        else:
            await send({"type": "http.response.body", "body": b""})


async def holder_of_token(scope: Scope) -> Caller:
    """Waits for any change to settings or tokens, so that it holds from the next request on."""
    access = runtime.current()
    await access.speech.database.catch_up_on_rules()
    if access.keyring.outdated:
        raise ApiError(503, "unavailable", "Tokens can't be checked: the database can't be read.")
    token = bearer_token(scope)
    caller = access.keyring.identify(token) if token else None
    caller = caller or access.client_secrets.redeem(scope)
    if caller is None:
        raise ApiError(*UNAUTHORIZED)
    return caller


def _admit(caller: Caller, route: Route) -> None:
    if caller.via and route.needs and route.needs not in indirect.PERMISSIONS:
        raise ApiError(403, "permission_denied", "Only a program on this computer may do this.")
    if route.needs and route.needs_of(caller) not in caller.permissions:
        raise ApiError(403, "permission_denied", f"This needs the {route.needs} permission.")
    if route.most_at_once:
        visits = runtime.current().speech.presence.visits.values()
        own = [v for v in visits if v.caller.key == caller.key and v.route == route.path]
        if sum(not visit.inside for visit in own) >= route.most_at_once:
            raise ApiError(429, "rate_limited", f"A token may have {route.most_at_once} at once.")


def _choose(scope: Scope, candidates: list[Route]) -> Route:
    if not candidates:
        raise ApiError(404, "not_found", "There is no such route.")
    method = scope.get("method", SOCKET)
    for route in candidates:
        if route.method == method:
            return route
        if (route.method, method) == (SOCKET, "GET"):
            raise ApiError(426, "upgrade_required", "Connect with a WebSocket.")
    raise ApiError(405, "method_not_allowed", "This route does not take that method.")
