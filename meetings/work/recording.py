"""Writes the microphone and the speakers to disk as they sound."""

import asyncio
import os
import shutil
import threading
import time
from contextlib import suppress
from pathlib import Path

from meetings import times
from meetings.errors import MeetingError
from meetings.models import MICROPHONE, SYSTEM
from meetings.work import tracks
from meetings.work.clock import TrackClock
from streams.audio import pcm
from streams.audio.capture import Capture
from streams.audio.microphone import Ear, Microphone
from streams.audio.sources import SPEAKERS
from streams.files import sync_folder

WHO = "A meeting"
NAMES = {MICROPHONE: "The microphone", SYSTEM: "The speakers' sound"}
WRITE_SECONDS = 0.25
REOPEN_SECONDS = 3
# Left free, so that the transcript of what was recorded can still be stored.
RESERVE_BYTES = 32 * 1024**2
DISK_FULL = "The disk is full, so the recording stopped."


class Track:
    def __init__(self, recording: "Recording", source: str) -> None:
        self.source, self.path = source, tracks.raw(recording.folder, source)
        self.lost_at: float | None = None
        self.unwritten: list[tuple[int, bytes]] = []
        self._recording, self._clock, self._heard = recording, TrackClock(), False

    def take(self, block: pcm.Samples) -> None:
        gap, block = self._clock.place(block, self._recording.seconds)
        self.unwritten.append((gap, pcm.to_s16le(block)))
        self._heard = True

    def lose(self, reason: str) -> None:
        if self._heard:
            when = times.clock(round(self._recording.seconds * 1000))
            self._recording.warn(f"{NAMES[self.source]} was lost at {when}. {reason}")
        elif self._recording.opening:
            self._recording.warn(f"{NAMES[self.source]} could not be recorded. {reason}")
        self.lost_at, self._heard = time.monotonic(), False
        self._clock.rejoin()

    def write(self, blocks: list[tuple[int, bytes]]) -> None:
        with self.path.open("r+b") as file:
            file.seek(0, os.SEEK_END)
            for gap, data in blocks:
                file.seek(2 * gap, os.SEEK_CUR)
                file.write(data)
            tracks.make_durable(file)


class Recording:
    def __init__(self, folder: Path, microphone: Microphone) -> None:
        self.folder, self.opening = folder, True
        self.warnings: list[str] = []
        self.whole = threading.Event()
        """Set once the tracks will grow no more."""

        self._microphone, self._began = microphone, time.monotonic()
        self._stopping = asyncio.Event()
        self._mine, self._theirs = self._tracks = Track(self, MICROPHONE), Track(self, SYSTEM)
        self._ear = Ear(WHO, self._mine.take, self._mine.lose)
        self._speakers: Capture | None = None

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def warn(self, warning: str) -> None:
        if len(self.warnings) < 20:
            self.warnings.append(warning)

    async def open(self) -> None:
        """Raises MeetingError if there is nothing to record."""
        await asyncio.to_thread(self._create_files)
        self._microphone.note_other_use(self, WHO)
        for track in self._tracks:
            self._listen(track)
        assert self._speakers
        await asyncio.gather(self._microphone.opened(), self._speakers.settled.wait())
        self.opening = False
        if all(track.lost_at for track in self._tracks):
            raise MeetingError(" ".join(sorted(self.warnings)))

    async def run(self) -> None:
        """Until `stop`, or until the disk takes no more."""
        try:
            while not self._stopping.is_set():
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._stopping.wait(), WRITE_SECONDS)
                for track in self._tracks:
                    if track.lost_at and time.monotonic() - track.lost_at > REOPEN_SECONDS:
                        self._listen(track)
                await self._write()
        except OSError as error:
            self.warn(f"The recording stopped, because it could not be written: {error.strerror}.")
        finally:
            self.close()

    def stop(self) -> None:
        self._stopping.set()

    def close(self) -> None:
        self._microphone.leave(self._ear)
        self._microphone.note_other_use(self, None)
        if self._speakers:
            self._speakers.stop()
        self.whole.set()

    def _create_files(self) -> None:
        self.folder.parent.mkdir(mode=0o700, exist_ok=True)
        self.folder.mkdir(mode=0o700)
        if self._disk_is_full():
            raise MeetingError("The disk is full. Make room, and start again.")
        for track in self._tracks:
            track.path.touch()
        sync_folder(self.folder)
        sync_folder(self.folder.parent)

    def _listen(self, track: Track) -> None:
        track.lost_at = None
        if track is self._mine:
            self._microphone.listen(self._ear)
        else:
            self._speakers = Capture(SPEAKERS, track.take, track.lose)

    async def _write(self) -> None:
        for track in self._tracks:
            blocks, track.unwritten = track.unwritten, []
            if blocks:
                await asyncio.to_thread(track.write, blocks)
        if not self._stopping.is_set() and self._disk_is_full():
            self.warn(DISK_FULL)
            self.stop()

    def _disk_is_full(self) -> bool:
        return shutil.disk_usage(self.folder).free < RESERVE_BYTES
