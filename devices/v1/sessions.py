"""The sessions that are running, and whether another may start."""

import asyncio
import time
from collections.abc import Callable

import streams.runtime
from devices.keyring import Keyring
from devices.settings import ALLOW_TYPING, MAX_SESSIONS
from devices.v1.session import Session
from streams.api import choices
from streams.api.errors import ApiError
from streams.api.replies import Json
from streams.engine.scheduler import Priority
from streams.presence import Caller, Visit


class Sessions:
    def __init__(self, speech: streams.runtime.Runtime, keyring: Keyring) -> None:
        self.active: set[Session] = set()
        self._speech = speech
        self._keyring = keyring

    def unavailable(self) -> ApiError | None:
        try:
            choices.require_ready(self._speech.engine)
        except ApiError as error:
            return ApiError(503, "unavailable", f"No model: {error}")
        return None

    def may_type(self, caller: Caller) -> bool:
        return ALLOW_TYPING.live and self._keyring.allows(caller, "insert")

    def start_audio(
        self, socket: Visit, max_seconds: float, typing: bool, tell: Callable[[Json], None]
    ) -> Session:
        caller = socket.caller
        if typing and not self.may_type(caller):
            reason = "Typing needs the insert permission, and the owner's typing switch."
            raise ApiError(403, "permission_denied", reason)
        if typing:
            raise ApiError(409, "no_target", "No front window is known.")
        if len(self.active) >= MAX_SESSIONS.live:
            raise ApiError(409, "busy", "Another session is active.")
        if error := self.unavailable():
            raise error
        session = Session(caller, max_seconds, time.monotonic(), tell)
        session.transcription = self._speech.engine.open(
            session.hear, Priority.INTERACTIVE, caller.name, partials=True
        )
        self._register(session, socket.route, "audio", socket)
        return session

    def _register(self, session: Session, route: str, needs: str, socket: Visit | None) -> None:
        presence = self._speech.presence
        visit = presence.begin(session.caller, route, session.cancel, needs, inside=socket)

        def forget() -> None:
            self.active.discard(session)
            presence.end(visit, session.error["code"] if session.error else session.state)

        self.active.add(session)
        session.on_end.append(forget)
        _keep_time(session)


def _keep_time(session: Session) -> None:
    """Deadlines only ever move later, so it is enough to look again when the last one comes."""
    now = time.monotonic()
    session.check_time(now)
    if session.deadline is not None:
        asyncio.get_running_loop().call_later(session.deadline - now, _keep_time, session)
