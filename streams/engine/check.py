"""Compares a model's words with where speech was heard, and reads alone whatever got none.

Where voices overlap, or the level or the language changes, Parakeet often writes one part and takes
the rest for silence. It reads the same speech well by itself.
"""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from streams.audio.pcm import Samples, from_seconds, to_ms
from streams.engine.events import Word
from streams.engine.passage import Passage
from streams.engine.recognizer import Abort, Reader, Reading, Stage
from streams.engine.speech import FRAME_MS, SHORTEST_GAP, SLACK, middle
from streams.engine.text import letters
from streams.engine.voice import FRAME
from streams.engine.windows import QUIET_SPAN, Window, quietest

# Words with less confidence than this don't show that the speech there was understood.
BELIEVABLE = 0.5
# A word with less, at the edge of a gap, is a piece of the word beside it.
FRAGMENT = 0.3
# The model misses least at a low level, between short silences. The bare audio is the next best.
LOW_LEVEL, SILENCE = 0.002, from_seconds(0.2)
# Bounds the work on sound that no reading explains, such as singing.
MAX_DEPTH = 4
# A word may be timed this much too early or late.
MISTIMED_MS = 1000
# A few words are noise if the detector's doubt times the model's is above this.
NOISE_DOUBT, MOST_NOISE_WORDS = 0.045, 4
# Once someone has clearly spoken, a doubtful sound is more often their short answer.
NOISE_DOUBT_AFTER_SPEECH = 0.125

Words = tuple[Word, ...]


class Check:
    """Serves one transcription. Words have their times in the passage, and spans are its frames."""

    def __init__(self, make_reader: Callable[[], Reader]) -> None:
        self._make_reader = make_reader
        self._readings: dict[range, Words] = {}
        """By their place in the recording, so that no later step pays for them again."""

        self._first_speech = math.inf

    def run(
        self, passage: Passage, heard: Reading, windows: list[Window], stage: Stage, abort: Abort
    ) -> Reading:
        """Adds the words that were skipped, and drops those that noise gave."""
        self._readings = {at: r for at, r in self._readings.items() if at.stop > windows[0].start}
        words, believed = heard.words, [*filter(_is_believed, heard.words)]
        # What comes after the last of these may still change.
        anchors = [*filter(_is_believed, heard.stable_words)]
        for window in windows:
            span = passage.frames_of(window)
            goes_on = stage is Stage.GROWING and window is windows[-1]
            finished = _until_last_break(passage, span, believed) if goes_on else span
            for gap in passage.speech.gaps(believed, finished):
                words = self._fill(passage, words, gap, abort, MAX_DEPTH)

            own, doubt = _within(span, words), passage.speech.doubt(span)
            limit = NOISE_DOUBT_AFTER_SPEECH if self._first_speech < window.start else NOISE_DOUBT
            if len(own) <= MOST_NOISE_WORDS and doubt * (1 - _confidence(own)) > limit:
                words = tuple(word for word in words if word not in own)
            if own and doubt <= limit:
                self._first_speech = min(self._first_speech, window.start)
            # A few words that may yet turn out to be noise are not stable.
            if doubt > limit and len(_within(span, anchors)) <= MOST_NOISE_WORDS:
                anchors = [word for word in anchors if middle(word) not in span]
        stable = max((n for n, word in enumerate(words, 1) if word in anchors), default=0)
        return Reading.of_words(words, stable)

    def _fill(self, passage: Passage, words: Words, gap: range, abort: Abort, depth: int) -> Words:
        found = self._found_in(passage, gap, abort)
        if _confidence(found) >= BELIEVABLE and _weight(found) > _weight(_within(gap, words)):
            words = _spliced(words, gap, found)
        rest = passage.speech.gaps(words, gap) if depth else []
        for each in _halves(passage, gap) if rest == [gap] else rest:
            words = self._fill(passage, words, each, abort, depth - 1)
        return words

    def _found_in(self, passage: Passage, gap: range, abort: Abort) -> Words:
        place = range(passage.positions[gap.start], passage.positions[gap.stop - 1] + FRAME)
        place = next((known for known in self._readings if _alike(known, place)), place)
        if place not in self._readings:
            audio = passage.audio[gap.start * FRAME : gap.stop * FRAME]
            self._readings[place] = self._read_alone(audio, abort)
        shift = to_ms(passage.index_of(place.start))
        first, last = gap.start * FRAME_MS, gap.stop * FRAME_MS - 1
        return tuple(word.later(shift).between(first, last) for word in self._readings[place])

    def _read_alone(self, audio: Samples, abort: Abort) -> Words:
        faint = np.pad(audio * np.float32(LOW_LEVEL / (audio.std() + 1e-9)), SILENCE)
        words = self._make_reader().read(faint, abort).words
        words = tuple(word.later(-to_ms(SILENCE)) for word in words)
        if _confidence(words) >= BELIEVABLE:
            return words
        return self._make_reader().read(audio, abort).words


def _until_last_break(passage: Passage, span: range, words: Iterable[Word]) -> range:
    """Speech that goes on is checked only up to its last word or pause."""
    starts = (word.start_ms // FRAME_MS for word in words)
    pauses = (utterance.start for utterance in passage.speech.utterances)
    return range(span.start, min(max([0, *pauses, *starts]), span.stop))


def _is_believed(word: Word) -> bool:
    return _confidence([word]) >= BELIEVABLE


def _spliced(words: Words, gap: range, found: Words) -> Words:
    """Puts what was found in place of the gap's words, but for what the words beside it say."""
    before = tuple(word for word in words if middle(word) < gap.start)
    after = tuple(word for word in words if middle(word) >= gap.stop)
    if before and _confidence(found[:1]) < FRAGMENT:
        found = found[1:]
    if after and _confidence(found[-1:]) < FRAGMENT:
        found = found[:-1]
    found = found[_overlap(before, found) :]
    return (*before, *found[: len(found) - _overlap(found, after)], *after)


def _overlap(first: Words, second: Words) -> int:
    """How many words end the first and begin the second, at about the same time."""

    def same(one: Word, other: Word) -> bool:
        near = other.start_ms - one.start_ms < MISTIMED_MS
        return near and letters(one.text) == letters(other.text)

    counts = range(1, min(len(first), len(second)) + 1)
    return max((n for n in counts if all(map(same, first[-n:], second))), default=0)


def _halves(passage: Passage, gap: range) -> list[range]:
    margin = max(len(gap) // 4, SHORTEST_GAP)
    if len(inner := gap[margin:-margin]) < QUIET_SPAN:
        return []
    cut = inner[quietest(passage.frames[inner.start : inner.stop])]
    halves = range(gap.start, cut), range(cut, gap.stop)
    return [each for half in halves for each in passage.speech.gaps((), half)]


def _alike(one: range, other: range) -> bool:
    """The words beside a gap move a little until they are stable."""
    return max(abs(one.start - other.start), abs(one.stop - other.stop)) <= SLACK * FRAME


def _within(span: range, words: Iterable[Word]) -> Words:
    return tuple(word for word in words if middle(word) in span)


def _weight(words: Iterable[Word]) -> float:
    return sum(word.confidence or 0 for word in words)


def _confidence(words: Sequence[Word]) -> float:
    return _weight(words) / max(len(words), 1)
