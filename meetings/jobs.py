"""Runs one job: stores its progress, stops it if it is cancelled, and records its failure."""

import asyncio
import logging
import traceback
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from asgiref.sync import sync_to_async
from django.db import DatabaseError, transaction

from common.errors import OwnerError
from meetings import layout, storage
from meetings.models import Job, Kind
from meetings.work import attribution

logger = logging.getLogger(__name__)

T = TypeVar("T")

POLL_SECONDS = 0.25
FAILED: dict[str, str] = {
    Kind.FINISH: storage.FAILED,
    Kind.SPEAKERS: attribution.FAILED,
    Kind.VOICE: "The voice of {job.speaker} could not be remembered.",
    Kind.RETRANSCRIBE: "Transcribing again failed, and the transcript is as it was.",
}


async def run(
    job: Job, work: Callable[[], Coroutine[Any, Any, None]], quitting: Callable[[], bool] = bool
) -> None:
    """For the job's worker. A job that is stopped by quitting or a DatabaseError stays pending."""
    if not await job.ours().aupdate(state=Job.State.RUNNING):
        return
    job.state, stored = Job.State.RUNNING, (job.stage, job.percent)

    async def still_ours() -> bool:
        nonlocal stored
        if stored != (progress := (job.stage, job.percent)):
            with suppress(DatabaseError):
                await job.ours().aupdate(stage=job.stage, percent=job.percent)
                stored = progress
        return await job.ours().aexists()

    try:
        await while_true(still_ours, work())
    except DatabaseError:
        raise
    except Exception as error:
        if not quitting():
            await sync_to_async(fail)(job, error)


async def while_true(
    check: Callable[[], Awaitable[bool]], work: Coroutine[Any, Any, T]
) -> T | None:
    """Does the work and polls the check beside it. If that turns false, the result is None."""
    task = asyncio.create_task(work)
    try:
        while not (await asyncio.wait([task], timeout=POLL_SECONDS))[0]:
            if not await check():
                return None
        return task.result()
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)


def fail(job: Job, error: Exception) -> None:
    with transaction.atomic():
        # Cancelling a job, or deleting what it works on, can break the work in any way.
        if not job.ours().exists():
            return
        preface, reason = FAILED.get(job.kind, "").format(job=job), explain(error)
        job.change(state=Job.State.FAILED, problem=f"{preface} {reason}".lstrip())
        if job.kind == Kind.FINISH:
            storage.fail(job.meeting, reason)
        upload = job.upload
    if upload:
        # Windows refuses while it is open, and the next upload clears it away.
        with suppress(OSError):
            layout.upload_path(upload).unlink()


def explain(error: Exception) -> str:
    """A sentence for the owner, which does not quote the meeting."""
    if isinstance(error, OwnerError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}."
    if isinstance(error, DatabaseError):
        return "The result could not be stored. Check that the disk has room."
    place = traceback.extract_tb(error.__traceback__)[-1]
    logger.error("A job failed with %s in %s", type(error).__name__, place.name)
    return f"There was an unexpected {type(error).__name__}."
