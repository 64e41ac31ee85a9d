import math
import time
from dataclasses import dataclass

from devices.v1.audio_session import Session
from dictation.api.session import RecordingSession
from streams.engine.events import Ending, Event, Final


@dataclass(eq=False)
class MicrophoneSession(Session, RecordingSession):
    """A session whose audio is a dictation's."""

    _ended_at: float | None = None

    @property
    def elapsed_ms(self) -> int:
        return round(((self._ended_at or time.monotonic()) - self.began) * 1000)

    @property
    def deadline(self) -> float:
        return super().deadline if self.finishing else math.inf

    def announce(self) -> None:
        if self.active:
            self.tell({"type": "state", "session": self.id, "state": self.state})

    def end(self, now: float) -> None:
        self.finish(now)

    def hear(self, event: Event) -> None:
        if isinstance(event, Final) and not event.text and self.dictation.warning:
            self.fail("no_result", self.dictation.warning)
        super().hear(event)

    def close(self, ending: Ending) -> None:
        self._ended_at = self._ended_at or time.monotonic()
        super().close(ending)

    def _on_stop(self) -> None:
        super()._on_stop()
        self.announce()
