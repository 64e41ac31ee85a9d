"""One caller's live audio, up to its one ending. It does no I/O, and is told the time."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import InitVar, dataclass, field
from typing import cast

from streams.audio import pcm
from streams.engine.events import Cancelled, Ending, Event, Failed, Listener, Partial, Segment
from streams.engine.transcription import Transcription

LEASE_SECONDS = 10
# Where a protocol names no limit of its own. The slowest model reads a window sooner.
STALLED_SECONDS = 120
MAX_BACKLOG = pcm.from_seconds(120)
LEASE_EXPIRED = Failed("lease-expired", f"No audio or heartbeat came for {LEASE_SECONDS} s.")
STALLED = Failed("timeout", f"The transcription made no progress for {STALLED_SECONDS} s.")

Start = Callable[[Listener], Transcription]
_UNSTARTED = cast(Start, lambda listener: None)


@dataclass(eq=False, kw_only=True)
class LiveSession:
    start: InitVar[Start] = _UNSTARTED
    """Opens the transcription. A session that opens one for each turn leaves it out."""

    transcription: Transcription = field(init=False)
    lease_ends: float | None = None
    finishing: bool = False
    segments: list[Segment] = field(default_factory=list)
    partial: Partial | None = None
    ending: Ending | None = None
    listeners: list[Listener] = field(default_factory=list)
    _changed: asyncio.Event = field(default_factory=asyncio.Event)

    def __post_init__(self, start: Start) -> None:
        self.transcription = start(self.hear)

    @property
    def deadline(self) -> float | None:
        return None if self.finishing else self.lease_ends

    def expiry(self, now: float) -> Failed:
        """How it ends when the deadline passes."""
        return LEASE_EXPIRED

    def check_time(self, now: float) -> None:
        if not self.ending and self.deadline is not None and now >= self.deadline:
            self.close(self.expiry(now))

    def renew(self, now: float) -> None:
        self.check_time(now)
        self.lease_ends = now + LEASE_SECONDS

    def has_room_for(self, samples: pcm.Samples) -> bool:
        return self.transcription.backlog + len(samples) <= MAX_BACKLOG

    def finish(self, now: float) -> None:
        """No more audio comes, so the lease stops."""
        self.check_time(now)
        self.finishing = True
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


@dataclass(eq=False, kw_only=True)
class BoundedSession(LiveSession):
    """For a caller that has no way to ask again, and would wait for its result for ever."""

    _finished_at: float | None = None

    @property
    def deadline(self) -> float | None:
        if self._finished_at is None:
            return super().deadline
        return max(self._finished_at, self.transcription.last_window_at) + STALLED_SECONDS

    def expiry(self, now: float) -> Failed:
        return STALLED if self.finishing else super().expiry(now)

    def finish(self, now: float) -> None:
        super().finish(now)
        self._finished_at = self._finished_at or now
