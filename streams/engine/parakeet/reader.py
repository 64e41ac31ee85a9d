"""Reads a window, or a passage of them, in steps whose cost does not grow with it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from streams.audio.pcm import Samples, from_seconds
from streams.engine.parakeet.decoder import Search, Token
from streams.engine.parakeet.encoder import EMPTY, count_frames
from streams.engine.parakeet.features import Features
from streams.engine.parakeet.repeats import Repeats
from streams.engine.parakeet.searching import Searcher
from streams.engine.parakeet.shape import HOP, MAX_FRAMES, SAMPLES_PER_FRAME
from streams.engine.recognizer import Abort, Reading, Stage, count_before

# A frame settles once it has been computed with this much audio after it. The model writes its last
# tokens up to half a second early, so with 0.8 s about one word in a hundred was doubled.
LOOK_AHEAD = from_seconds(1.6)
# Before this, the window's statistics are too unsteady to settle anything.
WARM_UP = from_seconds(3)
# With short steps, each frame would settle with the least look-ahead, which costs half a point of
# word errors. Short steps also mean a fast computer, so it waits for these, minus one step.
EASY_LOOK_AHEAD = from_seconds(2.7)
EASY_WARM_UP = from_seconds(4.8)
# The last reading has little to add to the step before, and redoes only this much of it.
SHORT_LOOK_AHEAD = from_seconds(0.8)
HURRIED_STEP = from_seconds(3.5)
# One run's limit leaves room for some of the cache. Longer audio is read in shorter steps.
LONGEST_RUN, LONG_STEP = MAX_FRAMES - 20, MAX_FRAMES - 80
# A word that nothing has followed for so many frames gets no ending or comma any more.
WORD_IS_OVER = 40
# The passage is kept in frames of the detector, and this is a whole number of both kinds.
FORGET_UNIT = 2 * SAMPLES_PER_FRAME


@dataclass(frozen=True)
class _Checkpoint:
    """A point from which reading can go on: the encoder's frame, and the search up to it."""

    frame: int
    search: Search


class ParakeetReader:
    """Its frames count from the start of the audio that it is given."""

    def __init__(self, searcher: Searcher) -> None:
        self._searcher, self._speller = searcher, searcher.speller
        self._features = Features()
        self._repeats = Repeats(searcher)
        self._cache = EMPTY
        self._settled = self._recent = _Checkpoint(0, searcher.decoder.start)
        self._latest = searcher.decoder.start
        """The last reading's search, up to the end of its last word."""

        self._tokens: tuple[Token, ...] = ()
        self._length = 0

    def read(
        self, audio: Samples, abort: Abort, *, settle_before: int = 0, stage: Stage | None = None
    ) -> Reading:
        stage = stage or (Stage.GROWING if settle_before else Stage.PAUSED)
        reused = (self._recent if stage is Stage.LAST else self._settled).frame * SAMPLES_PER_FRAME
        while count_frames(len(audio) // HOP) - self._settled.frame > LONGEST_RUN:
            end = (self._settled.frame + LONG_STEP) * SAMPLES_PER_FRAME
            self._step(audio[:end], abort, end - LOOK_AHEAD, Stage.PAUSED)
        self._step(audio, abort, settle_before, stage)
        return Reading.of_words(self._speller.words(self._tokens), self._count_stable(), reused)

    def take(self, end: int) -> None:
        count = count_before(end, self._speller.words(self._tokens))
        taken = self._speller.tokens_of_first(count, self._tokens)
        if count > self._count_stable() and self._latest.frame >= self._settled.search.frame:
            self._settled = replace(self._settled, search=self._latest)
        if self._recent.search.frame <= self._settled.search.frame:
            self._recent = replace(self._recent, search=self._settled.search)
        self._tokens = self._tokens[len(taken) :]
        self._repeats.drop(taken)
        # By their frames too, since a later step may have found other tokens there.
        rest = self._tokens[0].frame if self._tokens else math.inf
        self._change_searches(
            lambda s: replace(
                s, tokens=tuple(t for t in s.tokens if t.frame >= rest and t not in taken)
            )
        )

    def forget(self, limit: int) -> int:
        # The encoder looks a little behind its first frame.
        limit = min(limit, (self._settled.frame - 2) * SAMPLES_PER_FRAME)
        samples = max(limit - limit % FORGET_UNIT, 0)
        frames = samples // SAMPLES_PER_FRAME
        self._features.forget(samples)
        self._repeats.forget(frames)
        self._length -= samples
        self._cache = replace(self._cache, length=self._cache.length - frames)
        self._tokens = tuple(token.earlier(frames) for token in self._tokens)
        self._change_searches(lambda search: search.earlier(frames), frames)
        return samples

    def _step(self, audio: Samples, abort: Abort, settle_before: int, stage: Stage) -> None:
        start = self._recent if stage is Stage.LAST else self._settled
        edges = self._settled_edge(len(audio), stage), len(audio) - SHORT_LOOK_AHEAD
        limit = 0 if stage is Stage.LAST else settle_before
        settled_at, recent_at = (
            max(min(e, limit) // SAMPLES_PER_FRAME, start.frame) for e in edges
        )
        mels = self._features.normalized(audio)
        lattice, cache = self._searcher.encode(
            mels, self._cache.rewound(start.frame), recent_at - start.frame, abort
        )
        earlier_end = self._length // SAMPLES_PER_FRAME
        resumed = self._repeats.skip(lattice, start.search, self._tokens, earlier_end)
        settled = self._searcher.search(lattice, resumed, settled_at)
        recent = self._searcher.search(lattice, settled, recent_at)
        latest, tokens = self._searcher.finish(lattice, recent)
        # Only now, so that an abort leaves everything as it was.
        self._latest, self._tokens = latest, self._speller.without_leading_marks(tokens)
        self._length, self._cache = len(audio), cache
        self._settled = _Checkpoint(settled_at, settled)
        self._recent = _Checkpoint(recent_at, recent)

    def _count_stable(self) -> int:
        search = self._settled.search
        settled = [token for token in self._tokens if token.frame < search.frame]
        may_grow = bool(settled) and search.frame - settled[-1].frame < WORD_IS_OVER
        return max(len(self._speller.words(settled)) - may_grow, 0)

    def _change_searches(self, change: Callable[[Search], Search], frames: int = 0) -> None:
        self._settled, self._recent = (
            _Checkpoint(mark.frame - frames, change(mark.search))
            for mark in (self._settled, self._recent)
        )
        self._latest = change(self._latest)

    def _settled_edge(self, length: int, stage: Stage) -> int:
        step = length - self._length
        if length < max(WARM_UP, EASY_WARM_UP - step):
            return 0
        # Long steps mean a busy computer or a file. In mid-speech, hurrying would lose words.
        hurried = stage is not Stage.GROWING and step > HURRIED_STEP
        least = SHORT_LOOK_AHEAD if hurried else LOOK_AHEAD
        return length - max(least, EASY_LOOK_AHEAD - step)
