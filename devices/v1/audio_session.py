"""A live session as the device API has it."""

import math
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

from common.http.replies import Json
from streams.audio import pcm
from streams.engine import text
from streams.engine.events import MODEL_CHANGED, QUITTING, Cancelled, Event, Failed, Final
from streams.sessions.session import LiveSession

MAX_FRAME_BYTES = 65_536
BYTES_PER_SECOND = 2 * pcm.SAMPLE_RATE
IDLE_SECONDS = 10
RESULT_SECONDS = 30
# Audio may come this many times slower than it was spoken. A trickle would hold the place for ever.
SLOWEST_PACE = 2
UNAVAILABLE_CODES = (MODEL_CHANGED.code, QUITTING.code)


class State(StrEnum):
    RECORDING = "recording"
    PROCESSING = "processing"
    COMPLETED = "completed"
    CANCELLED = "cancelled"
    FAILED = "failed"


ENDED_STATES = {Final: State.COMPLETED, Cancelled: State.CANCELLED, Failed: State.FAILED}


@dataclass(eq=False)
class Session(LiveSession):
    max_seconds: float
    tell: Callable[[Json], None]
    id: str = field(default_factory=lambda: secrets.token_hex(16))
    address: str | None = None
    deliver: Callable[[Final], object] | None = None
    """Types the finished text, and then closes the session."""

    write: Callable[[Final], Final] = lambda final: final
    """Applies the style that the device asked for. If that leaves no text, there is no result."""

    began: float = field(default_factory=time.monotonic)
    delivered: bool = False
    received_bytes: int = 0
    _typing: bool = False
    _shown: str = ""

    def __post_init__(self) -> None:
        self.stall_seconds = RESULT_SECONDS

    @property
    def active(self) -> bool:
        return self.ending is None

    @property
    def state(self) -> State:
        if self.ending:
            return ENDED_STATES[type(self.ending)]
        return State.PROCESSING if self.finishing else State.RECORDING

    @property
    def error(self) -> Json | None:
        if isinstance(self.ending, Failed):
            return {"code": self.ending.code, "message": self.ending.message}
        return None

    @property
    def max_bytes(self) -> int:
        return round(self.max_seconds * BYTES_PER_SECOND)

    @property
    def max_duration(self) -> float:
        """By the clock, from `start` to `end`."""
        return SLOWEST_PACE * self.max_seconds + IDLE_SECONDS

    @property
    def deadline(self) -> float:
        if not self.finishing:
            return min(self.lease_ends, self.began + self.max_duration)
        return math.inf if self._typing else super().deadline

    def renew(self, now: float) -> None:
        self.lease_ends = now + IDLE_SECONDS

    def expiry(self, now: float) -> Failed:
        if self.finishing:
            return Failed("timeout", f"No result came within {RESULT_SECONDS} s.")
        if now >= self.lease_ends:
            return Failed("idle_timeout", f"No audio came for {IDLE_SECONDS} s.")
        return Failed("limit_exceeded", f"This session had {self.max_duration:g} s to end.")

    def push(self, frame: bytes, now: float) -> None:
        if len(frame) % 2 or len(frame) > MAX_FRAME_BYTES:
            self.fail(
                "bad_frame", f"A frame is whole samples, and {MAX_FRAME_BYTES} bytes at most."
            )
        elif self.received_bytes + len(frame) > self.max_bytes:
            self.fail("limit_exceeded", f"This session takes {self.max_bytes} bytes at most.")
        elif frame:
            self.received_bytes += len(frame)
            self.renew(now)
            self.transcription.push(pcm.decode(frame, "s16le"))

    def end(self, now: float) -> None:
        if not self.received_bytes:
            self.fail("no_audio", "No audio was sent.")
        elif not self.finishing:
            self.renew(now)
            self.finish(now)

    def fail(self, code: str, message: str) -> None:
        self.close(Failed(code, message))

    def hear(self, event: Event) -> None:
        if isinstance(event, Final):
            event = self.write(event)
        match event:
            case Final(text=""):
                self.fail("no_result", "No speech was recognized.")
            case Final() if self.deliver and self.active:
                self._typing = True
                self.deliver(event)
            case Failed(code, message, reason):
                usual = "unavailable" if code in UNAVAILABLE_CODES else "no_result"
                self.fail(reason or usual, message)
            case _:
                super().hear(event)

    def _tell(self, event: Event) -> None:
        super()._tell(event)
        about = {"session": self.id, "state": self.state}
        if isinstance(event, Final):
            self.tell({"type": "final", **about, "text": event.text, "delivered": self.delivered})
        elif isinstance(event, Failed):
            self.tell({"type": "error", **about, "error": self.error})
        elif isinstance(event, Cancelled):
            self.tell({"type": "cancelled", **about})
        else:
            running = self.partial.stable + self.partial.tentative if self.partial else ""
            so_far = text.join([*(segment.text for segment in self.segments), running])
            if so_far != self._shown:
                self._shown = so_far
                self.tell({"type": "partial", "session": self.id, "text": so_far})
