"""Reads one window in steps whose cost does not grow with it."""

from dataclasses import dataclass, field, replace

from streams.audio.pcm import Samples, from_seconds
from streams.engine.parakeet.boosting import Booster
from streams.engine.parakeet.decoder import Decoder, Lattice, Search, Token
from streams.engine.parakeet.encoder import EMPTY, Cache, Encoder
from streams.engine.parakeet.features import Features
from streams.engine.parakeet.shape import SAMPLES_PER_FRAME
from streams.engine.parakeet.spelling import Speller
from streams.engine.recognizer import Abort, Reading

# A frame settles once it has been computed with this much audio after it.
LOOK_AHEAD = from_seconds(1.6)
# Before this, the window's statistics are too unsteady to settle anything.
WARM_UP = from_seconds(3)
# Short steps would give every frame the bare minimum, which costs half a point of word errors.
# A computer that takes them has time to spare, so it waits longer: these, less one step.
EASY_LOOK_AHEAD = from_seconds(2.7)
EASY_WARM_UP = from_seconds(4.8)

# Now and then the encoder takes clear speech for silence, and stays deaf to the window's end. No
# window holds a pause this long, so such a stretch is read again, from a slightly later start.
LONGEST_WORDLESS = from_seconds(2.5) // SAMPLES_PER_FRAME
FRAMES_LATER = (1, 4)
# Noise, asked often enough, yields one word.
FEWEST_WORDS_FOUND = 2
# Music has no words to find, and must not cost three runs at every step.
DOUBT_SPACING = from_seconds(2)
SHORTEST_DOUBTED = from_seconds(1.2)


@dataclass(frozen=True)
class _Pass:
    """The work on the audio from the window's frame `origin`. Its searches hold all the tokens."""

    origin: int
    settled: Search
    whole: Search
    cache: Cache = EMPTY
    length: int = 0
    features: Features = field(default_factory=Features)


class ParakeetReader:
    def __init__(
        self, encoder: Encoder, decoder: Decoder, speller: Speller, booster: Booster | None
    ) -> None:
        self._encoder, self._decoder, self._speller = encoder, decoder, speller
        self._booster = booster
        self._pass = self._begin(0, ())
        self._doubted_at = -DOUBT_SPACING

    def read(self, audio: Samples, abort: Abort, *, settle_before: int = 0) -> Reading:
        past = self._pass
        if len(audio) <= (past.origin + 1) * SAMPLES_PER_FRAME:
            past = self._begin(0, ())
        latest = self._advance(past, audio, settle_before, abort)
        if not settle_before or len(audio) >= self._doubted_at + DOUBT_SPACING:
            latest = self._doubt(past, latest, audio, settle_before, abort)
        # Only now, so that an abort leaves everything as it was.
        self._pass = latest
        words = self._speller.words(latest.whole.tokens)
        # The last settled word may yet get an ending or a comma.
        stable = self._speller.words(latest.settled.tokens)[:-1]
        return Reading(
            " ".join(word.text for word in words),
            " ".join(word.text for word in stable),
            tuple(words),
            reused=(past.origin + past.cache.length) * SAMPLES_PER_FRAME,
        )

    def _begin(self, origin: int, before: tuple[Token, ...]) -> _Pass:
        search = replace(self._decoder.start, frame=origin, tokens=before)
        return _Pass(origin, search, search)

    def _advance(self, past: _Pass, audio: Samples, settle_before: int, abort: Abort) -> _Pass:
        start, first = past.origin * SAMPLES_PER_FRAME, past.origin + past.cache.length
        own = audio[start:]
        edge = min(start + _settled_edge(len(own), len(own) - past.length), settle_before)
        settle = max(edge // SAMPLES_PER_FRAME - first, 0)
        frames, cache = self._encoder.run(past.features.normalized(own), past.cache, settle, abort)
        lattice = Lattice(self._decoder, frames, first, abort)
        settled = self._search(lattice, past.settled, first + settle)
        whole = self._search(lattice, settled, lattice.end)
        return replace(past, settled=settled, whole=whole, cache=cache, length=len(own))

    def _search(self, lattice: Lattice, search: Search, end: int) -> Search:
        """Greedy, but for the owner's terms."""
        while search.frame < end:
            after_term = self._booster and self._booster.find_term(lattice, search)
            search = after_term or lattice.step(search, lattice.options(search).best)
        return search

    def _doubt(
        self, past: _Pass, latest: _Pass, audio: Samples, settle_before: int, abort: Abort
    ) -> _Pass:
        tokens = latest.whole.tokens
        count = _before_wordless_stretch(tokens, len(past.settled.tokens), len(audio))
        if count is None:
            return latest
        origin = _end_of(tokens[:count])
        if 0 < settle_before < origin * SAMPLES_PER_FRAME + SHORTEST_DOUBTED:
            return latest
        enough = len(self._speller.words(tokens)) + FEWEST_WORDS_FOUND
        for later in FRAMES_LATER:
            fresh = self._begin(origin + later, tokens[:count])
            again = self._advance(fresh, audio, settle_before, abort)
            if len(self._speller.words(again.whole.tokens)) >= enough:
                return again
        # The first seconds are cheap to doubt, and what is settled after them must be sound.
        self._doubted_at = len(audio) if latest.cache.length else self._doubted_at
        return latest


def _settled_edge(length: int, step: int) -> int:
    if length < max(WARM_UP, EASY_WARM_UP - step):
        return 0
    return length - max(LOOK_AHEAD, EASY_LOOK_AHEAD - step)


def _before_wordless_stretch(tokens: tuple[Token, ...], kept: int, length: int) -> int | None:
    """How many tokens come before the first one, if there is one after the `kept` tokens."""
    if not tokens:
        return 0 if length >= SHORTEST_DOUBTED else None
    starts = [*(token.frame for token in tokens), length // SAMPLES_PER_FRAME]
    counts = range(kept, len(starts))
    return next((n for n in counts if starts[n] - _end_of(tokens[:n]) > LONGEST_WORDLESS), None)


def _end_of(tokens: tuple[Token, ...]) -> int:
    return tokens[-1].frame + tokens[-1].frames if tokens else 0
