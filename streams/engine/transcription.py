"""The one object behind every door: push audio, finish or cancel, and hear events."""

import itertools
import logging
import math
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from streams.audio.pcm import Samples, from_seconds, to_ms
from streams.engine import text
from streams.engine.drafts import Draft, Finished, PassageDraft
from streams.engine.events import Cancelled, Ending, Event, Failed, Final, Partial, Segment, Word
from streams.engine.languages import AUTO
from streams.engine.recognizer import Abort, Aborted, Hints, Reader, ReadFailed, Reading, Stage
from streams.engine.scheduler import Job, Need, Priority, Scheduler
from streams.engine.slot import Slot
from streams.engine.vocabulary import Vocabulary
from streams.engine.voice import FRAME, Frame, VoiceDetector
from streams.engine.windows import DECAY, Window, Windower

logger = logging.getLogger(__name__)

Listener = Callable[[Event], None]

SHORTEST_STEP = from_seconds(0.3)
# A step waits for this many times its own cost in new audio, which leaves the CPU half free.
STEP_SPACING = 2.0
# For each window that a remote engine refuses.
MAX_RETRIES = 5
# The pause before a retry if the service names none, and the longest that it may ask for.
RETRY_SECONDS, MAX_PAUSE = 30, 3600
# How long a pause may last before the window before it is sent as it stands. A stream's is sent
# at once, and where running text is shown, nobody waits for it.
HOLD, HOLD_WITH_PARTIALS = from_seconds(5), from_seconds(60)
# Windows that wait are read this much at a time, which is quicker and mends their joins.
BATCH = from_seconds(22.5)
# How far a file is decoded ahead of its text.
READ_AHEAD = from_seconds(60)
ENGINE_FAILED = Failed("transcription-failed", "The speech model failed on this audio.")


