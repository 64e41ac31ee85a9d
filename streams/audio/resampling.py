"""Turns FFmpeg's frames, of any rate and layout, into our samples."""

import math

import av
import numpy as np

from streams.audio.pcm import SAMPLE_RATE, Samples

# How far back channels are compared, in samples.
MEMORY = SAMPLE_RATE // 4
# A correlation beyond this, either way, shows that two channels carry the same sound.
RELATED = 0.3


class Resampler:
    """Mixes the channels, unless it is told how many to keep. Then it gives a row for each."""

    def __init__(self, piece_samples: int | None = None, channels: int | None = None) -> None:
        self._piece_samples, self._channels = piece_samples, channels
        self._shape: tuple[str, str, int] | None = None
        self._resampler: av.AudioResampler | None = None
        self._downmix = Downmix(1)

    def push(self, frame: av.AudioFrame) -> list[Samples]:
        # Joined recordings change rate or channels midway; FFmpeg's resampler takes one shape.
        shape = frame.format.name, frame.layout.name, frame.sample_rate
        earlier = self.flush() if shape != self._shape else []
        if self._resampler is None:
            self._shape = shape
            self._resampler = av.AudioResampler("flt", None, SAMPLE_RATE, self._piece_samples)
            self._downmix = Downmix(frame.layout.nb_channels)
        frame.pts = None
        return [*earlier, *map(self._samples, self._resampler.resample(frame))]

    def flush(self) -> list[Samples]:
        resampler, self._resampler = self._resampler, None
        return [*map(self._samples, resampler.resample(None))] if resampler else []

    def _samples(self, frame: av.AudioFrame) -> Samples:
        samples: Samples = np.nan_to_num(frame.to_ndarray()[0].astype(np.float32)).clip(-1, 1)
        channels = np.ascontiguousarray(samples.reshape(-1, frame.layout.nb_channels).T)
        if self._channels is None:
            return self._downmix(channels)
        if len(channels) == self._channels:
            return channels
        return np.pad(self._downmix(channels)[None], ((0, self._channels - 1), (0, 0)))


class Downmix:
    """FFmpeg's own drops the low-frequency channel, and lets inverted channels cancel out."""

    def __init__(self, channels: int) -> None:
        self._signs = np.ones(channels)
        self._covariance = np.zeros((channels, channels))

    def __call__(self, channels: Samples) -> Samples:
        if len(channels) == 1 or not channels.size:
            return channels.ravel()
        centred = channels - channels.mean(axis=1, keepdims=True)
        self._covariance *= math.exp(-channels.shape[1] / MEMORY)
        self._covariance += np.einsum("at,bt->ab", centred, centred)
        self._align_signs()
        # The sum is as loud as the loudest channel, however many others are silent.
        levels = np.sqrt(self._covariance.diagonal()) + 1e-9
        weights = (self._signs * levels.max() / levels.sum()).astype(np.float32)
        mixed: Samples = np.einsum("c,ct->t", weights, channels)
        return mixed.clip(-1, 1)

    def _align_signs(self) -> None:
        """Turns a channel over where it would cancel the sum of those before it."""
        for channel in range(1, len(self._signs)):
            signs, earlier = self._signs[:channel], self._covariance[:channel]
            shared = signs @ earlier[:, channel]
            energies = signs @ earlier[:, :channel] @ signs * self._covariance[channel, channel]
            if shared**2 > RELATED**2 * energies and shared:
                self._signs[channel] = np.sign(shared)
