"""The one gate before every route that takes a token."""

import streams.runtime
from devices import routes, runtime
from streams.api.asgi import Application, Receive, Scope, Send, header, is_from_a_program, respond
from streams.api.errors import ApiError
from streams.api.replies import empty_reply


class Gate:
    def __init__(self, application: Application) -> None:
        self._application = application

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            route = await self._admit(scope)
            headers = [
                (name, value) for name, value in scope["headers"] if name != b"authorization"
            ]
            guarded = route.body.guard(scope, receive)
            await self._application({**scope, "headers": headers}, guarded, send)
        except ApiError as error:
            await respond(
                scope, send, empty_reply(401) if error.status == 401 else error.response()
            )

    async def _admit(self, scope: Scope) -> routes.Route:
        if not is_from_a_program(scope):
            raise ApiError(403, "forbidden")
        await streams.runtime.current().database.catch_up()
        scheme, _, token = (header(scope, "Authorization") or "").partition(" ")
        if scheme.lower() != "bearer" or not runtime.current().keyring.is_owner(token.strip()):
            raise ApiError(401, "unauthorized")
        for route in routes.at(scope["path"]):
            if route.method == scope.get("method"):
                return route
        raise ApiError(404, "not_found")
