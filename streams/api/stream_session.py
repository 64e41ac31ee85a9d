"""A live session as `/streams` has it."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass, field

from common.http.errors import ApiError
from streams.audio import pcm
from streams.engine.events import Cancelled, Event, Failed, Final
from streams.sessions.session import LiveSession
from streams.tokens import new_token


@dataclass(eq=False)
class Stream(LiveSession):
    id: int
    sample_format: str
    model: str
    language: str
    partials: bool
    token: str = field(default_factory=new_token, repr=False)
    _subscriber: object = None

    def push(self, audio: bytes, now: float) -> None:
        self.heartbeat(now)
        if self.finishing:
            raise ApiError(409, "stream-finishing")
        try:
            samples = pcm.decode(audio, self.sample_format)
        except pcm.InvalidAudio as error:
            raise ApiError(400, "invalid-audio", str(error)) from None
        if not self.has_room_for(samples):
            raise ApiError(429, "stream-backlog-full", "Send this audio again in a moment.")
        self.transcription.push(samples)

    def heartbeat(self, now: float) -> None:
        self.renew(now)
        if self.ending:
            raise ApiError(409, "stream-ended")

    def result(self) -> Final:
        match self.ending:
            case Final():
                return self.ending
            case Failed(code, message):
                raise ApiError(409, code, message)
            case Cancelled():
                raise ApiError(409, "stream-cancelled")
        raise ApiError(504, "stream-finish-timeout", "The stream carries on; call finish again.")

    async def subscribe(self) -> AsyncGenerator[Event]:
        """Reads the state, not a queue: a slow reader misses only outdated partials."""
        self._subscriber = subscriber = object()
        self._wake()
        sent, shown = 0, None
        while self._subscriber is subscriber:
            if sent < len(self.segments):
                sent += 1
                yield self.segments[sent - 1]
            elif self.ending:
                yield self.ending
                return
            elif self.partial and self.partial is not shown:
                yield (shown := self.partial)
            else:
                await self.changed()
