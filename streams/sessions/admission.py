"""Admits live sessions, keeps their time, and shows them to the owner."""

import asyncio
import itertools
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from common.http.errors import ApiError
from common.presence import Presence, Visit
from streams.api.choices import require_ready
from streams.engine.engine import Engine
from streams.engine.events import Ending, Event, outcome
from streams.sessions.session import LiveSession

S = TypeVar("S", bound=LiveSession)

# A deadline can appear, or come nearer, while a timer runs.
CHECK_SECONDS = 0.5


@dataclass(eq=False)
class Cap:
    """How many sessions may be live, and the refusal of one more. Doors may share a cap."""

    max_live: Callable[[], int]
    code: str
    message: str = ""
    per_token: bool = False
    """Each token has that many, so that none can take another's places."""


@dataclass(eq=False)
class Door:
    """One protocol's terms."""

    route: str
    cap: Cap
    needs: str | None = None
    """The permission whose loss ends a session."""

    kept: Callable[[], int] = lambda: 0
    """How many ended sessions stay readable when another begins."""


class LiveSessions:
    def __init__(self, engine: Engine, presence: Presence) -> None:
        self._engine, self._presence = engine, presence
        self._sessions: list[LiveSession] = []
        self._live: dict[LiveSession, tuple[Cap, str]] = {}
        self._numbers: dict[Door, Iterator[int]] = defaultdict(partial(itertools.count, 1))

    def of(self, kind: type[S]) -> list[S]:
        return [session for session in self._sessions if type(session) is kind]

    def admit(self, door: Door, session: LiveSession, socket: Visit | None = None) -> None:
        """Numbers the session and starts it, or raises ApiError."""
        place = door.cap, session.caller.key if door.cap.per_token else ""
        if [*self._live.values()].count(place) >= door.cap.max_live():
            raise ApiError(409, door.cap.code, door.cap.message)
        require_ready(self._engine)
        ended = [other for other in self.of(type(session)) if other.ending]
        for old in ended[: max(len(ended) - door.kept(), 0)]:
            self._sessions.remove(old)
        session.number = next(self._numbers[door])
        session.start_work(self._engine)
        self._sessions.append(session)
        self._live[session] = place
        route = socket.route if socket else door.route
        visit = self._presence.begin(session.caller, route, session.cancel, door.needs, socket)
        # First, so that the place is free by the time the caller hears of the ending.
        session.listeners.insert(0, partial(self._release, session, visit))
        session.renew(time.monotonic())
        keep_time(session)

    def _release(self, session: LiveSession, visit: Visit, event: Event) -> None:
        if isinstance(event, Ending):
            del self._live[session]
            self._presence.end(visit, outcome(event))


def keep_time(session: LiveSession) -> None:
    session.check_time(now := time.monotonic())
    if not session.ending:
        wait = min(session.deadline - now, CHECK_SECONDS)
        asyncio.get_running_loop().call_later(wait, keep_time, session)
