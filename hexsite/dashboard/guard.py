"""What the dashboard checks before Django sees a request."""

from django.conf import settings
from django.http import HttpResponse

from common.http.asgi import (
    Application,
    Receive,
    Scope,
    Send,
    has_our_host,
    header,
    is_forwarded,
    respond,
)
from common.http.bodies import Body
from common.http.errors import ApiError
from hexsite.dashboard import secret_path, sessions
from hexsite.dashboard.middleware import failure_page
from streams.api.transcriptions import AUDIO_FILE

PREFIXES = ("/dashboard/", "/admin/", "/static/")
SOCKETS = ("/dashboard/microphone/", "/dashboard/level/")
FORM = Body(256 * 1024, "request-too-large")
OWNER_FORM = Body(settings.DATA_UPLOAD_MAX_MEMORY_SIZE, "request-too-large", seconds=60)
SIGNED_OUT = "You are signed out."


class DashboardGuard:
    def __init__(self, application: Application) -> None:
        self._application = application

    @staticmethod
    def is_for(scope: Scope) -> bool:
        """A request with a token is a program's, and the gate knows none of these routes."""
        _, path = secret_path.split(scope["path"])
        ours = path == "/" or f"{path}/".startswith(PREFIXES)
        return ours and header(scope, "Authorization") is None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope = secret_path.mounted(scope)
        try:
            if not has_our_host(scope):
                raise ApiError(403, "forbidden", "Open the dashboard at 127.0.0.1 or localhost.")
            if is_forwarded(scope):
                raise ApiError(403, "forbidden", "The dashboard is not served through a proxy.")
            if scope["type"] == "websocket" or scope["path"].endswith("/upload/"):
                await self._for_owner(scope, receive, send)
            else:
                receive = await _guard_form(scope, receive)
                await sessions.serve_request(self._application, scope, receive, send)
        except ApiError as error:
            await respond(scope, send, _refusal(scope, error))

    async def _for_owner(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Sockets pass no middleware, and an upload must be refused before it is stored."""
        if header(scope, "Origin") != f"http://{header(scope, 'Host')}":
            raise ApiError(403, "forbidden")
        if not await sessions.is_signed_in(scope):
            raise ApiError(403, "forbidden", SIGNED_OUT)
        if scope["type"] == "http":
            receive = AUDIO_FILE.guard(scope, receive)
            await sessions.serve_request(self._application, scope, receive, send)
        elif secret_path.split(scope["path"])[1] in SOCKETS:
            await sessions.serve_socket(self._application, scope, receive, send)
        else:
            raise ApiError(404, "not_found")


async def _guard_form(scope: Scope, receive: Receive) -> Receive:
    size = int(header(scope, "Content-Length") or 0)
    if size <= FORM.most_bytes:
        return FORM.guard(scope, receive)
    if not await sessions.is_signed_in(scope):
        reason = "You are signed out, so nothing was saved. Sign in from another tab, then reload."
        raise ApiError(413, FORM.too_large, reason)
    if size > OWNER_FORM.most_bytes:
        reason = "That is too much text, so nothing was saved. Go back, and send 2 MB at a time."
        raise ApiError(413, OWNER_FORM.too_large, reason)
    return OWNER_FORM.guard(scope, receive)


def _refusal(scope: Scope, error: ApiError) -> HttpResponse:
    """A page for a person, and JSON for the dashboard's scripts."""
    if "text/html" not in (header(scope, "Accept") or ""):
        return error.response()
    return failure_page(error.message or "The request was refused.", error.status)
