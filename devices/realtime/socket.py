"""`/v1/realtime`: the socket around a session."""

import time

from django.http import QueryDict

from common.http.errors import ApiError
from common.tasks import spawn
from devices import runtime
from devices.gate import CUT_OFF
from devices.realtime import beta, wire
from devices.realtime.config import Config, only_transcription
from devices.realtime.session import REALTIME, RealtimeSession
from streams.api.sockets import AudioSocket
from streams.engine.events import Cancelled, Event, Failed

SUBPROTOCOL = "realtime"
# The close code after an error that ends the session.
ENDED = 4000


class RealtimeConsumer(AudioSocket):
    session: RealtimeSession | None = None

    async def connect(self) -> None:
        # A refusal comes as an event, since a web page can't read a refused handshake.
        await self.accept(SUBPROTOCOL if SUBPROTOCOL in self.scope["subprotocols"] else None)
        try:
            self.session = self._admit()
        except ApiError as error:
            self._log(error)
            self._end(error, ENDED)
            return
        self.session.listeners.append(self._hear)
        self.session.tell_settings("created", beta.is_asked_for(self.scope))

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self.session or self.session.ending:
            return
        if error := self.session.take(text_data, time.monotonic()):
            self._log(error)

    def left(self) -> None:
        if self.session:
            self.session.listeners.remove(self._hear)
            self.session.leave()

    def _admit(self) -> RealtimeSession:
        _require_transcription(QueryDict(self.scope["query_string"]))
        speech, visit = runtime.current().speech, self.scope["visit"]
        config = Config().updated(self.scope.get("realtime_session", {}), speech.engine)
        session = RealtimeSession(visit.caller, socket=visit, tell=self.tell, config=config)
        try:
            speech.sessions.admit(REALTIME, session, visit)
        except ApiError as error:
            if error.code != REALTIME.cap.code:
                raise
            raise ApiError(429, error.code, str(error)) from None
        return session

    def _hear(self, ending: Event) -> None:
        if isinstance(ending, Failed):
            self._end(wire.as_error(ending), ENDED)
        elif isinstance(ending, Cancelled):
            self._end(ApiError(403, "forbidden", "The owner ended this session."), CUT_OFF)

    def _end(self, error: ApiError, code: int) -> None:
        self.tell(wire.error(error))
        spawn(self.close(code))

    def _log(self, error: ApiError) -> None:
        visit = self.scope["visit"]
        runtime.current().activity.note_refusal(visit.caller.name, visit.route, error.code)


def _require_transcription(query: QueryDict) -> None:
    """Without an intent, a model such as `gpt-realtime` asks for a conversation."""
    model = query.get("model", "")
    converses = "realtime" in model and "whisper" not in model and "transcribe" not in model
    if query.get("intent", "conversation" if converses else "transcription") != "transcription":
        raise only_transcription("intent" if "intent" in query else "model")
