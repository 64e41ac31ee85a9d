"""A live session as `/streams` has it."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass

from common.http.errors import ApiError
from streams.api.owned import OwnedSession
from streams.audio import pcm
from streams.engine.engine import Engine
from streams.engine.events import Event
from streams.engine.scheduler import Priority


@dataclass(eq=False)
class Stream(OwnedSession):
    noun = "stream"
    sample_format: str
    model: str
    language: str
    partials: bool
    _subscriber: object = None

    def start_work(self, engine: Engine) -> None:
        self.transcription = engine.open(
            self.hear, Priority.STREAM, f"Stream {self.number}", self.hints, partials=True
        )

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
