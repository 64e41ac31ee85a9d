"""`/v1/sessions` and `/v1/ws`: the computer's microphone, with the text going to the caller."""

import math
import time
from typing import Any

from django.http import HttpRequest, HttpResponse

from common.http.asgi import caller_of
from common.http.bodies import parse
from common.http.replies import json_reply
from devices import runtime
from devices.v1.microphone_session import MicrophoneSession
from devices.v1.requests import NewSession, bad_request
from devices.v1.socket import SessionSocket
from streams.engine.events import Final

LONGEST_WAIT = 25


async def create(request: HttpRequest) -> HttpResponse:
    asked = parse(NewSession, request.body.strip() or {}, bad_request)
    session = await runtime.current().sessions.start_microphone(
        caller_of(request), asked.max_seconds, asked.style
    )
    return _describe(session)


async def read(request: HttpRequest, session_id: str) -> HttpResponse:
    try:
        wait = float(request.GET.get("wait", 0))
    except ValueError:
        wait = math.nan
    if not wait >= 0:
        raise bad_request("wait must be a number of seconds.")
    session = _find(request, session_id)
    await session.ended(min(wait, LONGEST_WAIT))
    return _describe(session)


async def stop(request: HttpRequest, session_id: str) -> HttpResponse:
    session = _find(request, session_id)
    session.end(time.monotonic())
    return _describe(session)


async def cancel(request: HttpRequest, session_id: str) -> HttpResponse:
    session = _find(request, session_id)
    session.cancel()
    return _describe(session)


def _find(request: HttpRequest, session_id: str) -> MicrophoneSession:
    return runtime.current().sessions.find(session_id, caller_of(request))


def _describe(session: MicrophoneSession) -> HttpResponse:
    described: dict[str, object] = {
        "id": session.id,
        "state": session.state,
        "elapsed_ms": session.elapsed_ms,
    }
    if isinstance(session.ending, Final):
        described["text"] = session.ending.text
    if session.error:
        described["error"] = session.error
    return json_reply(described)


class MicrophoneConsumer(SessionSocket):
    """It hears of every microphone session that its token may know of."""

    async def connect(self) -> None:
        runtime.current().sessions.microphone_sockets[self.scope["visit"]] = self.tell
        await self.accept()

    async def op_start(self, request: dict[str, Any]) -> None:
        asked, visit = parse(NewSession, request, bad_request), self.scope["visit"]
        await self.before_start()
        self.session = await runtime.current().sessions.start_microphone(
            visit.caller, asked.max_seconds, asked.style, visit
        )

    async def op_stop(self, request: dict[str, Any]) -> None:
        self._named(request).end(time.monotonic())

    async def op_cancel(self, request: dict[str, Any]) -> None:
        self._named(request).cancel()

    def left(self) -> None:
        runtime.current().sessions.microphone_sockets.pop(self.scope["visit"], None)
        super().left()

    def _named(self, request: dict[str, Any]) -> Any:
        if "session" not in request:
            # Stopping may be repeated, and may come after the time limit has ended it.
            return self.session or self.own_session()
        return runtime.current().sessions.find(str(request["session"]), self.scope["visit"].caller)
