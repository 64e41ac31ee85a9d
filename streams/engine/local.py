"""Decides what a model on this computer reads next: a growing window, or a batch of closed ones."""

import itertools
import time
from contextlib import suppress
from functools import partial
from typing import cast

from streams.audio.pcm import from_seconds
from streams.engine.drafts import Draft, PassageDraft
from streams.engine.events import Ending
from streams.engine.foreign import ForeignSpeech
from streams.engine.recognizer import Abort, Aborted, Polyglot, Stage
from streams.engine.scheduler import Job, Need, Priority
from streams.engine.transcription import Transcription
from streams.engine.windows import Window

SHORTEST_STEP = from_seconds(0.3)
# A step waits for this many times its own cost in new audio, which leaves the CPU half free.
STEP_SPACING = 2.0
# How long a pause may last before the window before it is sent as it stands. A stream's is sent
# at once, and where running text is shown, nobody waits for it.
HOLD, HOLD_WITH_PARTIALS = from_seconds(5), from_seconds(60)
# Windows that wait are read this much at a time, which is quicker and mends their joins.
BATCH = from_seconds(22.5)
# How far a file is decoded ahead of its text.
READ_AHEAD = from_seconds(60)


class LocalTranscription(Transcription):
    _draft: Draft | None = None
    _last_read: Window | None = None
    _in_flight: tuple[Window, Job] | None = None
    _step = SHORTEST_STEP

    @property
    def wants_audio(self) -> bool:
        return self.backlog < READ_AHEAD

    def end(self, ending: Ending) -> None:
        with self._lock:
            self._draft = None
            super().end(ending)

    def need(self) -> Need | None:
        if self.slot.recognizer is None:
            return None
        if self._batch():
            return Need.FINAL
        if self._open and self.partials and self.slot.partials and self._due(self._open):
            return Need.PARTIAL
        return None

    def next_job(self) -> Job:
        closed = self._batch()
        windows = closed or [*filter(None, [self._open])]
        self._draft = self._draft or self._new_draft()
        stage = Stage.PAUSED if closed or windows[-1].paused else Stage.GROWING
        if self._finishing and self.partials and len(closed) == len(self._closed):
            stage = Stage.LAST
        run = partial(self._read, self._draft, windows, stage, bool(closed))
        job = Job(Need.FINAL if closed else Need.PARTIAL, run)
        self._in_flight = windows[-1], job
        return job

    def _new_draft(self) -> Draft:
        if not self.slot.joins:
            return Draft(self._new_reader)
        if not (second := self.second):
            return PassageDraft(self._new_reader)

        def borrow(abort: Abort) -> Polyglot | None:
            recognizer = second.borrow(abort)
            return cast(Polyglot, self._new_reader(recognizer)) if recognizer else None

        return PassageDraft(self._new_reader, ForeignSpeech(borrow, second.expected))

    def _batch(self) -> list[Window]:
        """The closed windows to read next. A file's batches don't depend on its decoding speed."""
        if not (self.slot.joins or (self.slot.times_words and not self.partials)):
            return [*itertools.islice(self._closed, 1)]
        batch: list[Window] = []
        for window in self._closed:
            too_long = sum(each.end - each.start for each in (*batch, window)) > BATCH
            if batch and (too_long or window.speech_start - batch[-1].speech_end >= HOLD):
                return batch
            batch.append(window)
        at_once = self.partials or self._finishing or self._caught_up
        return batch if at_once or (batch and self._hold_is_over(batch[-1])) else []

    def _hold_is_over(self, window: Window) -> bool:
        following = (w for w in (*self._closed, self._open) if w and w.start > window.start)
        resumed = next((w.speech_start for w in following), self._received)
        hold = HOLD_WITH_PARTIALS * (self.priority is not Priority.STREAM)
        return resumed - window.speech_end >= (hold if self.partials else HOLD)

    def _due(self, window: Window) -> bool:
        read = self._last_read
        if not read or read.start != window.start:
            return window.paused or window.end - window.speech_start >= self._step
        # At a pause the ending is read at once: if no more speech comes, the text is ready.
        return not self._is_read(window) and (window.paused or window.end - read.end >= self._step)

    def _is_read(self, window: Window) -> bool:
        sound = self._draft is not None and not self._draft.reading.provisional
        return sound and self._last_read is not None and self._last_read.says_all_of(window)

    def _review(self, window: Window, job: Job) -> None:
        """What has just arrived may make the running step the last one, or a waste of time."""
        if self._closed and window.says_all_of(self._closed[0]):
            job.need = Need.FINAL
        elif self._open and self._open.paused and job.need is Need.PARTIAL and not window.paused:
            # The ending costs little more without this step, and need not wait for it.
            job.abort.request()

    def _read(
        self, draft: Draft, windows: list[Window], stage: Stage, closed: bool, abort: Abort
    ) -> None:
        began, reading = time.monotonic(), None
        with suppress(Aborted):
            reading = draft.read(windows, stage, abort)
        seconds = time.monotonic() - began
        with self._lock:
            self._in_flight = None
            if self.ended:
                return
            if reading:
                draft.reading, self._last_read = reading, windows[-1]
                length = sum(window.end - window.start for window in windows)
                self.slot.pace.reads.append((length - reading.reused, seconds))
                if closed:
                    self._close(draft, len(windows))
                else:
                    self._step = max(SHORTEST_STEP, from_seconds(seconds * STEP_SPACING))
            self._advance()

    def _advance(self) -> None:
        """A running job has the draft to itself."""
        if self._in_flight:
            self._review(*self._in_flight)
            return
        if draft := self._draft:
            if self._closed and self._is_read(self._closed[0]):
                self._close(draft, 1)
            self._release(draft)
            if self.partials and (self._closed or not self._finishing):
                self._transcript.show_running(draft.reading)
        super()._advance()

    def _close(self, draft: Draft, count: int) -> None:
        self.last_window_at = time.monotonic()
        draft.close([self._closed.popleft() for _ in range(count)])
        self._release(draft)

    def _release(self, draft: Draft) -> None:
        if not draft.held:
            return
        # Once the next window is being read, the reading is no longer the held ones' alone.
        at_rest = self._last_read is not None and self._last_read.start == draft.held[-1].start
        over = (self._finishing and not self._closed) or self._hold_is_over(draft.held[-1])
        for window, reading in draft.release(everything=at_rest and over):
            self._transcript.add(window, reading)
