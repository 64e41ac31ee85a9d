"""Runs the encoder, and searches its frames greedily but for the owner's terms."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from streams.audio.pcm import Samples
from streams.engine.parakeet.boosting import Booster
from streams.engine.parakeet.decoder import Decoder, Lattice, Search, Token, Tokens
from streams.engine.parakeet.encoder import Cache, Encoder
from streams.engine.parakeet.spelling import Speller
from streams.engine.recognizer import Abort

# Audio that stops inside a word makes the model finish the sentence, within these last frames.
# NVIDIA's original weights do that too.
LAST_FRAMES = 8
# Such words come faster than anyone speaks, or with less than these probabilities.
GUESSED_WORD, GUESSED_RUN = 0.5, 0.005
CROWDED_WORDS = 3


@dataclass(frozen=True)
class Searcher:
    encoder: Encoder
    decoder: Decoder
    speller: Speller
    booster: Booster | None = None
    mask: Samples | None = None
    """Added to the tokens' scores."""

    def encode(self, mels: Samples, cache: Cache, keep: int, abort: Abort) -> tuple[Lattice, Cache]:
        frames, later = self.encoder.run(mels, cache, keep, abort)
        return Lattice(self.decoder, frames, cache.length, abort, self.mask), later

    def search(self, lattice: Lattice, search: Search, end: int) -> Search:
        return [search, *self.steps(lattice, search, end)][-1]

    def steps(self, lattice: Lattice, search: Search, end: int) -> Iterator[Search]:
        while search.frame < end:
            yield (search := self._step(lattice, search))

    def finish(self, lattice: Lattice, search: Search) -> tuple[Search, Tokens]:
        """The search as it was after the last word, and all tokens, with that word's mark."""
        after_word = search
        last_words: list[tuple[Search, Token]] = []
        while search.frame < lattice.end:
            before, search = search, self._step(lattice, search)
            new = search.tokens[len(before.tokens) :]
            near_end = before.frame >= lattice.end - LAST_FRAMES
            if near_end and new and self.speller.starts_word(new[0]):
                last_words.append((before, new[0]))
            if any(map(self.speller.is_spoken, new)):
                after_word = search
        spoken = count_spoken([token for _, token in last_words])
        if spoken < len(last_words):
            after_word = search = last_words[spoken][0]
        return after_word, search.tokens

    def _step(self, lattice: Lattice, search: Search) -> Search:
        after_term = self.booster and self.booster.find_term(lattice, search)
        return after_term or lattice.step(search, lattice.options(search).best)


def count_spoken(first_tokens: list[Token]) -> int:
    """How many of the last words to keep. The first of a guessed run is the one that was cut."""
    for index, token in enumerate(first_tokens):
        rest = first_tokens[index:]
        crowded = sum(each.frame == token.frame for each in rest) >= CROWDED_WORDS
        unlikely = math.prod(each.probability for each in rest) < GUESSED_RUN
        if crowded or (unlikely and token.probability < GUESSED_WORD):
            return index + 1
    return len(first_tokens)
