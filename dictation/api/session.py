"""Live sessions whose audio is this computer's microphone."""

from collections.abc import AsyncGenerator, Callable
from dataclasses import InitVar, dataclass, field

from common.http.errors import ApiError
from dictation.recording import Dictation
from streams.audio.pcm import Samples
from streams.engine.events import Ending, Failed, Final, Listener
from streams.sessions.session import LiveSession
from streams.tokens import new_token

Record = Callable[[Listener], Dictation]


@dataclass(eq=False, kw_only=True)
class RecordingSession(LiveSession):
    start: InitVar[Record] = field()
    dictation: Dictation = field(init=False)

    def __post_init__(self, start: Record) -> None:
        self.dictation = start(self.hear)
        self.dictation.on_audio, self.dictation.on_stop = self._on_audio, self._on_stop
        self.transcription = self.dictation.transcription

    def finish(self, now: float) -> None:
        self.dictation.stop()

    def close(self, ending: Ending) -> None:
        self.dictation.cancel()
        super().close(ending)

    def _on_audio(self, samples: Samples) -> None:
        """The dictation has passed them to the transcription already."""

    def _on_stop(self) -> None:
        self.finishing = True


@dataclass(eq=False)
class DictationSession(RecordingSession):
    """As `/dictations` has it."""

    id: int
    token: str = field(default_factory=new_token, repr=False)
    _audio: list[Samples] = field(default_factory=list)

    def heartbeat(self, now: float) -> None:
        self.renew(now)
        if self.ending:
            raise ApiError(409, "dictation-ended")

    async def result(self) -> Final:
        match await self.ended():
            case Final() as final:
                return final
            case Failed(code, message):
                raise ApiError(409, code, message)
        raise ApiError(409, "dictation-cancelled")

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
