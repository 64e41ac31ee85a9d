"""Parakeet, read in steps whose cost does not grow with the window."""

from pathlib import Path

from streams.audio.pcm import Samples, from_seconds
from streams.engine.parakeet.decoder import Decoder
from streams.engine.parakeet.encoder import EMPTY, Encoder
from streams.engine.parakeet.features import Features
from streams.engine.parakeet.shape import SAMPLES_PER_FRAME
from streams.engine.parakeet.spelling import Speller
from streams.engine.recognizer import Abort, Hints, Reading

# A frame settles once it has been computed with this much audio after it.
LOOK_AHEAD = from_seconds(1.6)
# Before this, the window's statistics are too unsteady to settle anything.
WARM_UP = from_seconds(3)


class Parakeet:
    device = "CPU"
    incremental = True

    def __init__(self, folder: Path) -> None:
        self.encoder = Encoder(folder)
        self.decoder = Decoder(folder)
        self.speller = Speller(folder)

    def reader(self, hints: Hints) -> "ParakeetReader":
        return ParakeetReader(self)


class ParakeetReader:
    def __init__(self, model: Parakeet) -> None:
        self._model = model
        self._features = Features()
        self._cache = EMPTY
        self._settled = model.decoder.start

    def read(self, audio: Samples, abort: Abort, *, settle_before: int = 0) -> Reading:
        model, first = self._model, self._cache.length
        edge = min(len(audio) - LOOK_AHEAD, settle_before) if len(audio) >= WARM_UP else 0
        settle = max(edge // SAMPLES_PER_FRAME - first, 0)
        mels = self._features.normalized(audio)
        frames, cache = model.encoder.run(mels, self._cache, settle, abort)
        settled = model.decoder.resume(self._settled, frames[:settle], first, abort)
        whole = model.decoder.resume(settled, frames, first, abort)
        # Only now, so that an abort leaves everything as it was.
        self._cache, self._settled = cache, settled
        words = model.speller.words(whole.tokens)
        # The last settled word may yet get an ending or a comma.
        stable = model.speller.words(settled.tokens)[:-1]
        return Reading(
            " ".join(word.text for word in words),
            " ".join(word.text for word in stable),
            tuple(words),
        )
