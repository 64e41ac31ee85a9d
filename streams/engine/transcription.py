"""The one object behind every door: push audio, finish or cancel, and hear events."""

import math
import time
from abc import abstractmethod
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace

from streams.audio.pcm import Samples, to_ms
from streams.engine import marks, text
from streams.engine.events import Cancelled, Ending, Failed, Listener
from streams.engine.recognizer import Abort, Aborted, Hints, Reader, Recognizer
from streams.engine.scheduler import Client, Priority, Scheduler
from streams.engine.slot import Slot
from streams.engine.transcript import Transcript
from streams.engine.vocabulary import Vocabulary
from streams.engine.voice import FRAME, Frame, VoiceDetector
from streams.engine.windows import Window, Windower

ENGINE_FAILED = Failed("transcription-failed", "The speech model failed on this audio.")


@dataclass(frozen=True)
class SecondModel:
    """For speech in a language that the slot's model lacks."""

    borrow: Callable[[Abort], Recognizer | None]
    """Waits until it has loaded. None if there is no such model."""

    expected: bool
    """Whether the owner speaks such a language, and the model is installed."""


NO_SECOND = SecondModel(lambda abort: None, expected=False)


@dataclass(eq=False, repr=False)
class Transcription(Client):
    """Holds the audio, as windows, until a subclass has had them read.

    `push` and `finish` belong to one thread at a time; the rest may be called from any.

    The listener is called under the scheduler's lock, from any thread, and must only hand the
    event on. It hears exactly one ending.
    """

    scheduler: Scheduler
    slot: Slot
    listener: Listener
    _: KW_ONLY
    priority: Priority
    label: str
    hints: Hints
    partials: bool
    vocabulary: Vocabulary
    second: SecondModel | None = None
    """None where the language is set, so that nobody looks for another."""

    def __post_init__(self) -> None:
        self.last_window_at = -math.inf
        self._lock = self.scheduler.lock
        self._transcript = Transcript(self.listener, self.vocabulary, self.hints.marks)
        self._detector = VoiceDetector()
        self._windower = Windower()
        self._received = 0
        self._open: Window | None = None
        self._closed: deque[Window] = deque()
        self._caught_up = self._finishing = self.ended = False
        self._finished_at = 0.0

    @property
    def received_ms(self) -> int:
        return to_ms(self._received)

    @property
    def heard(self) -> str:
        """The finished text as the model wrote it, before the vocabulary's replacements."""
        with self._lock:
            return text.join(self._transcript.heard)

    @property
    def backlog(self) -> int:
        """Samples that wait for their text. Silence between windows costs nothing."""
        with self._lock:
            return sum(w.end - w.start for w in (*self._closed, self._open) if w)

    @property
    @abstractmethod
    def wants_audio(self) -> bool:
        """Whether a source that can wait should push more now."""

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
        """Replaces the `commands` of its hints, for readings that have not begun."""
        with self._lock:
            self.hints = replace(self.hints, commands=terms)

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
            self._open = None
            self.listener(ending)
            self.scheduler.remove(self)

    def _new_reader(self, recognizer: Recognizer | None = None) -> Reader:
        if not (recognizer := recognizer or self.slot.recognizer):
            raise Aborted
        expected = *self.hints.expected, *filter(None, [self._transcript.last_named_language])
        return recognizer.reader(
            replace(self.hints, expected=expected, terms=self.vocabulary.terms)
        )

    def _take(self, closed: list[Window], still_open: Window | None) -> None:
        if self.ended:
            return
        self._closed.extend(closed)
        self._open = still_open
        self._advance()
        self.scheduler.reconsider()

    def _advance(self) -> None:
        """Sends whatever is ready."""
        if self._finishing and not self._closed:
            final = self._transcript.final(self.received_ms)
            if final.text and self.partials:
                self.slot.pace.waits.append(time.monotonic() - self._finished_at)
            # Someone who speaks would see no warning, and gains nothing from a mark alone.
            is_spoken = self.partials and self.priority is not Priority.STREAM
            unread = is_spoken and final.warnings and not marks.removed(final.text)
            self.end(Failed(ENGINE_FAILED.code, marks.NO_MODEL) if unread else final)
