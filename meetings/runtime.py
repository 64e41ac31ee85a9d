"""This app's part of the running server."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

from asgiref.sync import sync_to_async
from django.db import DatabaseError

import streams.runtime
from common.tasks import background, every
from meetings import storage
from meetings.api import feed
from meetings.api.subscribers import Subscribers
from meetings.errors import MeetingError
from meetings.models import Job
from meetings.runner import Runner
from meetings.settings import ENABLED, FINISHED_EVENT, RETENTION
from meetings.work import finishing, uploads
from meetings.work.live import LiveMeeting

TIDY_SECONDS = 600


class Runtime:
    def __init__(self, speech: streams.runtime.Runtime) -> None:
        self.speech = speech
        self.subscribers = Subscribers()
        self.live: LiveMeeting | None = None
        self._runner = Runner(speech.engine, lambda: not self.refusal, speech.database.catch_up)
        self._stale_ids: list[str] = []
        self._one_change = asyncio.Lock()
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
        """Takes over the meeting's jobs from the command that asks, unless meetings are off."""
        await self.speech.database.catch_up()
        await self._runner.claim_pending(handed_over=meeting_id)
        return not self.refusal

    async def follow_database(self) -> None:
        if not FINISHED_EVENT.live:
            self.subscribers.dismiss()
        if self._retention != RETENTION.live:
            self._retention = RETENTION.live
            await sync_to_async(storage.tidy)()
        # Files that could not be written wait for `tidy`, instead of a try at every change.
        tried, self._stale_ids = self._stale_ids, await sync_to_async(storage.stale_ids)()
        if set(self._stale_ids) - set(tried):
            await sync_to_async(storage.refresh_files)()
        await self._runner.claim_pending()
        if self.refusal:
            if self.live:
                self.live.recording.stop()
            return
        for news in await sync_to_async(feed.announce)():
            self.subscribers.tell(news)

    async def close(self) -> None:
        self.subscribers.dismiss()
        if live := self.recording:
            await live.stop()
        await self._runner.close()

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
            finish = partial(self._finish, self.live.job)
            self._runner.keep(self.live.job, self.live.run(self.speech.engine, finish))
            return self.live.meeting.id

    async def _finish(self, job: Job, alongside: asyncio.Task[None]) -> None:
        """A recording does not wait for its turn, since most of its transcript is there."""
        await self._runner.see_through(job, partial(finishing.finish, alongside=alongside))


_current: Runtime | None = None


def current() -> Runtime:
    assert _current, "The server is not running."
    return _current


@asynccontextmanager
async def running() -> AsyncIterator[Runtime]:
    global _current
    _current = runtime = Runtime(streams.runtime.current())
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
