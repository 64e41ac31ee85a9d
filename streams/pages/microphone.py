"""The Home page's socket: s16le audio in, any text frame to end, and stream events out."""

import time

from common.http.errors import ApiError
from common.presence import Caller
from streams import runtime
from streams.api import wire
from streams.api.sockets import AudioSocket
from streams.audio import pcm
from streams.engine.events import Ending, Event, Failed, Final, Segment
from streams.sessions.admission import Cap, Door
from streams.sessions.session import STALLED_SECONDS, LiveSession

CALLER = Caller("", "The dashboard's microphone")
# Places of its own, apart from the devices'.
DOOR = Door("/dashboard/microphone/", Cap(lambda: 4, "busy", "Too many other tabs are listening."))


class Microphone(AudioSocket):
    session: LiveSession | None = None
    _has_left = False

    def keep(self, text: str, heard: str) -> None:
        """Gets the text once, however the session ends. `heard` has no replacements."""

    async def connect(self) -> None:
        self._segments: list[str] = []
        await self.accept()
        session = LiveSession(CALLER, stall_seconds=STALLED_SECONDS, listeners=[self._hear])
        try:
            runtime.current().sessions.admit(DOOR, session)
            self.session = session
        except ApiError as error:
            self._hear(Failed(error.code, str(error)))

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not (session := self.session):
            return
        try:
            samples = pcm.decode(bytes_data or b"", "s16le")
        except pcm.InvalidAudio as error:
            session.close(Failed("invalid-audio", str(error)))
            return
        if bytes_data is None or not session.has_room_for(samples):
            session.finish(time.monotonic())
        elif not session.finishing:
            session.renew(time.monotonic())
            session.transcription.push(samples)

    def left(self) -> None:
        """What was said before the page was left is still transcribed."""
        self._has_left = True
        if self.session:
            self.session.finish(time.monotonic())

    def _hear(self, event: Event) -> None:
        if isinstance(event, Segment):
            self._segments.append(event.text)
        elif isinstance(event, Ending):
            text = event.text if isinstance(event, Final) else " ".join(self._segments)
            if self.session and text.strip():
                self.keep(text, self.session.transcription.heard)
        if not self._has_left:
            self.tell(wire.event(event))
