"""Django's request handlers, for the dashboard and for programs."""

import tempfile
from contextlib import closing, suppress
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import RequestAborted, SuspiciousOperation
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.core.handlers.asgi import ASGIHandler, ASGIRequest
from django.http import HttpRequest, HttpResponseBase
from django.urls import Resolver404, get_resolver

from common import disk
from common.http.asgi import Receive, Scope, Send, respond
from common.http.bodies import not_stored
from common.http.errors import ApiError
from common.tasks import first_of
from hexsite import upkeep


class Handler(ASGIHandler):
    async def read_body(self, receive: Receive) -> IO[bytes]:  # type: ignore[override]
        """Django's own would fill the disk, and keep a refused body until its error is freed."""
        body = tempfile.SpooledTemporaryFile(settings.FILE_UPLOAD_MAX_MEMORY_SIZE)  # noqa: SIM115
        try:
            while (message := await receive())["type"] != "http.disconnect":
                piece = message.get("body", b"")
                if body.tell() + len(piece) > settings.FILE_UPLOAD_MAX_MEMORY_SIZE:
                    disk.require_room(Path(tempfile.gettempdir()), len(piece))
                body.write(piece)
                if not message.get("more_body"):
                    body.seek(0)
                    return body
            raise RequestAborted
        except BaseException as error:
            with suppress(OSError):
                body.close()
            if isinstance(error, OSError):
                raise not_stored(error) from None
            raise


class FormFile(TemporaryFileUploadHandler):
    """The same care for the copy that Django makes of a form's file."""

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        try:
            disk.require_room(Path(tempfile.gettempdir()), len(raw_data))
            super().receive_data_chunk(raw_data, start)
        except OSError:
            self.upload_interrupted()
            raise


class PageHandler(Handler):
    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        async with upkeep.after_request():
            return await super().get_response_async(request)


class BareHandler(Handler):
    """Runs async views without middleware, signals or a thread for each request.

    Django's usual handler costs three times as much as taking a piece of audio does.
    """

    def __init__(self, urlconf: str) -> None:
        self._resolver = get_resolver(urlconf)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:  # type: ignore[override]
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return
        with body:
            # All that can follow a whole body is the client leaving.
            await first_of(self._answer(scope, body, send), receive())

    async def _answer(self, scope: Scope, body: Any, send: Send) -> None:
        try:
            with closing(ASGIRequest(scope, body)) as request:
                view, args, kwargs = self._resolver.resolve(request.path)
                await respond(scope, send, await view(request, *args, **kwargs))
        except Resolver404:
            raise ApiError(404, "not_found") from None
        except (SuspiciousOperation, UnicodeError):
            raise ApiError(400, "invalid-request") from None
