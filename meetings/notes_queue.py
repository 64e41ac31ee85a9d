"""The server's writing of the notes that are wanted, a few meetings at a time."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from django.db import DatabaseError

from common.tasks import spawn
from meetings import workers
from meetings.chat import notes
from meetings.errors import MeetingError
from meetings.models import NOTES_IDLE, Meeting

logger = logging.getLogger(__name__)

MAX_AT_ONCE = 3
MAX_REPORTS, REPORT_PAUSE_SECONDS = 120, 30
NOT_STORED = "The notes could not be stored. Check that the disk has room."


class NotesQueue:
    """Each request for notes is tried once, since a try sends the whole transcript."""

    def __init__(self, on_vacancy: Callable[[], None]) -> None:
        self.tasks: dict[str, asyncio.Task[None]] = {}
        self._on_vacancy = on_vacancy

    async def start_wanted(self) -> None:
        wanted = Meeting.objects.filter(notes_wanted=True).exclude(id__in=list(self.tasks))
        async for meeting in wanted.reverse():
            if len(self.tasks) < MAX_AT_ONCE and not meeting.notes_under_way:
                task = self.tasks[meeting.id] = spawn(self._write(meeting))
                task.add_done_callback(partial(self.tasks.pop, meeting.id))

    async def _write(self, meeting: Meeting) -> None:
        try:
            with suppress(MeetingError):
                if await _claim(meeting):
                    await notes.write_claimed(meeting)
        except DatabaseError as error:
            logger.error("Notes could not be stored: %s", error)
            if not await _report_not_stored(meeting):
                return
        self._on_vacancy()


async def _claim(meeting: Meeting) -> bool:
    unchanged = Meeting.objects.filter(
        id=meeting.id, notes_wanted=True, notes_worker=meeting.notes_worker
    )
    return bool(await unchanged.aupdate(notes_worker=workers.identity(), notes_progress=""))


async def _report_not_stored(meeting: Meeting) -> bool:
    """Says so on the meeting once the database takes writes again."""
    ours = Meeting.objects.filter(
        id=meeting.id,
        notes_wanted=True,
        notes_worker__in=[meeting.notes_worker, workers.identity()],
    )
    for _ in range(MAX_REPORTS):
        with suppress(DatabaseError):
            await ours.aupdate(**NOTES_IDLE, notes_problem=NOT_STORED)
            return True
        await asyncio.sleep(REPORT_PAUSE_SECONDS)
    return False