class Transcription:
    """`push` and `finish` belong to one thread at a time; the rest may be called from any.

    The listener is called under the scheduler's lock, from any thread, and must only hand the
    event on. It hears exactly one ending.
    """

    def __init__(
        self,
        scheduler: Scheduler,
        slot: Slot,
        listener: Listener,
        *,
        priority: Priority,
        label: str,
        language: str,
        partials: bool,
        vocabulary: Vocabulary | None = None,
        prompt: str = "",
        terms: tuple[str, ...] = (),
        translate: bool = False,
    ) -> None:
        self.priority = priority
        self.label = label
        self.slot = slot
        self.ended = False
        self._scheduler = scheduler
        self._lock = scheduler.lock
        self._listener = listener
        self._vocabulary = vocabulary or Vocabulary()
        self._hints = Hints(
            language,
            terms=self._vocabulary.terms,
            prompt=prompt,
            commands=terms,
            translate=translate,
        )
        self._wants_partials = partials
        self._detector = VoiceDetector()
        self._windower = Windower()
        self._received = 0
        self._finishing = False
        self._finished_at = 0.0
        self._open: Window | None = None
        self._closed: deque[Window] = deque()
        self._hold = HOLD_WITH_PARTIALS * (priority is not Priority.STREAM) if partials else HOLD
        self._caught_up = False
        self._draft: Draft | None = None
        self._last_read: Window | None = None
        self._retries = 0
        self._in_flight: tuple[Window, Job] | None = None
        self._step = SHORTEST_STEP
        self._shown: Partial | None = None
        self._shown_reading: Reading | None = None
        self._segments: list[Segment] = []
        self._heard: list[str] = []
        self.last_window_at = -math.inf

    @property
    def received_ms(self) -> int:
        return to_ms(self._received)

    @property
    def heard(self) -> str:
        """The finished text as the model wrote it, before the vocabulary's replacements."""
        with self._lock:
            return text.join(self._heard)

    @property
    def backlog(self) -> int:
        """Samples that wait for their text. Silence between windows costs nothing."""
        with self._lock:
            return sum(w.end - w.start for w in (*self._closed, self._open) if w)

    @property
    def wants_audio(self) -> bool:
        """Whether a source that can wait should push more now."""
        return self.backlog < READ_AHEAD

    @property
    def done_ms(self) -> int:
        """Everything before this point has been read."""
        with self._lock:
            earliest = self._closed[0] if self._closed else self._open
            return to_ms(earliest.start if earliest else self._received)

    @property
    def quiet_ms(self) -> int:
        """How long the audio has gone on since anything like a voice was heard."""
        return to_ms(self._windower.quiet_frames * FRAME)

    def listen_for(self, terms: tuple[str, ...]) -> None:
        """Replaces the `terms` it was opened with, for readings that have not begun."""
        with self._lock:
            self._hints = replace(self._hints, commands=terms)

    def push(self, samples: Samples) -> None:
        """An empty piece says that the source has nothing more for now, so no batch waits."""
        if not (self.ended or self._finishing):
            self._add(self._detector.push(samples), len(samples))

    def push_frames(self, frames: Sequence[Frame]) -> None:
        """In place of `push`, for audio that a voice detector has already judged."""
        if not (self.ended or self._finishing):
            self._add(frames, len(frames) * FRAME)

    def _add(self, frames: Sequence[Frame], sample_count: int) -> None:
        closed = [w for frame in frames if (w := self._windower.add(frame))]
        still_open = self._windower.open_window()
        with self._lock:
            self._received += sample_count
            self._caught_up = not sample_count
            self._take(closed, still_open)

    def finish(self) -> None:
        if self.ended or self._finishing:
            return
        last = self._windower.finish(self._detector.flush())
        with self._lock:
            self._finishing, self._finished_at = True, time.monotonic()
            self._take([last] if last else [], None)

    def cancel(self) -> None:
        self.end(Cancelled())

    def fail(self) -> None:
        self.end(ENGINE_FAILED)

    def end(self, ending: Ending) -> None:
        with self._lock:
            if self.ended:
                return
            self.ended = True
            self._closed.clear()
            self._open = self._draft = None
            self._listener(ending)
            self._scheduler.remove(self)
            self.slot.users.discard(self)

    def need(self) -> Need | None:
        if self.slot.recognizer is None:
            return None
        if self._batch():
            return Need.FINAL
        if self._open and self._wants_partials and self.slot.partials and self._due(self._open):
            return Need.PARTIAL
        return None

    def next_job(self) -> Job:
        closed = self._batch()
        windows = closed or [*filter(None, [self._open])]
        self._draft = self._draft or (PassageDraft if self.slot.joins else Draft)(self._new_reader)
        stage = Stage.PAUSED if closed or windows[-1].paused else Stage.GROWING
        if self._finishing and self._wants_partials and len(closed) == len(self._closed):
            stage = Stage.LAST
        run = partial(self._read, self._draft, windows, stage, bool(closed))
        job = Job(Need.FINAL if closed else Need.PARTIAL, run)
        self._in_flight = windows[-1], job
        return job

    def _new_reader(self) -> Reader:
        if not (recognizer := self.slot.recognizer):
            raise Aborted
        return recognizer.reader(self._hints)

    def _batch(self) -> list[Window]:
        """The closed windows to read next. A file's batches don't depend on its decoding speed."""
        # Without a set language, Whisper would read a whole batch in the one that it detects.
        takes_batches = self.slot.times_words and self._hints.language != AUTO
        if not (self.slot.joins or (takes_batches and not self._wants_partials)):
            return [*itertools.islice(self._closed, 1)]
        batch: list[Window] = []
        for window in self._closed:
            too_long = sum(each.end - each.start for each in (*batch, window)) > BATCH
            if batch and (too_long or window.speech_start - batch[-1].speech_end >= HOLD):
                return batch
            batch.append(window)
        at_once = self._wants_partials or self._finishing or self._caught_up
        return batch if at_once or (batch and self._hold_is_over(batch[-1])) else []

    def _hold_is_over(self, window: Window) -> bool:
        following = (w for w in (*self._closed, self._open) if w and w.start > window.start)
        resumed = next((w.speech_start for w in following), self._received)
        return resumed - window.speech_end >= self._hold

    def _due(self, window: Window) -> bool:
        read = self._last_read
        if not read or read.start != window.start:
            return window.paused or window.end - window.speech_start >= self._step
        # At a pause the ending is read at once: if no more speech comes, the text is ready.
        return not self._is_read(window) and (window.paused or window.end - read.end >= self._step)

    def _is_read(self, window: Window) -> bool:
        sound = self._draft is not None and not self._draft.reading.provisional
        return sound and self._last_read is not None and self._last_read.says_all_of(window)

    def _take(self, closed: list[Window], still_open: Window | None) -> None:
        if self.ended:
            return
        self._closed.extend(closed)
        self._open = still_open
        if self._in_flight:
            self._review(*self._in_flight)
        self._advance()
        self._scheduler.reconsider()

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
        try:
            reading = draft.read(windows, stage, abort)
        except Aborted:
            pass
        except ReadFailed as error:
            self._retry_or_fail(error)
        seconds = time.monotonic() - began
        with self._lock:
            self._in_flight = None
            if self.ended:
                return
            if reading:
                draft.reading, self._last_read, self._retries = reading, windows[-1], 0
                length = sum(window.end - window.start for window in windows)
                self.slot.pace.reads.append((length - reading.reused, seconds))
                if closed:
                    self._close(draft, len(windows))
                else:
                    self._step = max(SHORTEST_STEP, from_seconds(seconds * STEP_SPACING))
            self._advance()

    def _retry_or_fail(self, error: ReadFailed) -> None:
        """A file or a meeting can wait for a service. Someone who is speaking can't."""
        pause = error.retry_after
        if not pause and error.reason == "unavailable" and self._segments:
            pause = RETRY_SECONDS
        if self._wants_partials or self._retries >= MAX_RETRIES or not 0 < pause <= MAX_PAUSE:
            self.end(Failed(ENGINE_FAILED.code, str(error), error.reason))
            return
        self._retries += 1
        logger.warning("%s The next try is in %.0f s, and what is done is kept.", error, pause)
        self._scheduler.defer(self, pause)

    def _advance(self) -> None:
        """Sends whatever is ready. A running job has the draft to itself."""
        if self._in_flight:
            return
        if draft := self._draft:
            if self._closed and self._is_read(self._closed[0]):
                self._close(draft, 1)
            self._release(draft)
            if self._closed or not self._finishing:
                self._show_running(draft)
        if self._finishing and not self._closed:
            joined = text.join(segment.text for segment in self._segments)
            if joined and self._wants_partials:
                self.slot.pace.waits.append(time.monotonic() - self._finished_at)
            language = self._hints.last_heard_language
            self.end(Final(joined, tuple(self._segments), self.received_ms, language))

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
        for finished in draft.release(everything=at_rest and over):
            if not any(character.isalnum() for character in finished.reading.text):
                continue
            self._heard.append(finished.reading.text)
            # The vocabulary may leave all of its words out.
            if (segment := _segment(len(self._segments), finished, self._vocabulary)).text:
                self._segments.append(segment)
                self._hints = replace(self._hints, last_heard_language=finished.reading.language)
                self._shown = None
                self._listener(segment)

    def _show_running(self, draft: Draft) -> None:
        if not self._wants_partials or draft.reading is self._shown_reading:
            return
        self._shown_reading = reading = draft.reading
        stable = self._vocabulary.rewrite_stable(reading.stable)
        tentative = self._vocabulary.rewrite(reading.text).removeprefix(stable)
        latest = Partial(len(self._segments), stable, tentative)
        if latest != (self._shown or Partial(len(self._segments), "", "")):
            self._shown = latest
            self._listener(latest)


def _segment(index: int, finished: Finished, vocabulary: Vocabulary) -> Segment:
    window, reading = finished
    start = to_ms(max(window.start, window.speech_start - DECAY))
    end = to_ms(min(window.end, window.speech_end + DECAY))
    words = []
    for word in vocabulary.rewrite_words(reading.words):
        word_start = min(max(word.start_ms, start), end - 1)
        words.append(Word(word.text, word_start, min(max(word.end_ms, word_start + 1), end)))
    return Segment(index, start, end, vocabulary.rewrite(reading.text), tuple(words))
