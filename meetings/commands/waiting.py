"""Sees a command's jobs through, with a progress bar."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from common import control
from common.commands.output import Report, progress_bar
from common.tasks import background
from meetings.errors import MeetingError
from meetings.models import Job, Kind, Meeting

POLL_SECONDS = 0.25


def app_adopts(meeting: Meeting) -> bool:
    server = control.find_server()
    return bool(server and server.call("meetings/adopt", id=meeting.id)["adopted"])


def wait_for(meeting: Meeting, *kinds: Kind) -> None:
    """Has the app do the meeting's jobs if it will, and otherwise does them here."""
    pending, retranscribing = meeting.jobs.pending().filter(kind__in=kinds), None
    with progress_bar() as report:
        while job := pending.first():
            if job.available and not app_adopts(meeting) and job.claim():
                retranscribing = pending.filter(kind=Kind.RETRANSCRIBE).first() or retranscribing
                _run_here(job, retranscribing, report)
            else:
                _show(job, report)
                time.sleep(POLL_SECONDS)
    try:
        meeting.refresh_from_db()
    except Meeting.DoesNotExist:
        raise MeetingError("The meeting was deleted.") from None


@contextmanager
def on_interrupt(cancel: Callable[[], object]) -> Iterator[None]:
    """Ctrl-C cancels the work too, which the app would otherwise go on with."""
    try:
        yield
    except KeyboardInterrupt:
        cancel()
        raise


def _run_here(job: Job, retranscribing: Job | None, report: Report) -> None:
    from meetings import runner
    from meetings.corrections import retranscription
    from streams.commands.models import choice_for_run
    from streams.startup import start_engine

    model, language = choice_for_run(None, job.meeting.language)
    if retranscribing:
        # Also for the jobs around it, so that no second model is downloaded or loaded.
        model = retranscription.model_of(retranscribing)
        language = retranscribing.arguments["language"]

    async def follow() -> None:
        while True:
            _show(job, report)
            await asyncio.sleep(POLL_SECONDS)

    async def run() -> None:
        engine = await start_engine(model, language)
        try:
            async with background(follow()):
                await runner.perform(engine, job)
        finally:
            await engine.close()

    asyncio.run(run())


def _show(job: Job, report: Report) -> None:
    if job.stage:
        report(job.stage, None if job.percent is None else job.percent / 100)
