"""One realtime socket as a live session: it takes the client's events, and tells its own."""

import base64
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, Field

from common.http.bodies import parse_object
from common.http.errors import ApiError
from common.http.replies import Json
from common.presence import Visit, sender_name
from devices.realtime import beta, wire
from devices.realtime.config import Config, only_transcription, validated
from devices.realtime.formats import Decoder
from devices.v1.sessions import cap_for_each_token
from streams.engine.engine import Engine
from streams.engine.events import QUITTING, Ending, Failed, Final
from streams.engine.live_turns.transcriber import BacklogFull, TurnTranscriber
from streams.engine.live_turns.turn import Answered, Committed, Delta, TurnEvent
from streams.sessions.admission import Door, LiveSessions
from streams.sessions.session import STALLED, STALLED_SECONDS, LiveSession

# A client whose computer has vanished would otherwise hold its place for ever.
IDLE_SECONDS = 3600
SENDING_SECONDS = 10
CONVERSATION_EVENTS = ("response.", "conversation.", "output_audio_buffer.")


class ClientEvent(BaseModel):
    type: str = Field(max_length=200)
    event_id: str | None = Field(default=None, max_length=512)
    audio: Any = None
    session: Any = None


@dataclass(eq=False, kw_only=True)
class RealtimeSession(LiveSession):
    socket: Visit
    tell: Callable[[Json], None]
    config: Config
    id: str = field(default_factory=lambda: wire.new_id("sess"))
    last_audio: float = -math.inf
    _unanswered: int = 0
    """How many committed turns wait for their text."""

    _last_progress: float = 0

    def start_work(self, engine: Engine) -> None:
        """It may stay open for days, so it has a transcription for each turn instead of one."""
        self.engine, self._items = engine, wire.Items()
        self._turns = TurnTranscriber(engine, self.caller.name, self._tell_of_turn)
        self._decoder = Decoder(self.config.audio.input.format.type)
        self._apply(self.config)

    def tell_settings(self, verb: str, in_beta: bool) -> None:
        self._items.beta = in_beta
        name = "transcription_session" if in_beta else "session"
        describe = beta.described if in_beta else Config.described
        self.tell(wire.event(f"{name}.{verb}", session=describe(self.config, self.id)))

    def take(self, message: str | None, now: float) -> ApiError | None:
        """Obeys one event, or refuses it and returns why. The session goes on either way."""
        self.renew(now)
        event = None
        try:
            event = _parse(message)
            if not self.ending:
                self._obey(event, now)
        except ApiError as error:
            self.tell(wire.error(error, event.event_id if event else None))
            return error
        return None

    def leave(self) -> None:
        """The socket is gone."""
        if self._turns.is_idle:
            self.close(Final("", (), 0))
        self.cancel()

    def renew(self, now: float) -> None:
        self.lease_ends = now + IDLE_SECONDS

    def expiry(self, now: float) -> Failed:
        return Failed("session_expired", f"No event came for {IDLE_SECONDS} s.")

    def check_time(self, now: float) -> None:
        # Between turns there is no transcription that would hear of it.
        if self.engine.quitting:
            self.close(QUITTING)
        if self._unanswered and now >= self._last_progress + STALLED_SECONDS:
            self.close(STALLED)
        super().check_time(now)

    def stop_work(self, ending: Ending) -> None:
        self._turns.close(ending if isinstance(ending, Failed) else None)

    def _obey(self, event: ClientEvent, now: float) -> None:
        match event.type:
            case "input_audio_buffer.append":
                self._append(_audio_of(event))
                self.last_audio = now
            case "input_audio_buffer.commit":
                self._commit()
            case "input_audio_buffer.clear":
                self._turns.push_rest(self._decoder.flush())
                self._decoder = Decoder(self._decoder.encoding)
                self._turns.clear()
                self.tell(wire.event("input_audio_buffer.cleared"))
            case "session.update":
                self._apply(self.config.updated(event.session, self.engine))
                self.tell_settings("updated", in_beta=False)
            case "transcription_session.update":
                self._apply(self.config.updated(beta.as_current(event.session), self.engine))
                self.tell_settings("updated", in_beta=True)
            case other if other.startswith(CONVERSATION_EVENTS):
                raise only_transcription("type")
            case _:
                raise ApiError(400, "invalid_event", "There is no such event.", param="type")

    def _append(self, audio: bytes) -> None:
        try:
            self._turns.push(self._decoder.push(audio))
        except BacklogFull as full:
            message = f"This audio was not taken. {full} Commit, or wait for the answers."
            raise ApiError(429, "input_audio_buffer_full", message) from None

    def _commit(self) -> None:
        self._turns.push_rest(self._decoder.flush())
        if self._turns.detector.is_empty:
            message = "No audio has come since the last commit."
            raise ApiError(400, "input_audio_buffer_commit_empty", message)
        self._turns.commit()

    def _apply(self, config: Config) -> None:
        self.config, settings = config, config.audio.input
        if settings.format.type is not self._decoder.encoding:
            self._turns.push_rest(self._decoder.flush())
            self._decoder = Decoder(settings.format.type)
        self._items.logprobs = wire.LOGPROBS in (config.include or ())
        self._turns.hints = settings.transcription.hints
        self._turns.detector.rule = (
            settings.turn_detection.rule if settings.turn_detection else None
        )

    def _tell_of_turn(self, happened: TurnEvent) -> None:
        if isinstance(happened, Delta | Answered) or not self._unanswered:
            self._last_progress = time.monotonic()
        self._unanswered += isinstance(happened, Committed) - isinstance(happened, Answered)
        for event in self._items.events(happened):
            self.tell(event)


REALTIME = Door("/v1/realtime", cap_for_each_token(), "audio")


def senders(sessions: LiveSessions) -> list[str]:
    """Who is sending audio, and not merely connected."""
    live = (s for s in sessions.of(RealtimeSession) if not s.ending)
    sockets = (s.socket for s in live if time.monotonic() - s.last_audio < SENDING_SECONDS)
    return [sender_name(s.caller, s.address) for s in sockets]


def _parse(message: str | None) -> ClientEvent:
    if message is None or (fields := parse_object(message)) is None:
        raise ApiError(400, "invalid_json", "Send each event as a JSON object, in a text message.")
    return validated(ClientEvent, fields)


def _audio_of(event: ClientEvent) -> bytes:
    try:
        # Some encoders break their lines.
        return base64.b64decode("".join(str.split(event.audio)), validate=True)
    except (TypeError, ValueError):
        raise ApiError(400, "invalid_value", "audio must be Base64 text.", param="audio") from None
