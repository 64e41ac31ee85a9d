"""This app's part of the running server."""

import asyncio
import shutil
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from asgiref.sync import sync_to_async
from django.db import DatabaseError

import streams.runtime
from common.tasks import background, every, spawn
from meetings import storage
from meetings.api import feed
from meetings.api.audience import Audience
from meetings.errors import MeetingError
from meetings.models import INTERRUPTED, OPEN, Meeting
from meetings.notes_queue import NotesQueue
from meetings.settings import ENABLED, FINISHED_EVENT, RETENTION
from meetings.speakers_queue import SpeakersQueue
from meetings.uploads_queue import UploadsQueue
from meetings.work import finishing, uploads
from meetings.work.live import LiveMeeting

TIDY_SECONDS = 600


class Runtime:
    def __init__(self, speech: streams.runtime.Runtime) -> None:
        self.speech = speech
        self.audience = Audience()
        self.live: LiveMeeting | None = None
        self.in_turn: str | None = None
        """The id of the meeting that is being finished. The others in the backlog wait for it."""

        self._work: dict[str, asyncio.Task[None]] = {}
        self._notes = NotesQueue(speech.database.look_again)
        self._speakers = SpeakersQueue(speech.database.look_again)
        self._uploads = UploadsQueue(speech.database.catch_up)
        self._stale_ids: list[str] = []
        self._one_change, self._one_backlog = asyncio.Lock(), asyncio.Lock()
        self._retention: str | None = None

    @property
    def refusal(self) -> str | None:
        if not self.speech.launch.desktop:
            return "`hex service` records no meetings. Run `hex start`."
        return None if ENABLED.live else "Meetings are off. Turn on the setting meetings.enabled."

    @property
    def recording(self) -> LiveMeeting | None:
        """Unlike `live`, only until it is stopped."""
        return self.live if self.live and self.live.active else None

    def require_enabled(self) -> None:
        if refusal := self.refusal:
            raise MeetingError(refusal)

    async def start(self, title: str, shared_microphone: bool = False) -> str:
        await self.speech.database.catch_up()
        return await asyncio.shield(self._start(title, shared_microphone))

    async def stop(self, meeting_id: str | None = None) -> str:
        async with self._one_change:
            live = self._require_live(meeting_id)
            await live.stop()
            return live.meeting.id

    async def set_paused(self, paused: bool, meeting_id: str | None = None) -> str:
        """With an id, only that meeting: a page that was left open may show an earlier one."""
        async with self._one_change:
            live = self._require_live(meeting_id)
            await asyncio.shield(live.set_paused(paused))
            return live.meeting.id

    async def adopt(self, meeting_id: str) -> bool:
        """Takes over a meeting that was imported or reopened, if this server finishes any."""
        await self.speech.database.catch_up()
        async with self._one_change:
            return not self.refusal and await self._take_up(
                await Meeting.objects.aget(id=meeting_id)
            )

    async def follow_database(self) -> None:
        if not FINISHED_EVENT.live:
            self.audience.dismiss()
        if self._retention != RETENTION.live:
            self._retention = RETENTION.live
            await sync_to_async(storage.tidy)()
        # Files that could not be written wait for `tidy`, instead of a try at every change.
        tried, self._stale_ids = self._stale_ids, await sync_to_async(storage.stale_ids)()
        if set(self._stale_ids) - set(tried):
            await sync_to_async(storage.refresh_files)()
        await self._drop_deleted()
        await self._uploads.start_wanted()
        await self._take_up_interrupted()
        if self.refusal:
            if self.live:
                self.live.recording.stop()
            return
        for news in await sync_to_async(feed.announce)():
            self.audience.tell(news)
        await self._notes.start_wanted()
        await self._speakers.start_wanted(self.speech.engine)

    async def close(self) -> None:
        await self._uploads.close()
        self.audience.dismiss()
        if live := self.recording:
            await live.stop()
        tasks = [*self._work.values(), *self._notes.tasks.values(), *self._speakers.tasks.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _require_live(self, meeting_id: str | None = None) -> LiveMeeting:
        if not (live := self.recording):
            raise MeetingError("No meeting is being recorded.")
        if meeting_id not in (None, live.meeting.id):
            raise MeetingError("This meeting is no longer being recorded.")
        return live

    async def _start(self, title: str, shared_microphone: bool) -> str:
        async with self._one_change:
            self.require_enabled()
            if live := self.recording:
                raise MeetingError(f"Meeting {live.meeting.id} is already being recorded.")
            self.live = await LiveMeeting.open(title, self.speech.microphone, shared_microphone)
            self._begin(self.live.meeting, self.live.run(self.speech.engine))
            return self.live.meeting.id

    async def _take_up_interrupted(self) -> None:
        waiting = Meeting.objects.filter(status__in=OPEN).exclude(id__in=self._work)
        if self.refusal:
            # The owner asked for these by hand, as with `hex meetings import`.
            waiting = waiting.filter(upload__isnull=False)
        async for meeting in waiting.order_by("ended_ms"):
            if meeting.state == INTERRUPTED:
                await self._take_up(meeting)

    async def _take_up(self, meeting: Meeting) -> bool:
        async def in_turn() -> None:
            async with self._one_backlog:
                self.in_turn = meeting.id
                try:
                    await finishing.finish_with_retries(self.speech.engine, meeting)
                finally:
                    self.in_turn = None

        if claimed := await sync_to_async(meeting.claim)():
            self._begin(meeting, in_turn())
        return claimed

    def _begin(self, meeting: Meeting, work: Coroutine[Any, Any, None]) -> None:
        task = self._work[meeting.id] = spawn(work)
        task.add_done_callback(partial(self._work.pop, meeting.id))

    async def _drop_deleted(self) -> None:
        for meeting_id, task in list(self._work.items()):
            if not await Meeting.objects.filter(id=meeting_id).aexists():
                task.cancel()
                await asyncio.wait([task])
                shutil.rmtree(Meeting(id=meeting_id).folder, ignore_errors=True)


_current: Runtime | None = None


def current() -> Runtime:
    assert _current, "The server is not running."
    return _current


@asynccontextmanager
async def running() -> AsyncIterator[Runtime]:
    global _current
    _current = runtime = Runtime(streams.runtime.current())
    runtime.speech.live.topics["files"] = lambda: runtime.in_turn
    try:
        with suppress(DatabaseError):
            await sync_to_async(uploads.clear_unneeded)()
        async with (
            runtime.speech.database.following(runtime.follow_database),
            background(every(TIDY_SECONDS, storage.tidy)),
        ):
            yield runtime
    finally:
        await runtime.close()
