"""Has a chat model of the owner's choosing write a meeting's notes."""

import asyncio
import logging
from contextlib import suppress
from functools import partial

from asgiref.sync import sync_to_async
from django.db import DatabaseError, transaction
from django.db.models import QuerySet

from common.outbound.services import ServiceError
from meetings import workers
from meetings.chat import note_versions, prompts
from meetings.chat.answers import Notes
from meetings.chat.composing import Composer
from meetings.chat.note_basis import Basis
from meetings.errors import MeetingError
from meetings.models import NOTES_IDLE, Meeting, Status, clean_title
from meetings.settings import NOTES
from meetings.work.watching import while_wanted

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.25
CANCELLED = "Writing the notes was cancelled."


async def write(meeting: Meeting) -> None:
    """Writes them in this process, taking over from any other. Cancelling it cancels the notes.

    Raises MeetingError, which is also kept on the meeting. Earlier notes then stay.
    """
    try:
        await sync_to_async(meeting.change)(
            notes_wanted=True, notes_worker=workers.identity(), notes_problem="", notes_progress=""
        )
        await write_claimed(meeting)
    except (asyncio.CancelledError, DatabaseError):
        with suppress(DatabaseError):
            await _give_up(meeting, "")
        raise


async def write_claimed(meeting: Meeting) -> None:
    """For the process that `notes_worker` names. If this is cancelled, the notes stay wanted."""
    try:
        await sync_to_async(_store)(meeting, *await _compose_unless_withdrawn(meeting))
        return
    except (MeetingError, ServiceError) as error:
        problem = str(error)
    except DatabaseError:
        raise
    except Exception as error:
        # Its message could quote the meeting.
        problem = f"The notes could not be written: {type(error).__name__}."
        logger.error(problem)
    await _give_up(meeting, problem)
    raise MeetingError(problem)


async def _give_up(meeting: Meeting, problem: str) -> None:
    await _claimed(meeting).aupdate(**NOTES_IDLE, notes_problem=problem)


def _claimed(meeting: Meeting) -> QuerySet[Meeting]:
    """Its row, unless it was deleted, or its notes were cancelled or taken over."""
    return Meeting.objects.filter(id=meeting.id, notes_wanted=True, notes_worker=workers.identity())


async def _compose_unless_withdrawn(meeting: Meeting) -> tuple[Notes, Basis]:
    """A request may hang, so a cancellation, the lock and consent are watched beside it."""

    async def check() -> bool:
        if not await _claimed(meeting).aexists():
            return False
        if refusal := (await sync_to_async(NOTES.stored)()).refusal():
            raise refusal
        return True

    if (composed := await while_wanted(_compose(meeting), check, POLL_SECONDS)) is None:
        raise MeetingError(CANCELLED)
    return composed


async def _compose(meeting: Meeting) -> tuple[Notes, Basis]:
    if meeting.status != Status.COMPLETE:
        raise MeetingError(f"Notes need a complete meeting. This one is {meeting.state}.")
    brief = await sync_to_async(prompts.Brief.of)(meeting)
    composer = Composer(meeting.notes_parts, partial(_report, meeting))
    return await composer.compose(brief), brief.basis


async def _report(meeting: Meeting, progress: str) -> None:
    if not await _claimed(meeting).aupdate(
        notes_progress=progress, notes_parts=meeting.notes_parts
    ):
        raise MeetingError(CANCELLED)


@transaction.atomic
def _store(meeting: Meeting, notes: Notes, basis: Basis) -> None:
    if not (current := _claimed(meeting).first()):
        raise MeetingError(CANCELLED)
    title = clean_title(notes.title) or current.given_title or current.dated_title
    note_versions.add(meeting, title, notes.markdown, basis)
