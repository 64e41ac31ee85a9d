"""Takes a meeting from its audio to `complete`. Every step can be run again after a crash."""

import asyncio
import threading
from contextlib import suppress
from functools import partial

import av
from asgiref.sync import sync_to_async
from django.db import DatabaseError

from common.tasks import background
from meetings import jobs, storage, tracks
from meetings.errors import MeetingError
from meetings.models import Job, Meeting, Status
from meetings.work import diarizing
from meetings.work.attribution import Findings
from meetings.work.compression import compress
from meetings.work.rolling import STALLED
from meetings.work.transcribing import transcribe_track
from streams.engine.engine import Engine

TRANSCRIBING = "Transcribing"


async def finish(engine: Engine, job: Job, alongside: asyncio.Task[None] | None = None) -> None:
    """`alongside` has been transcribing during the recording, and may have failed."""
    meeting, stop = job.meeting, threading.Event()
    if not tracks.present(meeting.folder):
        raise MeetingError("Its audio is gone.")
    await sync_to_async(meeting.change)(
        status=Status.TRANSCRIBING,
        ended_ms=meeting.timestamp_ms + tracks.duration_ms(meeting.folder),
        # A kill can leave this one behind.
        warnings=[each for each in meeting.warnings if not each.startswith(STALLED)],
        files_stale=True,
    )
    try:
        compressing = asyncio.ensure_future(asyncio.to_thread(_compress, engine, meeting, stop))
        async with background(diarizing.fetch_models(engine)):
            if alongside is None or not await _succeeded(alongside):
                await _transcribe(engine, job)
            findings = await _find_speakers(engine, job)
        if warning := await compressing:
            await sync_to_async(meeting.warn)(warning)
    finally:
        stop.set()
    await sync_to_async(storage.complete)(meeting, findings)


async def _transcribe(engine: Engine, job: Job) -> None:
    meeting = job.meeting
    done_ms = dict.fromkeys(tracks.present(meeting.folder), 0)

    def report(source: str, position_ms: int) -> None:
        done_ms[source] = position_ms
        job.report(TRANSCRIBING, sum(done_ms.values()), len(done_ms) * meeting.duration_ms)

    job.report(TRANSCRIBING, 0)
    try:
        async with asyncio.TaskGroup() as group:
            for source in done_ms:
                on_progress = partial(report, source)
                group.create_task(transcribe_track(engine, meeting, source, None, on_progress))
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None


async def _find_speakers(engine: Engine, job: Job) -> Findings:
    """A failure leaves the transcript whole. If the owner's wishes change, it starts over."""

    async def same_wishes() -> bool:
        stored = await Meeting.objects.aget(id=job.meeting_id)
        return stored.speaker_wishes == job.meeting.speaker_wishes

    try:
        while not (findings := await jobs.while_true(same_wishes, diarizing.find(engine, job))):
            pass
        return findings
    except (DatabaseError, Meeting.DoesNotExist):
        raise
    except Exception as error:
        if engine.quitting:
            raise
        return Findings(**job.meeting.speaker_wishes, problem=jobs.explain(error))


async def _succeeded(task: asyncio.Task[None]) -> bool:
    with suppress(MeetingError, DatabaseError):
        await task
        return True
    return False


def _compress(engine: Engine, meeting: Meeting, stop: threading.Event) -> str | None:
    try:
        compress(meeting.folder, stop, engine.scheduler.in_a_hurry)
    except (OSError, av.FFmpegError) as error:
        return f"The audio is kept uncompressed and can't be played here: {error.strerror}."
    return None
