"""Has a chat model of the owner's choosing write a meeting's notes."""

import asyncio
from contextlib import suppress
from functools import partial

from asgiref.sync import sync_to_async
from django.db import DatabaseError, transaction

from meetings import jobs
from meetings.chat import note_versions, prompts
from meetings.chat.answers import Notes
from meetings.chat.composing import Composer
from meetings.chat.note_basis import Basis
from meetings.errors import MeetingError
from meetings.models import Job, Kind, Meeting, Status, clean_title
from meetings.settings import NOTES


async def write_here(meeting: Meeting) -> None:
    """For a command, which takes the job from any other worker. Raises MeetingError."""
    job = await sync_to_async(_take)(meeting)
    try:
        await jobs.run(job, partial(write, job))
    except (asyncio.CancelledError, DatabaseError):
        with suppress(DatabaseError):
            await job.ours().adelete()
        raise
    ended = await Job.objects.filter(id=job.id).afirst()
    if not ended or ended.state != Job.State.DONE:
        raise MeetingError((ended and ended.problem) or "Writing the notes was cancelled.")


@transaction.atomic
def _take(meeting: Meeting) -> Job:
    job = Job.want(Kind.NOTES, meeting=meeting)
    job.claim()
    job.meeting = meeting
    return job


async def write(job: Job) -> None:
    brief = await sync_to_async(_brief)(job.meeting)
    composer = Composer(job.meeting.notes_parts, sync_to_async(partial(_report, job)))
    if notes := await jobs.while_true(_may_send, composer.compose(brief)):
        await sync_to_async(_store)(job, notes, brief.basis)


def _brief(meeting: Meeting) -> prompts.Brief:
    meeting.refresh_from_db()
    if meeting.status != Status.COMPLETE:
        raise MeetingError(f"Notes need a complete meeting. This one is {meeting.state}.")
    return prompts.Brief.of(meeting)


async def _may_send() -> bool:
    """A request may hang, so the lock and consent are watched beside it."""
    if refusal := (await sync_to_async(NOTES.stored)()).refusal():
        raise refusal
    return True


@transaction.atomic
def _report(job: Job, stage: str) -> None:
    """Stored at once, so that no request follows a cancellation."""
    job.report(stage)
    job.change(stage=stage)
    job.meeting.change(notes_parts=job.meeting.notes_parts)


@transaction.atomic
def _store(job: Job, notes: Notes, basis: Basis) -> None:
    job.end()
    (meeting := job.meeting).refresh_from_db()
    title = clean_title(notes.title) or meeting.given_title or meeting.dated_title
    note_versions.add(meeting, title, notes.markdown, basis)
