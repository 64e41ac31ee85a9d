"""Steps through the token-and-duration transducer."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from streams.audio.pcm import Samples
from streams.engine.parakeet.sessions import open_session
from streams.engine.parakeet.shape import BLANK, DECODER_WIDTH
from streams.engine.recognizer import Abort

MAX_TOKENS_A_FRAME = 10


class Token(NamedTuple):
    id: int
    frame: int
    frames: int
    probability: float = 1.0

    def earlier(self, frames: int) -> "Token":
        return self._replace(frame=self.frame - frames)


Tokens = tuple[Token, ...]


@dataclass(frozen=True)
class Search:
    """How far the search has come. It can be resumed any number of times."""

    frame: int
    tokens: tuple[Token, ...]
    prediction: Samples
    memory: Samples

    def earlier(self, frames: int) -> "Search":
        tokens = tuple(token.earlier(frames) for token in self.tokens)
        return replace(self, frame=self.frame - frames, tokens=tokens)


class Options(NamedTuple):
    """What may come next. `scores` are logits, by token."""

    scores: Samples
    best: int
    skip: int


class Decoder:
    def __init__(self, folder: Path) -> None:
        # Each call is too small to share between threads.
        self._predictor = open_session(folder / "predictor.onnx", 1)
        self._joint = open_session(folder / "joint.onnx", 1)
        self.start = Search(0, (), *self.predict(BLANK, np.zeros((4, DECODER_WIDTH), np.float32)))

    def predict(self, token: int, memory: Samples) -> tuple[Samples, Samples]:
        feed = {"token": np.array([token], np.int64), "memory": memory}
        prediction, new_memory = self._predictor.run(None, feed)
        return prediction, new_memory

    def weigh(self, frame: Samples, prediction: Samples, mask: Samples | None = None) -> Options:
        logits = self._joint.run(None, {"frame": frame[None], "prediction": prediction})[0][0]
        scores, skips = logits[: BLANK + 1], logits[BLANK + 1 :]
        scores = scores if mask is None else scores + mask
        return Options(scores, int(scores.argmax()), int(skips.argmax()))


class Lattice:
    """The paths through frames that begin at the window's frame `first`. No step is run twice."""

    def __init__(
        self,
        decoder: Decoder,
        frames: Samples,
        first: int,
        abort: Abort,
        mask: Samples | None = None,
    ) -> None:
        self._mask = mask
        self.end = first + len(frames)
        self._decoder, self._frames, self._first, self._abort = decoder, frames, first, abort
        # By the prediction, since the tokens may hold a term that the model has not seen.
        self._options: dict[tuple[int, bytes], Options] = {}
        self._predictions: dict[tuple[int, bytes], tuple[Samples, Samples]] = {}

    def options(self, search: Search) -> Options:
        if (key := (search.frame, search.prediction.tobytes())) not in self._options:
            self._abort.check()
            frame = self._frames[search.frame - self._first]
            self._options[key] = self._decoder.weigh(frame, search.prediction, self._mask)
        return self._options[key]

    def step(self, search: Search, token: int) -> Search:
        scores, _, skip = self.options(search)
        if token == BLANK:
            return replace(search, frame=search.frame + max(skip, 1))
        odds = np.exp(scores - scores.max())
        probability = float(odds[token] / odds.sum())
        tokens = (*search.tokens, Token(token, search.frame, max(skip, 1), probability))
        if (key := (token, search.prediction.tobytes())) not in self._predictions:
            self._predictions[key] = self._decoder.predict(token, search.memory)
        crowded = sum(t.frame == search.frame for t in tokens[-MAX_TOKENS_A_FRAME:])
        skip = max(skip, crowded == MAX_TOKENS_A_FRAME)
        return Search(search.frame + skip, tokens, *self._predictions[key])
