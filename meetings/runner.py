"""The server's loop, which claims the pending jobs and gives each its turn."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from typing import Any

from asgiref.sync import sync_to_async
from django.db import DatabaseError
from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_attempt, wait_fixed

from common.tasks import spawn
from meetings import jobs
from meetings.chat import notes
from meetings.models import Job, Kind
from meetings.work import diarizing, finishing, learning, retranscribing, uploads
from streams.engine.engine import Engine

logger = logging.getLogger(__name__)

Work = Callable[[Engine, Job], Coroutine[Any, Any, None]]

WORK: dict[str, Work] = {
    Kind.IMPORT: lambda engine, job: uploads.decode(job),
    Kind.FINISH: finishing.finish,
    Kind.SPEAKERS: diarizing.find_again,
    Kind.VOICE: learning.learn,
    Kind.RETRANSCRIBE: retranscribing.retranscribe,
    Kind.NOTES: lambda engine, job: notes.write(job),
}
# Kinds that share a lane, and how many jobs it runs at once. With more than one, a long meeting
# holds up no other. One meeting's jobs in a lane go in turn.
LANES = {(Kind.IMPORT,): 1, (Kind.FINISH,): 1, Job.ON_SPEAKERS: 2, (Kind.NOTES,): 3}
# While the server lives nobody else takes its jobs, so it waits for a full disk: an hour to store
# the result, and then a day to record the failure.
AGAIN_SECONDS, MAX_TRIES, MAX_TRIES_TO_FAIL = 30, 120, 2880


async def perform(engine: Engine, job: Job, work: Work | None = None) -> None:
    await jobs.run(job, partial(work or WORK[job.kind], engine, job), lambda: engine.quitting)


class Runner:
    def __init__(
        self, engine: Engine, is_on: Callable[[], bool], on_end: Callable[[], Awaitable[None]]
    ) -> None:
        """While meetings are off, it claims only the jobs of files that the owner uploaded."""
        self._engine, self._is_on, self._on_end = engine, is_on, on_end
        self._lanes: dict[str, asyncio.Semaphore] = {}
        for kinds, width in LANES.items():
            self._lanes |= dict.fromkeys(kinds, asyncio.Semaphore(width))
        self._looking = asyncio.Lock()
        self.tasks: dict[Job, asyncio.Task[None]] = {}

    async def claim_pending(self, handed_over: str | None = None) -> None:
        """`handed_over` names a meeting that a command has claimed, and leaves to the server."""
        async with self._looking:
            for job in await sync_to_async(self._claim)(set(self.tasks), handed_over):
                self.keep(job, self._in_turn(job, self._ahead_of(job)))

    def keep(self, job: Job, work: Coroutine[Any, Any, None]) -> None:
        task = self.tasks[job] = spawn(work)
        task.add_done_callback(partial(self.tasks.pop, job))

    async def see_through(self, job: Job, work: Work | None = None) -> None:
        # Each try of these may send the whole meeting to a service again.
        tries = 1 if job.kind in (Kind.NOTES, Kind.RETRANSCRIBE) else MAX_TRIES
        try:
            await _retrying(tries)(perform, self._engine, job, work)
        except DatabaseError as error:
            await _retrying(MAX_TRIES_TO_FAIL)(sync_to_async(jobs.fail), job, error)
        await self._on_end()

    async def close(self) -> None:
        for task in (tasks := [*self.tasks.values()]):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _claim(self, started: set[Job], handed_over: str | None) -> list[Job]:
        return [
            job
            for job in Job.objects.pending()
            if job not in started
            and (self._is_on() or job.is_for_upload)
            and (job.available or (job.kind, job.meeting_id) == (Kind.FINISH, handed_over))
            and job.claim()
        ]

    def _ahead_of(self, job: Job) -> list[asyncio.Task[None]]:
        place = job.meeting_id, self._lanes[job.kind]
        return [t for j, t in self.tasks.items() if (j.meeting_id, self._lanes[j.kind]) == place]

    async def _in_turn(self, job: Job, ahead: list[asyncio.Task[None]]) -> None:
        if ahead:
            await asyncio.wait(ahead)
        async with self._lanes[job.kind]:
            # A transcript that was promised is finished, even if meetings are off by now.
            if self._is_on() or job.kind in (Kind.IMPORT, Kind.FINISH):
                await self.see_through(job)
            else:
                await job.ours().aupdate(worker="")


def _retrying(tries: int) -> AsyncRetrying:
    return AsyncRetrying(
        retry=retry_if_exception_type(DatabaseError),
        stop=stop_after_attempt(tries),
        wait=wait_fixed(AGAIN_SECONDS),
        before_sleep=lambda _: logger.error("A job could not be stored, and will be tried again."),
        reraise=True,
    )
