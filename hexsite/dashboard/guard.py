"""What the dashboard checks before Django sees a request."""

from channels.auth import get_user
from channels.sessions import CookieMiddleware, SessionMiddleware

from streams.api.asgi import Application, Receive, Scope, Send, has_our_host, header, respond
from streams.api.bodies import AUDIO_FILE, Body
from streams.api.errors import ApiError

PREFIXES = ("/dashboard/", "/admin/", "/static/")
SOCKETS = ("/dashboard/microphone/", "/dashboard/level/")
FORM = Body(256 * 1024, "request-too-large")


class DashboardGuard:
    def __init__(self, application: Application) -> None:
        self._application = application
        self._with_session = CookieMiddleware(SessionMiddleware(self._for_owner))

    @staticmethod
    def is_for(scope: Scope) -> bool:
        """A request with a token is a program's, and the gate knows none of these routes."""
        ours = scope["path"] == "/" or f"{scope['path']}/".startswith(PREFIXES)
        return ours and header(scope, "Authorization") is None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            if not has_our_host(scope):
                raise ApiError(403, "forbidden")
            if scope["type"] == "websocket" or scope["path"].endswith("/upload/"):
                await self._with_session(scope, receive, send)
            else:
                await self._application(scope, FORM.guard(scope, receive), send)
        except ApiError as error:
            await respond(scope, send, error.response())

    async def _for_owner(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Sockets pass no middleware, and an upload must be refused before it is stored."""
        if header(scope, "Origin") != f"http://{header(scope, 'Host')}":
            raise ApiError(403, "forbidden")
        if not (await get_user(scope)).is_authenticated:
            raise ApiError(403, "forbidden", "You are signed out. Reload the page.")
        if scope["type"] == "http":
            receive = AUDIO_FILE.guard(scope, receive)
        elif scope["path"] not in SOCKETS:
            raise ApiError(404, "not_found")
        await self._application(scope, receive, send)
