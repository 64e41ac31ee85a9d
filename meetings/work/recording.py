"""Writes the microphone and the other side to disk as they sound."""

import asyncio
import logging
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np

from common import disk
from common.files import make_durable, sync_folder
from meetings import tracks
from meetings.errors import MeetingError
from meetings.models import MICROPHONE, SYSTEM
from meetings.work.clock import TrackClock
from meetings.work.health import Pauses, TrackHealth
from streams.audio import pcm
from streams.audio.capture import Capture
from streams.audio.microphone import Microphone, Subscriber
from streams.audio.sources import SPEAKERS

logger = logging.getLogger(__name__)

WHO = "A meeting"
NAMES = {MICROPHONE: "The microphone", SYSTEM: "The speakers' sound"}
PICKED_INPUT = "The other side's input"
WRITE_SECONDS = 0.25
DISK_FULL = "The disk is full, so the recording stopped."
PAUSED = "The meeting's recording is paused."


class Track:
    def __init__(self, recording: "Recording", source: str, *, picked: bool = False) -> None:
        self.source, self.path = source, tracks.raw(recording.folder, source)
        self.health = TrackHealth(
            PICKED_INPUT if picked else NAMES[source],
            expects_sound=source == MICROPHONE,
            routed=picked,
        )
        self.unwritten: list[tuple[int, bytes]] = []
        self._recording, self._clock = recording, TrackClock()

    def take(self, block: pcm.Samples) -> None:
        self.health.hear(self._recording.seconds, silent=not block.any())
        self._queue(*self._clock.place(block, self._recording.seconds))

    def lose(self, reason: str) -> None:
        self.health.lose(self._recording.seconds, reason)
        self.interrupt()

    def interrupt(self) -> None:
        self._queue(*self._clock.interrupt())

    def fill_with_silence(self) -> None:
        """Up to now, which also lets the last words before a pause be transcribed."""
        self.interrupt()
        self._queue(*self._clock.place(np.zeros(1, np.float32), self._recording.seconds))
        self.interrupt()

    def _queue(self, gap: int, block: pcm.Samples) -> None:
        if len(block):
            self.unwritten.append((gap, pcm.to_s16le(block)))


def _append(blocks_by_path: dict[Path, list[tuple[int, bytes]]]) -> None:
    """All tracks are written before any waits for the disk, since a kill spares what is written."""
    with ExitStack() as afterwards:
        for path, blocks in blocks_by_path.items():
            file = afterwards.enter_context(path.open("r+b"))
            file.seek(0, os.SEEK_END)
            for gap, data in blocks:
                file.seek(2 * gap, os.SEEK_CUR)
                file.write(data)
            file.flush()
            afterwards.callback(make_durable, file)


