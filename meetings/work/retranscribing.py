"""Transcribes stored audio again. Only progress is stored until the end, so a crash starts over."""

import asyncio
from collections.abc import Iterator
from contextlib import aclosing, suppress

from asgiref.sync import sync_to_async
from django.db import DatabaseError
from django.db.models import Max

from meetings import workers
from meetings.corrections import retranscription
from meetings.errors import MeetingError
from meetings.models import Entry, Meeting, Retranscription
from meetings.work import echo, replay
from meetings.work.failures import reason_for
from meetings.work.transcribing import entry_for
from meetings.work.watching import percent, while_wanted
from streams.audio import pcm
from streams.engine.clips import Position, feed
from streams.engine.engine import Engine
from streams.engine.events import MODEL_CHANGED, Cancelled, Failed, Segment
from streams.engine.models import catalog
from streams.engine.scheduler import Priority
from streams.engine.slot import Slot
from streams.engine.speakers.stage import Quitting

LABEL = "A meeting"
REPORT_SECONDS = 1
State = Retranscription.State


class _ModelChanged(Exception):
    """The owner picked another model for dictation, which took this one out of memory."""


async def run(engine: Engine, meeting: Meeting) -> None:
    """Does nothing unless it is wanted, and nobody else is at it. Raises Quitting."""
    job = await sync_to_async(retranscription.of)(meeting)
    if not job or job.running:
        return
    wanted = Retranscription.objects.filter(id=job.id, state=State.WANTED)
    if not await wanted.filter(worker=job.worker).aupdate(worker=workers.identity(), progress=None):
        return
    reading = _Reading(meeting, job)

    async def report() -> bool:
        if reading.percent != job.progress:
            job.progress = reading.percent
            with suppress(DatabaseError):
                await wanted.aupdate(progress=job.progress)
        return await wanted.aexists()

    try:
        entries = await while_wanted(reading.run(engine), report, REPORT_SECONDS)
        if entries is not None:
            await sync_to_async(retranscription.finish)(job, entries)
    except Exception as error:
        if engine.quitting:
            raise Quitting from None
        await wanted.aupdate(state=State.FAILED, problem=reason_for(error))
    finally:
        with suppress(DatabaseError):
            await wanted.aupdate(worker="")


class _Reading:
    def __init__(self, meeting: Meeting, job: Retranscription) -> None:
        self._meeting, self._job = meeting, job
        self._longest_ms = 0
        self.percent: int | None = None

    async def run(self, engine: Engine) -> list[Entry]:
        while True:
            with suppress(_ModelChanged):
                async with engine.visit(catalog.from_stored(self._job.model)) as slot:
                    entries = await self._read(engine, slot)
                await self._check(entries)
                return await sync_to_async(echo.without_echo)(entries)

    async def _read(self, engine: Engine, slot: Slot) -> list[Entry]:
        meeting, entries = self._meeting, []
        sources = await asyncio.to_thread(replay.sources, meeting.folder)
        for number, source in enumerate(sources):
            pieces, language = self._pieces(source), self._job.language
            events = feed(engine, pieces, Priority.BACKGROUND, LABEL, slot=slot, language=language)
            async with aclosing(events):
                async for event in events:
                    if isinstance(event, Segment):
                        entries.append(entry_for(meeting, source, event))
                    elif isinstance(event, Position):
                        done_ms = number * meeting.duration_ms + event.done_ms
                        self.percent = percent(done_ms, len(sources) * meeting.duration_ms)
                    elif event == MODEL_CHANGED:
                        raise _ModelChanged
                    elif isinstance(event, Failed):
                        raise MeetingError(event.message)
                    elif isinstance(event, Cancelled):
                        raise MeetingError("It was cancelled.")
        return entries

    def _pieces(self, source: str) -> Iterator[pcm.Samples]:
        length = 0
        for piece in replay.track(self._meeting.folder, source):
            length += len(piece)
            yield piece
        self._longest_ms = max(self._longest_ms, pcm.to_ms(length))

    async def _check(self, entries: list[Entry]) -> None:
        """A file that was cut short decodes without an error."""
        last_ms = (await self._meeting.entries.aaggregate(last=Max("start_ms")))["last"]
        if last_ms is not None and last_ms > self._longest_ms:
            raise MeetingError("Its audio is damaged: it ends before the transcript does.")
        if last_ms is not None and not entries:
            raise MeetingError("The model found no speech.")
