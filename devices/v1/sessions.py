"""Starts the device API's sessions, and takes their text where it is to go."""

from collections.abc import Callable
from functools import partial

import dictation.runtime
from common.http.errors import ApiError
from common.http.replies import Json
from common.presence import Caller, Visit, sender_name
from common.tasks import spawn
from devices.keyring import Keyring
from devices.settings import ALLOW_TYPING, MAX_SESSIONS
from devices.v1.audio_session import Session
from devices.v1.microphone_session import MicrophoneSession
from devices.v1.requests import NewAudioSession
from dictation.desktop.typist import FocusSnapshot, NotTyped
from streams.api import choices
from streams.engine.events import Final
from streams.engine.recognizer import Hints
from streams.sessions.admission import Cap, Door
from streams.settings import changes_wanted
from streams.styles.apply import commands, style_final
from streams.styles.style import Style

Tell = Callable[[Json], None]

REMEMBERED = 16
SESSIONS_A_TOKEN = 16


def most_for_a_token() -> int:
    return max(SESSIONS_A_TOKEN, MAX_SESSIONS.live)


def cap_for_each_token() -> Cap:
    message = "This token has as many sessions as it may have at once."
    return Cap(most_for_a_token, "busy", message, per_token=True)


# Version 1 of the protocol has one session at a time. Only those that ask for it run beside it.
CAP = Cap(lambda: MAX_SESSIONS.live, "busy", "Another session is active.")
AUDIO = Door("/v1/audio", CAP, "audio")
CONCURRENT_AUDIO = Door("/v1/audio", cap_for_each_token(), "audio")
MICROPHONE = Door("/v1/sessions", CAP, "mic", lambda: REMEMBERED - 1)


class Sessions:
    def __init__(self, desktop: dictation.runtime.Runtime, keyring: Keyring) -> None:
        self.microphone_sockets: dict[Visit, Tell] = {}
        self._desktop, self._speech, self._keyring = desktop, desktop.speech, keyring

    def senders(self) -> list[str]:
        sessions = self._speech.sessions.of(Session)
        return [*dict.fromkeys(sender_name(s.caller, s.address) for s in sessions if s.active)]

    def unavailable(self) -> ApiError | None:
        try:
            choices.require_ready(self._speech.engine)
        except ApiError as error:
            return _in_our_codes(error)
        return None

    async def start_audio(self, socket: Visit, asked: NewAudioSession, tell: Tell) -> Session:
        caller = socket.caller
        focus = await self._focus(caller) if asked.deliver == "insert" else None
        terms, write = self._styled(asked.style, asked.language)
        session = Session(caller, asked.max_seconds, tell, address=socket.address, write=write)
        session.hints = Hints(asked.language or "", commands=terms)
        if focus:
            session.deliver = lambda final: spawn(self._type(focus, session, final))
        self._admit(CONCURRENT_AUDIO if asked.concurrent else AUDIO, session, socket)
        return session

    async def start_microphone(
        self, caller: Caller, seconds: float, style: Style, socket: Visit | None = None
    ) -> MicrophoneSession:
        if self._desktop.dictations.busy:
            raise ApiError(409, "busy", "The microphone is in use for a dictation.")
        terms, write = self._styled(style)
        record = partial(self._desktop.dictations.begin, caller.name, seconds=seconds, terms=terms)
        session = MicrophoneSession(caller, seconds, lambda event: None, record=record, write=write)
        self._admit(MICROPHONE, session, socket)
        try:
            if failure := await session.dictation.failure_to_open():
                raise ApiError(503, "unavailable", failure)
        except BaseException:
            session.cancel()
            raise
        session.tell = partial(self._broadcast, caller)
        session.announce()
        return session

    def find(self, session_id: str, caller: Caller) -> MicrophoneSession:
        for session in self._speech.sessions.of(MicrophoneSession):
            if session.id == session_id and _may_know(caller, session.caller):
                return session
        raise ApiError(404, "not_found", "There is no such session.")

    def _styled(
        self, style: Style, language: str | None = None
    ) -> tuple[tuple[str, ...], Callable[[Final], Final]]:
        """The commands to listen for, and what writes the result."""
        spoken = language or self._speech.engine.language
        changes = changes_wanted(lambda switch: switch.live)
        terms = commands(style, spoken, changes)
        return terms, lambda final: style_final(final, style, spoken, changes)

    def _admit(self, door: Door, session: Session, socket: Visit | None) -> None:
        try:
            self._speech.sessions.admit(door, session, socket)
        except ApiError as error:
            raise _in_our_codes(error) from None

    def _may_type(self, caller: Caller) -> bool:
        return ALLOW_TYPING.live and self._keyring.allows(caller, "insert")

    async def _focus(self, caller: Caller) -> FocusSnapshot:
        if caller.via:
            raise ApiError(403, "permission_denied", "Only a program on this computer may type.")
        if not self._may_type(caller):
            reason = "Typing needs the insert permission, and the owner's typing switch."
            raise ApiError(403, "permission_denied", reason)
        focus = await self._desktop.typist.snapshot()
        if focus.target is None:
            reason = focus.doubt or "No front window is known."
            self._desktop.display.report(f"{caller.name} can't type. {reason}")
            raise ApiError(409, "no_target", reason)
        return focus

    async def _type(self, focus: FocusSnapshot, session: Session, final: Final) -> None:
        try:
            await self._speech.database.catch_up()
            await self._desktop.typist.type(
                final.text, focus, lambda: session.active and self._may_type(session.caller)
            )
            session.delivered = True
        except NotTyped as reason:
            self._desktop.display.report(f"Text from {session.caller.name} was not typed. {reason}")
        finally:
            session.close(final)

    def _broadcast(self, starter: Caller, event: Json) -> None:
        for socket, tell in self.microphone_sockets.items():
            if _may_know(socket.caller, starter):
                tell(event)


def _may_know(caller: Caller, starter: Caller) -> bool:
    return caller.is_owner or caller.key == starter.key


def _in_our_codes(error: ApiError) -> ApiError:
    if reason := error.details.get("reason"):
        return ApiError(503, reason, error.message)
    return ApiError(503, "unavailable", f"No model: {error}") if error.status == 503 else error
