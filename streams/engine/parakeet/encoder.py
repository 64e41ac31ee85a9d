"""Runs the encoder on a window's unsettled frames."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime

from streams.audio.pcm import Samples
from streams.engine.parakeet.sessions import open_session
from streams.engine.parakeet.shape import (
    HEAD_WIDTH,
    HEADS,
    LAYERS,
    MAX_FRAMES,
    MELS_PER_FRAME,
    REACH,
    WIDTH,
)
from streams.engine.recognizer import Abort, thread_count

# The subsampling looks back less than this many frames. They are fed again and dropped.
OVERLAP = 2
# The frames that a cache keeps, which is how far back new ones can attend.
KEPT = 100
# In each of these, the frames run along the last axis but one.
EMPTY_LAYER = {
    "keys": np.zeros((HEADS, 0, HEAD_WIDTH), np.float32),
    "values": np.zeros((HEADS, 0, HEAD_WIDTH), np.float32),
    "history": np.zeros((REACH, WIDTH), np.float32),
}


@dataclass(frozen=True)
class Cache:
    """What later frames need to know of the latest of the first `length` frames."""

    length: int
    tensors: dict[str, Samples]

    def extended(self, new: dict[str, Samples], count: int) -> "Cache":
        tensors = {}
        for name, old in self.tensors.items():
            # A history comes back with the frames that were fed in front of it.
            first = REACH if name.startswith("history") else 0
            added = new[name][..., first : first + count, :]
            tensors[name] = np.concatenate([_last(KEPT - count, old), _last(KEPT, added)], axis=-2)
        return Cache(self.length + count, tensors)

    def rewound(self, length: int) -> "Cache":
        """As it was at that length, which must not be long ago."""
        if not (count := self.length - length):
            return self
        return Cache(length, {name: old[..., :-count, :] for name, old in self.tensors.items()})

    def feed(self, frames: int) -> dict[str, Samples]:
        """The keys and values of at most that many frames."""
        return {
            name: _last(REACH if name.startswith("history") else frames, old)
            for name, old in self.tensors.items()
        }


EMPTY = Cache(0, {f"{part}{n}": EMPTY_LAYER[part] for part in EMPTY_LAYER for n in range(LAYERS)})


def _last(frames: int, tensor: Samples) -> Samples:
    return tensor[..., max(tensor.shape[-2] - frames, 0) :, :]


def count_frames(mels: int) -> int:
    return -(-mels // MELS_PER_FRAME)


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._session = open_session(folder / "encoder.onnx", thread_count())

    def run(self, mels: Samples, cache: Cache, settle: int, abort: Abort) -> tuple[Samples, Cache]:
        """Returns the frames after the cache, and the cache with the first `settle` of them."""
        overlap = min(OVERLAP, cache.length)
        feed = {
            "mels": mels[(cache.length - overlap) * MELS_PER_FRAME :],
            "overlap": np.array([overlap], np.int64),
            **cache.feed(MAX_FRAMES - count_frames(len(mels)) + cache.length),
        }
        wanted = ["frames", *(f"new_{name}" for name in cache.tensors if settle)]
        options = onnxruntime.RunOptions()
        options.log_severity_level = 4
        with abort.by(lambda: setattr(options, "terminate", True)):
            frames, *new = self._session.run(wanted, feed, options)
        if settle:
            cache = cache.extended(dict(zip(cache.tensors, new, strict=True)), settle)
        return frames, cache
