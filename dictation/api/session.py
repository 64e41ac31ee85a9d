"""Live sessions whose audio is this computer's microphone."""

import time
from collections.abc import AsyncGenerator, Callable
from dataclasses import dataclass, field

from dictation.recording import Dictation
from streams.api.owned import OwnedSession
from streams.audio.pcm import Samples
from streams.engine.engine import Engine
from streams.engine.events import Ending, Listener
from streams.sessions.session import LiveSession


@dataclass(eq=False, kw_only=True)
class RecordingSession(LiveSession):
    record: Callable[[Listener], Dictation]

    def start_work(self, engine: Engine) -> None:
        self.dictation = self.record(self.hear)
        self.dictation.on_audio, self.dictation.on_stop = self._on_audio, self._on_stop
        self.transcription = self.dictation.transcription

    def finish(self, now: float) -> None:
        self.dictation.stop()

    def stop_work(self, ending: Ending) -> None:
        self.dictation.cancel()

    def _on_audio(self, samples: Samples) -> None:
        """The dictation has passed them to the transcription already."""

    def _on_stop(self) -> None:
        self.finished_at = time.monotonic()


@dataclass(eq=False)
class DictationSession(OwnedSession, RecordingSession):
    """As `/dictations` has it."""

    noun = "dictation"
    _audio: list[Samples] = field(default_factory=list)

    async def audio(self, *, from_start: bool) -> AsyncGenerator[Samples]:
        pieces = self._audio
        sent = 0 if from_start else len(pieces)
        while sent < len(pieces) or not self.ending:
            if sent < len(pieces):
                sent += 1
                yield pieces[sent - 1]
            else:
                await self.changed()

    def close(self, ending: Ending) -> None:
        super().close(ending)
        # Those who are reading keep the old list until they are done.
        self._audio = []

    def _on_audio(self, samples: Samples) -> None:
        self._audio.append(samples)
        self._wake()
