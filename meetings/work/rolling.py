"""Transcribes a meeting while it is recorded, and carries on after the engine has failed."""

import asyncio
import math
import threading
import time
from dataclasses import dataclass

from meetings.errors import MeetingError
from meetings.jobs import explain
from meetings.models import SOURCES, Meeting
from meetings.work.transcribing import transcribe_track
from streams.engine.engine import Engine

PAUSES_SECONDS = (2, 4, 8, 15, 15, 15, 30, 30, *[60] * 30)
POLL_SECONDS = 0.25
# Another try may start its window a little later, which is no progress.
MARGIN_MS = 500
STALLED = "Live transcription has stopped, but the audio is being recorded."


@dataclass
class Stall:
    reason: str
    done_ms: int
    """How far it had got. Once it is clearly past that, the stall is over."""

    failures: int = 0


class RollingTranscription:
    def __init__(self, engine: Engine, meeting: Meeting, whole: threading.Event) -> None:
        self._engine, self._meeting, self._whole = engine, meeting, whole
        self._stalls: dict[str, Stall] = {}

    @property
    def troubles(self) -> list[str]:
        return [*dict.fromkeys(f"{STALLED} {stall.reason}" for stall in self._stalls.values())]

    async def run(self) -> None:
        """Raises MeetingError if the recording ends before a track has recovered."""
        async with asyncio.TaskGroup() as group:
            done = [group.create_task(self._transcribe(source)) for source in SOURCES]
        if not all(task.result() for task in done):
            raise MeetingError(STALLED)

    async def _transcribe(self, source: str) -> bool:
        reached_ms = 0

        def note_progress(done_ms: int) -> None:
            nonlocal reached_ms
            reached_ms = max(reached_ms, done_ms)
            if source in self._stalls and done_ms > self._stalls[source].done_ms + MARGIN_MS:
                del self._stalls[source]

        while True:
            try:
                await transcribe_track(
                    self._engine, self._meeting, source, self._whole, note_progress
                )
                return True
            except Exception as error:
                stall = self._stalls.setdefault(source, Stall("", reached_ms))
                stall.reason = explain(error)
            await self._pause(stall.failures)
            stall.failures += 1
            if self._whole.is_set():
                return False

    async def _pause(self, failures: int) -> None:
        """After the last pause, only another model or the recording's end brings another try."""
        seconds = PAUSES_SECONDS[failures] if failures < len(PAUSES_SECONDS) else math.inf
        slot, until = self._engine.held, time.monotonic() + seconds
        while time.monotonic() < until:
            if self._engine.held is not slot or self._whole.is_set():
                return
            await asyncio.sleep(POLL_SECONDS)
