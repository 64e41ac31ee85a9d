"""Has a short utterance read again by itself when it got no word, or a doubtful one.

With so little to go by, the length and the noise of the quiet around a word decide what the model
hears. So it is read with several margins, and the readings vote. NVIDIA's original weights
have this fault too.
"""

import math
import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from streams.audio.pcm import Samples, from_seconds
from streams.engine.parakeet.decoder import Tokens
from streams.engine.parakeet.searching import Searcher
from streams.engine.parakeet.shape import SAMPLES_PER_FRAME, in_frames
from streams.engine.recognizer import Abort, Stage

LONGEST_WORDLESS = from_seconds(2.5) // SAMPLES_PER_FRAME
LONGEST_DOUBTED = from_seconds(1) // SAMPLES_PER_FRAME
DOUBTFUL, CONVINCING = 0.5, 0.6
# The frames of quiet before and after, and the noise in it, relative to the utterance's loudness.
MARGINS = ((6, 6, 0.003), (12, 3, 0.003), (3, 3, 0.0))
# A token may come this many frames before or after the sound that it spells.
SLACK = 2


class LoneWords:
    """One reader's second readings. They are laid over the search's tokens, which don't change."""

    def __init__(self, searcher: Searcher) -> None:
        self._searcher, self._speller = searcher, searcher.speller
        self._found: dict[range, Tokens] = {}

    def check(
        self,
        audio: Samples,
        tokens: Tokens,
        utterances: Sequence[range],
        since: int,
        stage: Stage,
        abort: Abort,
    ) -> Tokens:
        """Only utterances that end after frame `since` are read again."""
        for span in map(in_frames, utterances[:-1] if stage is Stage.GROWING else utterances):
            known = any(span.start in each or each.start in span for each in self._found)
            place = self._doubtful_place(tokens, span)
            if place and not known and span.stop + SLACK > since:
                self._found[span] = self._vote(audio, span, tokens[place], abort)
        for span, found in self._found.items():
            if found and (place := self._doubtful_place(tokens, span)):
                tokens = (*tokens[: place.start], *found, *tokens[place.stop :])
        return tokens

    def drop(self, until: int) -> None:
        """The words up to that frame have been taken, so no utterance there lacks any."""
        self._found = {s: () if s.start < until else t for s, t in self._found.items()}

    def forget(self, frames: int) -> None:
        self._found = {
            range(span.start - frames, span.stop - frames): tuple(t.earlier(frames) for t in found)
            for span, found in self._found.items()
            if found or span.stop > frames
        }

    def _doubtful_place(self, tokens: Tokens, span: range) -> slice | None:
        """Where the utterance is, if it has no word or is a doubtful sentence of its own."""
        starts = [n for n, token in enumerate(tokens) if self._speller.starts_word(token)]
        first, end = (
            next((n for n in starts if tokens[n].frame >= frame), len(tokens))
            for frame in (span.start - SLACK, span.stop + SLACK)
        )
        if any(t.frame >= span.start - SLACK for t in self._speller.spoken(tokens[:first])):
            return None
        if not self._speller.spoken(own := tokens[first:end]):
            return slice(end, end) if len(span) <= LONGEST_WORDLESS else None
        alone = self._ends_sentence(tokens[:first]) and (
            end == len(tokens) or self._ends_sentence(own)
        )
        doubtful = alone and len(span) <= LONGEST_DOUBTED and self._probability(own) < DOUBTFUL
        return slice(first, end) if doubtful else None

    def _vote(self, audio: Samples, span: range, first_reading: Tokens, abort: Abort) -> Tokens:
        start = max(span.start - SLACK, 0)
        piece = audio[start * SAMPLES_PER_FRAME : (span.stop + SLACK) * SAMPLES_PER_FRAME]
        votes: defaultdict[str, float] = defaultdict(float)
        readings: dict[str, Tokens] = {}

        def count(tokens: Tokens) -> float:
            letters = re.sub(r"\W", "", self._speller.spelled(tokens)).lower()
            readings.setdefault(letters, tokens)
            votes[letters] += self._probability(tokens) if letters else 0
            return votes[letters]

        count(first_reading)
        for before, after, noise in MARGINS:
            padded = _padded(piece, before, after, noise)
            if count(self._searcher.read_afresh(padded, start - before, abort)[1]) >= CONVINCING:
                break
        winner = readings[max(votes, key=votes.__getitem__)]
        if winner is first_reading:
            return ()
        return tuple(t._replace(frame=min(max(t.frame, span.start), span.stop - 1)) for t in winner)

    def _probability(self, tokens: Tokens) -> float:
        return math.prod(token.probability for token in self._speller.spoken(tokens))

    def _ends_sentence(self, tokens: Tokens) -> bool:
        return not tokens or self._speller.spelled(tokens).endswith((".", "?", "!"))


def _padded(audio: Samples, before: int, after: int, noise: float) -> Samples:
    padded = np.pad(audio, (before * SAMPLES_PER_FRAME, after * SAMPLES_PER_FRAME))
    hiss = np.random.default_rng(0).standard_normal(len(padded), np.float32)
    return padded + hiss * np.float32(noise * audio.std())
