"""Greedy search over the token-and-duration transducer."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from streams.audio.pcm import Samples
from streams.engine.parakeet.sessions import open_session
from streams.engine.parakeet.shape import BLANK, DECODER_WIDTH
from streams.engine.recognizer import Abort

MOST_TOKENS_A_FRAME = 10


@dataclass(frozen=True)
class Token:
    id: int
    frame: int
    frames: int


@dataclass(frozen=True)
class Search:
    """How far the search has come. It can be resumed any number of times."""

    frame: int
    tokens: tuple[Token, ...]
    prediction: Samples
    memory: Samples


class Decoder:
    def __init__(self, folder: Path) -> None:
        # Each call is too small to share between threads.
        self._predictor = open_session(folder / "predictor.onnx", 1)
        self._joint = open_session(folder / "joint.onnx", 1)
        self.start = Search(0, (), *self._predict(BLANK, np.zeros((4, DECODER_WIDTH), np.float32)))

    def resume(self, search: Search, frames: Samples, first: int, abort: Abort) -> Search:
        """Continues to the end of `frames`, which begin at the window's frame `first`."""
        in_this_frame = 0
        while search.frame < first + len(frames):
            abort.check()
            feed = {"frame": frames[None, search.frame - first], "prediction": search.prediction}
            logits = self._joint.run(None, feed)[0][0]
            token, skip = int(logits[: BLANK + 1].argmax()), int(logits[BLANK + 1 :].argmax())
            if token != BLANK:
                tokens = (*search.tokens, Token(token, search.frame, max(skip, 1)))
                search = Search(search.frame, tokens, *self._predict(token, search.memory))
                in_this_frame += 1
            if skip or token == BLANK or in_this_frame == MOST_TOKENS_A_FRAME:
                search, in_this_frame = replace(search, frame=search.frame + max(skip, 1)), 0
        return search

    def _predict(self, token: int, memory: Samples) -> tuple[Samples, Samples]:
        feed = {"token": np.array([token], np.int64), "memory": memory}
        prediction, new_memory = self._predictor.run(None, feed)
        return prediction, new_memory
