"""One caller's live audio, up to its one ending. It does no I/O, and is told the time."""

import asyncio
import math
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field

from common.presence import Caller
from streams.audio import pcm
from streams.engine.engine import Engine
from streams.engine.events import Cancelled, Ending, Event, Failed, Listener, Partial, Segment
from streams.engine.recognizer import NO_HINTS, Hints
from streams.engine.scheduler import Priority
from streams.engine.transcription import Transcription

# The lease ends a session whose caller has gone quiet.
LEASE_SECONDS = 10
# Where a protocol names no limit of its own. The slowest model reads a window sooner.
STALLED_SECONDS = 120
MAX_BACKLOG = pcm.from_seconds(120)
LEASE_EXPIRED = Failed("lease-expired", f"No audio or heartbeat came for {LEASE_SECONDS} s.")
STALLED = Failed("timeout", f"The transcription made no progress for {STALLED_SECONDS} s.")


@dataclass(eq=False)
class LiveSession:
    caller: Caller
    _: KW_ONLY
    hints: Hints = NO_HINTS
    stall_seconds: float = math.inf
    """How long it may go without progress once finishing, if its caller can't ask again."""

    number: int = 0
    transcription: Transcription = field(init=False)
    lease_ends: float = math.inf
    finished_at: float | None = None
    segments: list[Segment] = field(default_factory=list)
    partial: Partial | None = None
    ending: Ending | None = None
    listeners: list[Listener] = field(default_factory=list)
    _changed: asyncio.Event = field(default_factory=asyncio.Event)

    def start_work(self, engine: Engine) -> None:
        self.transcription = engine.open(
            self.hear, Priority.INTERACTIVE, self.caller.name, self.hints, partials=True
        )

    @property
    def finishing(self) -> bool:
        return self.finished_at is not None

    @property
    def deadline(self) -> float:
        if self.finished_at is None:
            return self.lease_ends
        return max(self.finished_at, self.transcription.last_window_at) + self.stall_seconds

    def expiry(self, now: float) -> Failed:
        """How it ends when the deadline passes."""
        return STALLED if self.finishing else LEASE_EXPIRED

    def check_time(self, now: float) -> None:
        if not self.ending and now >= self.deadline:
            self.close(self.expiry(now))

    def renew(self, now: float) -> None:
        self.check_time(now)
        self.lease_ends = now + LEASE_SECONDS

    def has_room_for(self, samples: pcm.Samples) -> bool:
        return self.transcription.backlog + len(samples) <= MAX_BACKLOG

    def finish(self, now: float) -> None:
        """No more audio comes, so the lease stops."""
        self.check_time(now)
        self.finished_at = self.finished_at or now
        self.transcription.finish()

    def cancel(self) -> None:
        self.close(Cancelled())

    def close(self, ending: Ending) -> None:
        """The first ending stands."""
        if not self.ending:
            self.ending, self.partial = ending, None
            self.stop_work(ending)
            if isinstance(ending, Cancelled):
                self.segments.clear()
            self._tell(ending)

    def stop_work(self, ending: Ending) -> None:
        self.transcription.cancel()

    def hear(self, event: Event) -> None:
        if isinstance(event, Ending):
            self.close(event)
        elif not self.ending:
            self.partial = event if isinstance(event, Partial) else None
            self.segments += [event] if isinstance(event, Segment) else []
            self._tell(event)

    async def changed(self) -> None:
        await self._changed.wait()

    async def ended(self, seconds: float | None = None) -> Ending | None:
        """Waits for the ending, for that long at most."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not self.ending:
                    await self.changed()
        return self.ending

    def _tell(self, event: Event) -> None:
        for listener in self.listeners:
            listener(event)
        self._wake()

    def _wake(self) -> None:
        self._changed.set()
        self._changed.clear()
