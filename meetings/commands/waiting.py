"""Sees a command's work on a meeting through, with a progress bar."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager

from asgiref.sync import sync_to_async
from django.conf import settings

from common import control
from common.commands.output import Report, progress_bar
from common.tasks import background
from meetings import speakers_queue
from meetings.corrections import retranscription
from meetings.errors import MeetingError
from meetings.models import Meeting, Retranscription
from meetings.work.finishing import finish
from streams.commands.models import choice_in_force
from streams.commands.narration import prepare_here
from streams.engine.engine import Engine
from streams.engine.models.catalog import Model, from_stored
from streams.engine.models.store import ModelStore
from streams.startup import start_engine

POLL_SECONDS = 0.25


def finish_here(meeting: Meeting) -> None:
    """Takes it from its audio to complete or failed, with an engine in this process."""
    model, language = choice_in_force()
    prepare_here(model, ModelStore(settings.MODELS_DIR))
    with progress_bar() as report:
        asyncio.run(_work_here(finish, meeting, model, language, report))


def have_done(meeting: Meeting) -> None:
    """For work on the speakers. Raises MeetingError if it fails."""
    if problem := wait_for(meeting).speakers_problem:
        raise MeetingError(problem)


def wait_for(meeting: Meeting) -> Meeting:
    """Has the app do what is wanted if it will, and otherwise does it here."""
    with progress_bar() as report:
        while current := speakers_queue.waiting().filter(id=meeting.id).first():
            if not speakers_queue.is_running(current) and not _app_will():
                asyncio.run(
                    _work_here(speakers_queue.work_on, current, *_choice_for(current), report)
                )
            else:
                _show(current, report)
                time.sleep(POLL_SECONDS)
    if not (done := Meeting.objects.filter(id=meeting.id).first()):
        raise MeetingError("The meeting was deleted.")
    return done


@contextmanager
def on_interrupt(cancel: Callable[[], object]) -> Iterator[None]:
    """Ctrl-C cancels the work too, which the app would otherwise go on with."""
    try:
        yield
    except KeyboardInterrupt:
        cancel()
        raise


@asynccontextmanager
async def _showing_progress(meeting: Meeting, report: Report) -> AsyncIterator[None]:
    """For work in this process, which keeps `meeting` up to date."""

    async def follow() -> None:
        while True:
            await sync_to_async(_show)(meeting, report)
            await asyncio.sleep(POLL_SECONDS)

    async with background(follow()):
        yield


async def _work_here(
    work: Callable[[Engine, Meeting], Awaitable[None]],
    meeting: Meeting,
    model: Model,
    language: str,
    report: Report,
) -> None:
    engine = await start_engine(model, language)
    try:
        async with _showing_progress(meeting, report):
            await work(engine, meeting)
    finally:
        await engine.close()


def _choice_for(meeting: Meeting) -> tuple[Model, str]:
    """So that no second model is loaded."""
    job = retranscription.of(meeting)
    if job and job.state == Retranscription.State.WANTED:
        return from_stored(job.model), job.language
    return choice_in_force()


def _app_will() -> bool:
    server = control.find_server()
    return bool(server and server.call("meetings/working")["working"])


def _show(meeting: Meeting, report: Report) -> None:
    if (percent := meeting.speakers_percent) is not None:
        report("Finding the speakers", percent / 100)
    elif (job := retranscription.of(meeting)) and job.running:
        if job.progress is None:
            report("Loading the model", None)
        else:
            report("Transcribing again", job.progress / 100)
