"""Transcribes stored audio again. Only progress is stored until the end, so a crash starts over."""

import asyncio
from collections.abc import Iterator
from contextlib import aclosing, suppress

from asgiref.sync import sync_to_async
from django.db.models import Max

from common.tasks import background
from meetings.corrections import retranscription
from meetings.errors import MeetingError
from meetings.models import Entry, Job
from meetings.work import replay
from meetings.work.transcribing import entry_for
from streams.audio import pcm
from streams.engine import marks
from streams.engine.clips import Position, feed
from streams.engine.engine import Engine
from streams.engine.events import MODEL_CHANGED, Cancelled, Failed, Segment
from streams.engine.models.catalog import MULTILINGUAL
from streams.engine.recognizer import Hints
from streams.engine.scheduler import Priority
from streams.engine.slot import Slot

LABEL = "A meeting"
PROGRESS_SECONDS = 0.25


class _ModelChanged(Exception):
    """The owner picked another model for dictation, which took this one out of memory."""


async def retranscribe(engine: Engine, job: Job) -> None:
    if job.arguments.get("download"):
        await _download(engine, job)
    await sync_to_async(retranscription.finish)(job, await _Reading(job).run(engine))


async def _download(engine: Engine, job: Job) -> None:
    async def follow() -> None:
        while True:
            if preparation := engine.preparations.get(MULTILINGUAL.name):
                done, total = preparation.progress.done_bytes, preparation.progress.total_bytes
                job.report(preparation.label, done if total else None, total)
            await asyncio.sleep(PROGRESS_SECONDS)

    async with background(follow()):
        await engine.prepare(MULTILINGUAL)


class _Reading:
    def __init__(self, job: Job) -> None:
        self._job, self._meeting, self._model = job, job.meeting, retranscription.model_of(job)
        self._longest_ms = 0

    async def run(self, engine: Engine) -> list[Entry]:
        while True:
            with suppress(_ModelChanged):
                self._job.report(f"Waiting for {self._model.title}")
                async with engine.visit(self._model) as slot:
                    entries = await self._read(engine, slot)
                await self._check(entries)
                return sorted(entries, key=lambda entry: entry.start_ms)

    async def _read(self, engine: Engine, slot: Slot) -> list[Entry]:
        meeting, entries = self._meeting, []
        stage = f"Transcribing again with {self._model.title}"
        sources = await asyncio.to_thread(replay.sources, meeting.folder)
        for number, source in enumerate(sources):
            pieces, language = self._pieces(source), self._job.arguments["language"]
            events = feed(engine, pieces, Priority.BACKGROUND, LABEL, Hints(language), slot)
            async with aclosing(events):
                async for event in events:
                    if isinstance(event, Segment):
                        entries.append(entry_for(meeting, source, event))
                    elif isinstance(event, Position):
                        done_ms = number * meeting.duration_ms + event.done_ms
                        self._job.report(stage, done_ms, len(sources) * meeting.duration_ms)
                    elif event == MODEL_CHANGED:
                        raise _ModelChanged
                    elif isinstance(event, Failed):
                        raise MeetingError(event.message)
                    elif isinstance(event, Cancelled):
                        raise MeetingError("It was cancelled.")
        return entries

    def _pieces(self, source: str) -> Iterator[pcm.Samples]:
        length = 0
        for piece in replay.track(self._meeting, source):
            length += len(piece)
            yield piece
        self._longest_ms = max(self._longest_ms, pcm.to_ms(length))

    async def _check(self, entries: list[Entry]) -> None:
        """A file that was cut short decodes without an error."""
        last_ms = (await self._meeting.entries.aaggregate(last=Max("start_ms")))["last"]
        if last_ms is not None and last_ms > self._longest_ms:
            raise MeetingError("Its audio is damaged: it ends before the transcript does.")
        has_words = any(marks.removed(entry.text) for entry in entries)
        if last_ms is not None and not has_words:
            raise MeetingError("The model found no speech.")
