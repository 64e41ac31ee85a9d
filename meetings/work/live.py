"""A meeting from its start: recorded, transcribed alongside, and then finished."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from asgiref.sync import sync_to_async
from django.db import DatabaseError

from meetings import storage
from meetings.errors import MeetingError
from meetings.models import Job, Meeting, Status
from meetings.settings import OTHER_SIDE
from meetings.work import diarizing
from meetings.work.recording import Recording
from meetings.work.rolling import RollingTranscription
from streams.audio.microphone import Microphone
from streams.engine.engine import Engine

# How often its length and its warnings reach the database.
REPORT_SECONDS = 1

Finish = Callable[[asyncio.Task[None]], Awaitable[None]]


class LiveMeeting:
    def __init__(self, job: Job, recording: Recording) -> None:
        self.job, self.meeting, self.recording = job, job.meeting, recording
        self._stopped = asyncio.Event()
        self._stalls: list[str] = []

    @classmethod
    async def open(
        cls, title: str, microphone: Microphone, shared_microphone: bool = False
    ) -> "LiveMeeting":
        other_side = await sync_to_async(OTHER_SIDE.get)()
        meeting = await sync_to_async(Meeting.begin)(
            title, Status.STARTING, shared_microphone=shared_microphone
        )
        live = cls(await meeting.jobs.aget(), Recording(meeting.folder, microphone, other_side))
        try:
            await live.recording.open()
        except (MeetingError, OSError) as error:
            live.recording.close()
            await sync_to_async(storage.remove)([meeting])
            raise MeetingError(str(error)) from None
        await live._report(Status.RECORDING)
        return live

    @property
    def active(self) -> bool:
        return not self._stopped.is_set()

    async def stop(self) -> None:
        """Returns once all the audio is on disk."""
        self.recording.stop()
        await self._stopped.wait()

    async def set_paused(self, paused: bool) -> None:
        if paused:
            self.recording.pause()
        else:
            await self.recording.resume()
        if not self.recording.whole.is_set():
            await self._report_recording()

    async def run(self, engine: Engine, finish: Finish) -> None:
        """Records until it is stopped, and then hands `finish` the transcription under way."""
        recording = asyncio.create_task(self.recording.run())
        rolling = RollingTranscription(engine, self.meeting, self.recording.whole)
        alongside = asyncio.create_task(rolling.run())
        fetching = asyncio.create_task(diarizing.fetch_models(engine))
        try:
            try:
                while not (await asyncio.wait([recording], timeout=REPORT_SECONDS))[0]:
                    self._stalls = rolling.troubles
                    await self._report_recording()
            finally:
                self.recording.microphone.note_troubles([])
            await self._report(Status.TRANSCRIBING)
            self._stopped.set()
            await finish(alongside)
        finally:
            self._stopped.set()
            for task in (recording, alongside, fetching):
                task.cancel()
            await asyncio.gather(recording, alongside, fetching, return_exceptions=True)

    async def _report_recording(self) -> None:
        self.recording.microphone.note_troubles([*self.recording.troubles, *self._stalls])
        await self._report(Status.RECORDING, *self._stalls)

    async def _report(self, status: Status, *troubles: str) -> None:
        # The audio matters more, and may still fit where the database does not.
        with suppress(DatabaseError):
            await sync_to_async(self.meeting.change)(
                status=status,
                in_pause=self.recording.paused,
                ended_ms=self.meeting.timestamp_ms + round(self.recording.seconds * 1000),
                warnings=[*self.recording.warnings, *troubles],
            )
