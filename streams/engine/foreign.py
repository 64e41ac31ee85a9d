"""Has a second model read the speech whose language Parakeet lacks.

That model is asked only about Parakeet's doubts, so speech in its own languages costs nothing more.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

from streams.audio.pcm import to_ms
from streams.engine import doubts, languages, marks
from streams.engine.check import BELIEVABLE
from streams.engine.doubts import Doubt
from streams.engine.events import Word
from streams.engine.recognizer import Abort, Polyglot, Reading, Run, Stage
from streams.engine.speech import FRAME_MS, Speech, middle
from streams.engine.voice import FRAME
from streams.engine.windows import Window

# How much of a run Parakeet must have doubted.
DOUBTED_SHARE = 1 / 3


class Limits(NamedTuple):
    """The weights from which a doubt goes to the second model, and from which it is nonsense."""

    asked: float
    nonsense: float


AT_FIRST = Limits(0.08, 0.3)
# Beside speech that was understood, a doubt is more often a name or a mumble.
AFTER_UNDERSTANDING = Limits(0.3, 0.5)
# Where such a language is likely, and its model is at hand.
EXPECTED = Limits(0, AT_FIRST.nonsense)


@dataclass(frozen=True)
class Stretch:
    """Frames of the recording, and the words that replace Parakeet's there."""

    span: range
    words: tuple[Word, ...] = ()
    language: str | None = None


class ForeignSpeech:
    """Serves one transcription. Words have their times in the recording."""

    def __init__(self, borrow: Callable[[Abort], Polyglot | None], expected: bool) -> None:
        self._borrow = borrow
        self._limits = EXPECTED if expected else AT_FIRST
        self._has_marked = False
        self.stretches: list[Stretch] = []
        """Those of the windows that were read last."""

    def run(
        self,
        windows: Sequence[Window],
        heard: Sequence[Word],
        check: Callable[[Sequence[range]], Reading],
        told: Sequence[Word],
        stage: Stage,
        abort: Abort,
    ) -> Reading:
        """`check` mends what was heard, but for some spans. What was `told` as stable stays."""
        if self._limits is EXPECTED:
            # The check would search long for words that Parakeet doesn't have.
            found, undecided = self._examine(windows, heard, stage, abort)
            start = middle(told[-1]) + 1 if told else 0
            left_out = [each.span for each in found] + undecided
            checked = check([range(max(span.start, start), span.stop) for span in left_out])
        else:
            checked = check(())
            found, undecided = self._examine(windows, checked.words, stage, abort)
        self.stretches = found
        if not (spans := [each.span for each in found] + undecided):
            return checked
        first = min(span.start for span in spans)
        count = max(sum(middle(word) < first for word in checked.stable_words), len(told))
        words = _spliced(checked.words[:count], checked.words[count:], found)
        return replace(Reading.of_words(words, count), provisional=stage is Stage.GROWING)

    def language_in(self, window: Window) -> str | None:
        own = range(window.start // FRAME, window.end // FRAME)
        return next((s.language for s in self.stretches[::-1] if doubts.common(s.span, own)), None)

    def _examine(
        self, windows: Sequence[Window], words: Sequence[Word], stage: Stage, abort: Abort
    ) -> tuple[list[Stretch], list[range]]:
        """Speech that goes on is left undecided until its next pause, and nonsense is not shown."""
        if stage is not Stage.GROWING:
            was_expected = self._limits is EXPECTED
            found = [self._read(each, words, abort) for each in windows]
            if self._limits is EXPECTED and not was_expected:
                # The lesser doubts before the first find now count too.
                first = next(n for n, own in enumerate(found) if own)
                found[:first] = [self._read(each, words, abort) for each in windows[:first]]
            return [stretch for own in found for stretch in own], []
        [window] = windows
        doubted = doubts.find(window, words)
        hidden = [Stretch(each.reach) for each in doubted if each.weight >= self._limits.nonsense]
        known = [s for s in self.stretches if s.language and s.span.start * FRAME >= window.start]
        return hidden + known, [each.reach for each in doubted]

    def _read(self, window: Window, words: Sequence[Word], abort: Abort) -> list[Stretch]:
        doubted = doubts.find(window, words)
        if not doubted and self._limits is AT_FIRST and not self._has_marked:
            self._limits = AFTER_UNDERSTANDING
        if not any(doubt.weight >= self._limits.asked for doubt in doubted):
            return []
        if not (reader := self._borrow(abort)):
            if marked := [_marked(d) for d in doubted if d.weight >= self._limits.nonsense]:
                self._limits, self._has_marked = AT_FIRST, True
            return marked
        runs = reader.runs(window.audio, abort)
        lacked = (run for run in runs if languages.spoken(run.language) not in languages.PARAKEET)
        found = [*filter(None, (_confirmed(window, run, doubted, abort) for run in lacked))]
        self._limits = EXPECTED if found else self._limits
        return found


def _confirmed(window: Window, run: Run, doubted: list[Doubt], abort: Abort) -> Stretch | None:
    """Both models must find it foreign, and the second one must do better."""
    own = range(run.start // FRAME, math.ceil(run.end / FRAME))
    span = doubts.later(own, window.start // FRAME)
    doubted = [doubt for doubt in doubted if doubts.common(doubt.span, span)]
    in_doubt = sum(len(doubts.common(doubt.span, span)) for doubt in doubted)
    if in_doubt <= DOUBTED_SHARE * Speech(window.frames).sure_frames(own):
        return None
    words = tuple(word.later(to_ms(window.start)) for word in run.read(abort).words)
    confidence = fmean([1 if word.confidence is None else word.confidence for word in words] or [0])
    is_better = confidence >= BELIEVABLE or any(
        each.weight >= EXPECTED.nonsense for each in doubted
    )
    return Stretch(span, words, run.language) if is_better else None


def _marked(doubt: Doubt) -> Stretch:
    mark = Word(marks.FOREIGN, doubt.span.start * FRAME_MS, doubt.span.stop * FRAME_MS, 0.0)
    return Stretch(doubt.reach, (mark,))


def _spliced(stable: Sequence[Word], rest: Sequence[Word], found: Sequence[Stretch]) -> list[Word]:
    for stretch in found:
        before = (word for word in rest if middle(word) < stretch.span.start)
        after = (word for word in rest if middle(word) >= stretch.span.stop)
        new = (word for word in stretch.words if not stable or middle(word) > middle(stable[-1]))
        rest = [*before, *new, *after]
    return [*stable, *rest]
