"""Gives each turn a transcription of its own, so that nothing grows from turn to turn."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from streams.audio.pcm import Samples, from_seconds
from streams.engine import text
from streams.engine.engine import Engine
from streams.engine.events import MODEL_CHANGED, Event, Failed, Final, Partial, Segment
from streams.engine.live_turns.detector import TurnDetector
from streams.engine.live_turns.turn import Answered, Delta, Turn, TurnEvent
from streams.engine.models.catalog import UnsupportedLanguage
from streams.engine.recognizer import NO_HINTS, Hints
from streams.engine.scheduler import Priority
from streams.engine.transcription import Transcription
from streams.engine.voice import FRAME

MAX_UNANSWERED_SECONDS = 600
MAX_UNANSWERED_TURNS = 1000


class BacklogFull(Exception):
    """What was offered is not taken. All that came before it stays."""


@dataclass(eq=False)
class _Attempt:
    """One model's work on one turn."""

    transcription: Transcription = field(init=False)
    pushed: int = 0
    segments: list[str] = field(default_factory=list)
    failure: Failed | None = None
    """It is told once the turn is committed."""


class TurnTranscriber:
    """Only the oldest turn is read, so answers keep their order. It belongs to the event loop."""

    def __init__(self, engine: Engine, label: str, tell: Callable[[TurnEvent], None]) -> None:
        self.hints = NO_HINTS
        """For the turns that have not begun."""

        self.detector = TurnDetector(lambda turn: self._waiting.append((turn, self.hints)), tell)
        self._engine, self._label, self._tell = engine, label, tell
        self._waiting: deque[tuple[Turn, Hints]] = deque()
        self._attempt: _Attempt | None = None
        self._told = ""

    @property
    def is_idle(self) -> bool:
        return not self._waiting

    def push(self, samples: Samples) -> None:
        held = sum(len(turn.frames) for turn, _ in self._waiting) * FRAME
        if held + len(samples) > from_seconds(MAX_UNANSWERED_SECONDS):
            raise BacklogFull(f"At most {MAX_UNANSWERED_SECONDS} s of audio may wait for its text.")
        if len(self._waiting) >= MAX_UNANSWERED_TURNS:
            raise BacklogFull(f"At most {MAX_UNANSWERED_TURNS} turns may wait for their text.")
        self.push_rest(samples)

    def push_rest(self, samples: Samples) -> None:
        """Takes the last samples of audio that was already accepted, whatever the backlog."""
        self.detector.push(samples)
        self._advance()

    def commit(self) -> None:
        self.detector.commit()
        self._advance()

    def clear(self) -> None:
        """Drops the audio that is not committed."""
        if self.detector.clear():
            self._waiting.pop()
            if not self._waiting:
                self._drop_attempt()
        self._advance()

    def close(self, failure: Failed | None = None) -> None:
        """With a failure, each committed turn that has no answer gets that one."""
        self._drop_attempt()
        while self._waiting:
            turn, _ = self._waiting.popleft()
            if failure and turn.end_ms is not None:
                self._tell(Answered(turn, failure))

    def _advance(self) -> None:
        while self._waiting:
            turn, hints = self._waiting[0]
            try:
                attempt = self._attempt = self._attempt or self._begin(hints)
            except UnsupportedLanguage as error:
                if turn.end_ms is None:
                    return
                self._answer(Failed("unsupported-language", str(error)))
                continue
            if frames := turn.frames[attempt.pushed :]:
                attempt.pushed += len(frames)
                attempt.transcription.push_frames(frames)
            if turn.end_ms is not None:
                attempt.transcription.finish()
                if attempt.failure:
                    self._answer(attempt.failure)
                    continue
            return

    def _begin(self, hints: Hints) -> _Attempt:
        attempt, checked = _Attempt(), self._engine.checked_language
        hints = replace(hints, language=hints.language and checked(hints.language))
        attempt.transcription = self._engine.open(
            partial(self._hear, attempt), Priority.INTERACTIVE, self._label, hints, partials=True
        )
        return attempt

    def _hear(self, attempt: _Attempt, event: Event) -> None:
        if attempt is not self._attempt:
            return
        match event:
            case Partial():
                self._tell_more(text.join([*attempt.segments, event.stable]))
            case Segment():
                attempt.segments.append(event.text)
                self._tell_more(text.join(attempt.segments))
            case Final():
                self._tell_more(event.text)
                self._answer(event)
            case Failed(code=MODEL_CHANGED.code):
                self._attempt = None
            case Failed():
                attempt.failure = event
        self._advance()

    def _tell_more(self, so_far: str) -> None:
        # After a change of model, the new text may not continue the old.
        if so_far != self._told and so_far.startswith(self._told):
            self._tell(Delta(self._waiting[0][0], so_far.removeprefix(self._told)))
            self._told = so_far

    def _answer(self, result: Final | Failed) -> None:
        turn, _ = self._waiting.popleft()
        self._drop_attempt()
        self._tell(Answered(turn, result))

    def _drop_attempt(self) -> None:
        if self._attempt:
            self._attempt.transcription.cancel()
        self._attempt, self._told = None, ""
