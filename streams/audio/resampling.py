"""Turns FFmpeg's frames, of any rate and layout, into our samples."""

import av
import numpy as np

from streams.audio.pcm import SAMPLE_RATE, Samples


class Resampler:
    def __init__(self, piece_samples: int | None = None) -> None:
        self._piece_samples = piece_samples
        self._shape: tuple[str, str, int] | None = None
        self._resampler: av.AudioResampler | None = None

    def push(self, frame: av.AudioFrame) -> list[Samples]:
        # Joined recordings change rate or channels midway; FFmpeg's resampler takes one shape.
        shape = frame.format.name, frame.layout.name, frame.sample_rate
        earlier = self.flush() if shape != self._shape else []
        if self._resampler is None:
            self._shape = shape
            self._resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE, self._piece_samples)
        frame.pts = None
        return [*earlier, *map(_samples, self._resampler.resample(frame))]

    def flush(self) -> list[Samples]:
        resampler, self._resampler = self._resampler, None
        return [*map(_samples, resampler.resample(None))] if resampler else []


def _samples(frame: av.AudioFrame) -> Samples:
    samples: Samples = frame.to_ndarray()[0].astype(np.float32)
    return np.nan_to_num(samples).clip(-1, 1)
