"""What `/streams` and `/dictations` share: each has a token of its own, and takes heartbeats."""

import hmac
import time
from dataclasses import dataclass, field
from typing import ClassVar, TypeVar

from django.http import HttpRequest, HttpResponse

from common.http.errors import ApiError
from common.http.replies import empty_reply
from streams import runtime
from streams.engine.events import Failed, Final
from streams.sessions.session import LiveSession
from streams.tokens import new_token

S = TypeVar("S", bound="OwnedSession")


@dataclass(eq=False, kw_only=True)
class OwnedSession(LiveSession):
    noun: ClassVar[str]
    """Its name in the token's header and in error codes, such as `stream-not-found`."""

    token: str = field(default_factory=new_token, repr=False)

    def heartbeat(self, now: float) -> None:
        self.renew(now)
        if self.ending:
            raise ApiError(409, f"{self.noun}-ended")

    def result(self) -> Final:
        """Of one that has ended."""
        match self.ending:
            case Final():
                return self.ending
            case Failed(code, message):
                raise ApiError(409, code, message)
        raise ApiError(409, f"{self.noun}-cancelled")


def find(request: HttpRequest, number: str, kind: type[S]) -> S:
    token = request.headers.get(f"X-Hex-{kind.noun}-Token", "").encode()
    for session in runtime.current().sessions.of(kind):
        if hmac.compare_digest(token, session.token.encode()) and str(session.number) == number:
            return session
    raise ApiError(404, f"{kind.noun}-not-found")


async def heartbeat(request: HttpRequest, number: str, kind: type[S]) -> HttpResponse:
    find(request, number, kind).heartbeat(time.monotonic())
    return empty_reply()


async def cancel(request: HttpRequest, number: str, kind: type[S]) -> HttpResponse:
    find(request, number, kind).cancel()
    return empty_reply()