class Recording:
    def __init__(self, folder: Path, microphone: Microphone, other_side: str = SPEAKERS) -> None:
        self.folder, self._other_side = folder, other_side
        self.whole = threading.Event()
        """Set once the tracks will grow no more."""

        self.microphone, self._began = microphone, time.monotonic()
        self._failures: list[str] = []
        self._reserve = disk.recording_lock()
        self._pauses = Pauses()
        self._stopping = asyncio.Event()
        self._mine = Track(self, MICROPHONE)
        self._theirs = Track(self, SYSTEM, picked=other_side != SPEAKERS)
        self._tracks = self._mine, self._theirs
        self._subscriber = Subscriber(WHO, self._mine.take, self._mine.lose, stays=True)
        self._speakers: Capture | None = None
        self._reopening: asyncio.TimerHandle | None = None

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    @property
    def paused(self) -> bool:
        return self._pauses.since is not None

    @property
    def warnings(self) -> list[str]:
        healths = [track.health for track in self._tracks]
        told = (each for health in healths for each in (*health.history(), health.trouble()))
        return [*self._failures, *filter(None, told), *self._pauses.history()]

    @property
    def troubles(self) -> list[str]:
        """What the owner could mend at this moment. Some systems never offer the speakers."""
        if self.paused:
            return [PAUSED]
        offered = self._theirs.health.recorded or self._other_side != SPEAKERS
        expected = self._tracks if offered else [self._mine]
        return [trouble for track in expected if (trouble := track.health.trouble())]

    def warn(self, warning: str) -> None:
        self._failures.append(warning)
        self.microphone.on_report(warning)

    async def open(self) -> None:
        """Raises MeetingError if there is nothing to record."""
        await asyncio.to_thread(self._create_files)
        await self._open_sources()
        if all(track.health.loss for track in self._tracks):
            raise MeetingError(" ".join(self.warnings))

    async def run(self) -> None:
        """Until `stop`, or until the disk takes no more."""
        # The shared threads can all be taken for minutes, by compressing and decoding.
        writer = ThreadPoolExecutor(1, "recording")
        try:
            last = False
            while not last:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._stopping.wait(), WRITE_SECONDS)
                last = self._stopping.is_set()
                await self._write(writer, last)
        except OSError as error:
            self._fail(f"The recording stopped, because it could not be written: {error.strerror}.")
        except Exception:
            logger.exception("A recording failed")
            self._fail("The recording stopped on an unexpected error.")
        finally:
            writer.shutdown(wait=False)
            self.close()

    def stop(self) -> None:
        self._stopping.set()

    def pause(self) -> None:
        """Closes the sources. The clock runs on, so the tracks get silence meanwhile."""
        if not self.paused:
            self._close_sources()
            self._pauses.begin(self.seconds)

    async def resume(self) -> None:
        """Returns once the sources are open again, or have failed."""
        if self.paused and not self._stopping.is_set():
            self._fill_with_silence()
            self._pauses.end(self.seconds)
            await self._open_sources()

    def close(self) -> None:
        self._close_sources()
        self._pauses.end(self.seconds)
        self._reserve.release()
        self.whole.set()

    async def _open_sources(self) -> None:
        self.microphone.note_other_use(self, WHO)
        self.microphone.listen(self._subscriber)
        speakers = self._open_speakers(wait=False)
        await asyncio.gather(self.microphone.opened(), speakers.settled.wait())

    def _close_sources(self) -> None:
        self.microphone.leave(self._subscriber)
        self.microphone.note_other_use(self, None)
        if self._reopening:
            self._reopening.cancel()
        if self._speakers:
            self._speakers.stop()
        for track in self._tracks:
            track.health.end()

    def _fill_with_silence(self) -> None:
        for track in self._tracks:
            if track.health.recorded:
                track.fill_with_silence()

    def _fail(self, warning: str) -> None:
        self.warn(warning)
        self.stop()

    def _create_files(self) -> None:
        self._reserve.acquire()
        self.folder.parent.mkdir(mode=0o700, exist_ok=True)
        self.folder.mkdir(mode=0o700)
        if self._disk_is_full():
            raise MeetingError("The disk is full. Make room, and start again.")
        for track in self._tracks:
            track.path.touch()
        sync_folder(self.folder)
        sync_folder(self.folder.parent)

    def _open_speakers(self, wait: bool) -> Capture:
        def lose(reason: str) -> None:
            self._theirs.lose(reason)
            loop = asyncio.get_running_loop()
            self._reopening = loop.call_later(capture.retry_seconds, self._open_speakers, True)

        capture = self._speakers = Capture(self._other_side, self._theirs.take, lose, wait=wait)
        return capture

    async def _write(self, writer: ThreadPoolExecutor, last: bool) -> None:
        if self.paused:
            self._fill_with_silence()
        if last:
            for track in self._tracks:
                track.interrupt()
        waiting = {track.path: track.unwritten for track in self._tracks if track.unwritten}
        for track in self._tracks:
            track.unwritten = []
        await asyncio.get_running_loop().run_in_executor(writer, _append, waiting)
        if not self._stopping.is_set() and self._disk_is_full():
            self._fail(DISK_FULL)

    def _disk_is_full(self) -> bool:
        return disk.free_bytes(self.folder) < disk.RECORDING_FLOOR
