"""Takes a meeting from its audio to `complete`. Every step can be run again after a crash."""

import asyncio
import logging
import threading
from contextlib import suppress

import av
from asgiref.sync import sync_to_async
from django.db import DatabaseError

from common.tasks import background
from meetings import storage, tracks
from meetings.errors import MeetingError
from meetings.models import Meeting, Status
from meetings.work import diarizing
from meetings.work.compression import compress
from meetings.work.failures import explain
from meetings.work.rolling import STALLED
from meetings.work.transcribing import transcribe_track
from streams.engine.engine import Engine

logger = logging.getLogger(__name__)

AGAIN_SECONDS = 30
# An hour to finish it, and then a day to record that it failed.
MAX_TRIES, MAX_TRIES_TO_FAIL = 120, 2880


async def transcribe(engine: Engine, meeting: Meeting, whole: threading.Event) -> None:
    try:
        async with asyncio.TaskGroup() as group:
            for source in tracks.present(meeting.folder):
                group.create_task(transcribe_track(engine, meeting, source, whole))
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None


async def finish_with_retries(
    engine: Engine, meeting: Meeting, alongside: asyncio.Task[None] | None = None
) -> None:
    """For the server. While it lives nobody else may take the meeting, so it waits for the disk."""
    for _ in range(MAX_TRIES):
        try:
            await finish(engine, meeting, alongside)
            return
        except DatabaseError as error:
            logger.error("A meeting could not be stored, and will be tried again: %s", error)
            reason = explain(error)
        await asyncio.sleep(AGAIN_SECONDS)
    for _ in range(MAX_TRIES_TO_FAIL):
        with suppress(DatabaseError):
            await sync_to_async(_fail)(meeting, reason)
            return
        await asyncio.sleep(AGAIN_SECONDS)


async def finish(
    engine: Engine, meeting: Meeting, alongside: asyncio.Task[None] | None = None
) -> None:
    """`alongside` has been transcribing during the recording, and may have failed."""
    whole, stop = threading.Event(), threading.Event()
    whole.set()
    try:
        # A kill can leave this one behind.
        meeting.warnings = [each for each in meeting.warnings if not each.startswith(STALLED)]
        if not tracks.present(meeting.folder):
            raise MeetingError("Its audio is gone.")
        ended_ms = meeting.timestamp_ms + tracks.duration_ms(meeting.folder)
        await sync_to_async(meeting.change)(
            status=Status.TRANSCRIBING,
            ended_ms=ended_ms,
            warnings=meeting.warnings,
            files_stale=True,
        )
        compressing = asyncio.ensure_future(asyncio.to_thread(_compress, engine, meeting, stop))
        async with background(diarizing.fetch_models(engine)):
            if alongside is None or not await _succeeded(alongside):
                await transcribe(engine, meeting, whole)
            findings = await diarizing.find(engine, meeting)
        if warning := await compressing:
            await sync_to_async(meeting.warn)(warning)
        await sync_to_async(storage.complete)(meeting, findings)
    except Meeting.DoesNotExist:
        pass
    except DatabaseError:
        raise
    except Exception as error:
        if not engine.quitting:
            await sync_to_async(_fail)(meeting, explain(error))
    finally:
        stop.set()


def _fail(meeting: Meeting, reason: str) -> None:
    warnings = [*meeting.warnings, f"{storage.FAILED} {reason}"]
    try:
        storage.fail(meeting, reason)
    except Exception:
        # That also indexes the transcript, which may be the very step that fails.
        meeting.change(status=Status.FAILED, warnings=warnings)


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
