"""A transcription whose windows are read several at once, by a remote engine."""

import logging
import time
from functools import partial

from common.outbound.endpoint import ServiceError
from common.outbound.retries import MAX_WAIT_SECONDS, MAX_WAITS
from streams.engine.events import Failed
from streams.engine.recognizer import Abort, Aborted, Reading
from streams.engine.remote.uploads import UploadScheduler
from streams.engine.scheduler import Job, Need
from streams.engine.transcription import ENGINE_FAILED, Transcription
from streams.engine.windows import Window

logger = logging.getLogger(__name__)

# The wait for a service that has worked, and names none.
WAIT_SECONDS = 30
# Even someone who is speaking waits this long for a service that we sent too much at once.
SHORT_PAUSE_SECONDS = 5


class RemoteTranscription(Transcription):
    """Answers are taken up in the order of their windows, and so are failures.

    So the listener hears what it would if the windows were sent one by one. A window that has
    used up its tries gives its place back, and the scheduler puts it off.
    """

    scheduler: UploadScheduler

    def __post_init__(self) -> None:
        super().__post_init__()
        # Both name a window by its start.
        self._sent: set[int] = set()
        self._answers: dict[int, Reading | ServiceError] = {}
        self._pauses = self._waits = 0

    @property
    def wants_audio(self) -> bool:
        # Twice the limit keeps every place busy while one slow answer holds the others back.
        with self._lock:
            return len(self._closed) < 2 * self.scheduler.limit

    def need(self) -> Need | None:
        return Need.FINAL if self.slot.recognizer and self._next_to_send() else None

    def next_job(self) -> Job:
        window = self._next_to_send()
        assert window
        self._sent.add(window.start)
        return Job(Need.FINAL, partial(self._upload, window, self._pauses))

    def _next_to_send(self) -> Window | None:
        """No window after a failed one is sent until that failure has been dealt with."""
        for window in self._closed:
            answer = self._answers.get(window.start)
            if isinstance(answer, ServiceError):
                break
            if answer is None and window.start not in self._sent:
                return window
        return None

    def _upload(self, window: Window, pauses_before: int, abort: Abort) -> None:
        began = time.monotonic()
        answer: Reading | ServiceError | None
        try:
            answer = self._new_reader().read(window.audio, abort)
        except Aborted:
            answer = None
        except ServiceError as error:
            answer = error
        with self._lock:
            self._sent.remove(window.start)
            if self.ended or answer is None:
                return
            if isinstance(answer, Reading):
                self.scheduler.succeeded()
                self.slot.pace.reads.append((window.end - window.start, time.monotonic() - began))
                self._answers[window.start], self._waits = answer, 0
            else:
                self._failed(window, answer, abort, stale=pauses_before != self._pauses)
            self._advance()

    def _failed(self, window: Window, error: ServiceError, abort: Abort, stale: bool) -> None:
        """A window without an answer is sent again."""
        crowded = error.code == "unavailable" and self.scheduler.overloaded(abort)
        bearable = SHORT_PAUSE_SECONDS if self.partials else MAX_WAIT_SECONDS
        if stale and error.retry_after <= bearable:
            # It went out with one whose failure has already been counted.
            self.scheduler.defer(self, error.retry_after)
        elif crowded and error.retry_after <= SHORT_PAUSE_SECONDS and self._waits < MAX_WAITS:
            self._put_off(error.retry_after)
        else:
            self._answers[window.start] = error

    def _wait_or_fail(self, error: ServiceError) -> None:
        """A file or a meeting can wait for a service. Someone who is speaking can't."""
        wait = error.retry_after
        if not wait and error.code == "unavailable" and self._transcript.segments:
            wait = WAIT_SECONDS
        if self.partials or self._waits >= MAX_WAITS or not 0 < wait <= MAX_WAIT_SECONDS:
            self.end(Failed(ENGINE_FAILED.code, str(error), error.code))
            return
        logger.warning("%s The next try is in %.0f s, and what is done is kept.", error, wait)
        self._put_off(wait)

    def _put_off(self, seconds: float) -> None:
        """One pause serves all the windows that failed together. Their neighbours' text is kept."""
        self._waits += 1
        self._pauses += 1
        self._answers = {at: a for at, a in self._answers.items() if isinstance(a, Reading)}
        self.scheduler.defer(self, seconds)

    def _advance(self) -> None:
        while self._closed and (answer := self._answers.pop(self._closed[0].start, None)):
            if isinstance(answer, ServiceError):
                self._wait_or_fail(answer)
            else:
                self.last_window_at = time.monotonic()
                self._transcript.add(self._closed.popleft(), answer)
        super()._advance()
