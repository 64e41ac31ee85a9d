"""Work on complete meetings: their speakers, and transcribing them again.

It waits in the database, so a crash loses none. One meeting's work is done in turn.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from asgiref.sync import sync_to_async
from django.db import DatabaseError, transaction
from django.db.models import Q, QuerySet

from common.tasks import spawn
from meetings import storage
from meetings.corrections import retranscription
from meetings.models import Meeting, Retranscription, Status
from meetings.work import attribution, diarizing, learning, retranscribing
from meetings.work.failures import explain
from meetings.work.watching import Withdrawn
from streams.engine.engine import Engine
from streams.engine.speakers.stage import Quitting

logger = logging.getLogger(__name__)

MAX_AT_ONCE = 2
AGAIN_SECONDS = 30


class SpeakersQueue:
    """The server's side. Meetings go side by side, so that a long one holds up no other."""

    def __init__(self, on_vacancy: Callable[[], None]) -> None:
        self.tasks: dict[str, asyncio.Task[None]] = {}
        self._on_vacancy = on_vacancy

    async def start_wanted(self, engine: Engine) -> None:
        async for meeting in waiting().exclude(id__in=list(self.tasks)):
            if len(self.tasks) < MAX_AT_ONCE and not await sync_to_async(is_running)(meeting):
                self.tasks[meeting.id] = spawn(self._work(engine, meeting))

    async def _work(self, engine: Engine, meeting: Meeting) -> None:
        try:
            with suppress(Quitting):
                await work_on(engine, meeting)
        except DatabaseError as error:
            logger.error("Work on a meeting could not be stored, and is tried again: %s", error)
            await asyncio.sleep(AGAIN_SECONDS)
        finally:
            del self.tasks[meeting.id]
        if not engine.quitting:
            self._on_vacancy()


def waiting() -> QuerySet[Meeting]:
    again = Retranscription.objects.filter(state=Retranscription.State.WANTED).values("meeting")
    wanted = Q(speakers_wanted=True) | Q(speakers__voice_wanted=True) | Q(id__in=again)
    return Meeting.objects.filter(wanted, status=Status.COMPLETE).distinct()


def is_running(meeting: Meeting) -> bool:
    job = retranscription.of(meeting)
    return meeting.speakers_percent is not None or bool(job and job.running)


async def work_on(engine: Engine, meeting: Meeting) -> None:
    """Does what is wanted. A failure is noted for the owner, and leaves all else as it was."""
    async for speaker in meeting.speakers.filter(voice_wanted=True):
        await learning.learn(engine, speaker)
    await retranscribing.run(engine, meeting)
    if not await Meeting.objects.filter(id=meeting.id, speakers_wanted=True).aexists():
        return
    with suppress(Meeting.DoesNotExist, Withdrawn):
        findings = await diarizing.find(engine, meeting)
        if problem := findings.problem or await _store(meeting, findings):
            await sync_to_async(meeting.change)(
                speakers_wanted=False, speakers_problem=f"{attribution.FAILED} {problem}"
            )


async def _store(meeting: Meeting, findings: attribution.Findings) -> str:
    """Returns what went wrong, if trying again would not help."""
    try:
        await sync_to_async(_revise_unless_cancelled)(meeting, findings)
    except (DatabaseError, Meeting.DoesNotExist):
        raise
    except Exception as error:
        return explain(error)
    return ""


@transaction.atomic
def _revise_unless_cancelled(meeting: Meeting, findings: attribution.Findings) -> None:
    if Meeting.objects.filter(id=meeting.id, speakers_wanted=True).exists():
        storage.revise_speakers(meeting, findings)
