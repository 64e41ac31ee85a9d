"""The owner's session, for what runs outside Django's middleware."""

import asyncio
from contextlib import suppress

from asgiref.sync import sync_to_async
from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.db import DatabaseError
from django.http import HttpRequest, parse_cookie

from common.http.asgi import Application, Message, Receive, Scope, Send, header
from common.tasks import first_of
from devices.gate import CUT_OFF

CHECK_SECONDS = 0.5
# EventSource then comes back at once, and learns that it is signed out.
LAST_EVENT = b"retry: 0\n\n"


async def is_signed_in(scope: Scope) -> bool:
    cookies = parse_cookie(header(scope, "Cookie") or "")
    request = HttpRequest()
    request.session = SessionStore(cookies.get(settings.SESSION_COOKIE_NAME))
    return (await sync_to_async(auth.get_user)(request)).is_authenticated


async def serve_socket(
    application: Application, scope: Scope, receive: Receive, send: Send
) -> None:
    """Closes the socket when its browser is signed out."""

    async def close_when_signed_out() -> None:
        await _until_signed_out(scope)
        await send({"type": "websocket.close", "code": CUT_OFF})

    await first_of(application(scope, receive, send), close_when_signed_out())


async def serve_request(
    application: Application, scope: Scope, receive: Receive, send: Send
) -> None:
    """Ends an event stream when its browser is signed out."""
    streaming = asyncio.Event()
    body_is_in = signed_out = False

    async def sending(message: Message) -> None:
        headers = {name.lower(): value for name, value in message.get("headers", ())}
        if headers.get(b"content-type") == b"text/event-stream":
            streaming.set()
        await send(message)

    async def watch() -> None:
        nonlocal signed_out
        await streaming.wait()
        await _until_signed_out(scope)
        signed_out = True

    async def receiving() -> Message:
        """Django stops a view only when told that the client has left. Cancelling leaks it."""
        nonlocal body_is_in
        if body_is_in:
            await first_of(receive(), watch())
            return {"type": "http.disconnect"}
        message = await receive()
        body_is_in = not message.get("more_body")
        return message

    await application(scope, receiving, sending)
    if signed_out:
        await send({"type": "http.response.body", "body": LAST_EVENT})


async def _until_signed_out(scope: Scope) -> None:
    """It asks the database, where `hex password` and a session's expiry show too."""
    while True:
        await asyncio.sleep(CHECK_SECONDS)
        with suppress(DatabaseError):
            if not await is_signed_in(scope):
                return
