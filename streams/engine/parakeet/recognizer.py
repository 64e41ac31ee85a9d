"""Parakeet, read in steps whose cost does not grow with the window."""

import re
from functools import lru_cache, partial
from pathlib import Path

from streams.audio.pcm import Samples, from_seconds
from streams.engine.parakeet.boosting import Booster
from streams.engine.parakeet.decoder import Decoder, Lattice, Search
from streams.engine.parakeet.encoder import EMPTY, Encoder
from streams.engine.parakeet.features import Features
from streams.engine.parakeet.shape import SAMPLES_PER_FRAME
from streams.engine.parakeet.spelling import Speller
from streams.engine.recognizer import Abort, Hints, Reading

# A frame settles once it has been computed with this much audio after it.
LOOK_AHEAD = from_seconds(1.6)
# Before this, the window's statistics are too unsteady to settle anything.
WARM_UP = from_seconds(3)
# Short steps would give every frame the bare minimum, which costs half a point of word errors.
# A computer that takes them has time to spare, so it waits longer: these, less one step.
EASY_LOOK_AHEAD = from_seconds(2.7)
EASY_WARM_UP = from_seconds(4.8)


class Parakeet:
    device = "CPU"
    incremental = True

    def __init__(self, folder: Path) -> None:
        self.encoder = Encoder(folder)
        self.decoder = Decoder(folder)
        self.speller = Speller(folder)
        self._booster = lru_cache(maxsize=2)(partial(Booster, self.speller.pieces))

    def reader(self, hints: Hints) -> "ParakeetReader":
        terms = (*hints.terms, *_names_in(hints.prompt))
        return ParakeetReader(self, self._booster(terms) if terms else None)


def _names_in(prompt: str) -> list[str]:
    """The model takes no prompt, but can listen for the names in one."""
    inside_sentences = re.sub(r"(^|[.!?] )\w+ ", " ", prompt)
    return [word for word in re.findall(r"\w{4,}", inside_sentences) if word != word.lower()]


class ParakeetReader:
    def __init__(self, model: Parakeet, booster: Booster | None) -> None:
        self._model = model
        self._booster = booster
        self._features = Features()
        self._cache = EMPTY
        self._length = 0
        self._settled = model.decoder.start

    def read(self, audio: Samples, abort: Abort, *, settle_before: int = 0) -> Reading:
        model, first = self._model, self._cache.length
        edge = min(self._settled_edge(len(audio)), settle_before)
        settle = max(edge // SAMPLES_PER_FRAME - first, 0)
        mels = self._features.normalized(audio)
        frames, cache = model.encoder.run(mels, self._cache, settle, abort)
        lattice = Lattice(model.decoder, frames, first, abort)
        settled = self._search(lattice, self._settled, first + settle)
        whole = self._search(lattice, settled, lattice.end)
        # Only now, so that an abort leaves everything as it was.
        self._cache, self._settled, self._length = cache, settled, len(audio)
        words = model.speller.words(whole.tokens)
        # The last settled word may yet get an ending or a comma.
        stable = model.speller.words(settled.tokens)[:-1]
        return Reading(
            " ".join(word.text for word in words),
            " ".join(word.text for word in stable),
            tuple(words),
            reused=first * SAMPLES_PER_FRAME,
        )

    def _search(self, lattice: Lattice, search: Search, end: int) -> Search:
        """Greedy, but for the owner's terms."""
        while search.frame < end:
            after_term = self._booster and self._booster.find_term(lattice, search)
            search = after_term or lattice.step(search, lattice.options(search).best)
        return search

    def _settled_edge(self, length: int) -> int:
        step = length - self._length
        if length < max(WARM_UP, EASY_WARM_UP - step):
            return 0
        return length - max(LOOK_AHEAD, EASY_LOOK_AHEAD - step)
