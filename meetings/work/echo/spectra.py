"""The short-time Fourier transform. Spectra have a row for each frame."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from streams.audio.pcm import SAMPLE_RATE, Samples

Spectra = NDArray[np.complexfloating[Any, Any]]
Powers = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

# With less overlap, bands alias into each other, which no filter within one band can follow.
HOP, OVERLAP = 256, 3
SIZE = OVERLAP * HOP
MARGIN = SIZE - HOP
BINS = SIZE // 2 + 1
HERTZ = np.fft.rfftfreq(SIZE, 1 / SAMPLE_RATE)
TAPER = np.hanning(SIZE + 1)[:-1].astype(np.float32)
# The power that rounding to 16 bits leaves in a bin.
ROUNDING = float(TAPER @ TAPER) / 12 / 32768**2


class Tape:
    """The recent part of a track. Positions count from the track's start."""

    def __init__(self) -> None:
        self.end = 0
        self._samples: Samples = np.zeros(0, np.float32)

    def append(self, piece: Samples) -> None:
        self._samples = np.concatenate([self._samples, piece])
        self.end += len(piece)

    def forget_before(self, position: int) -> None:
        self._samples = self._samples[max(position - self._start, 0) :]

    def cut(self, start: int, length: int) -> Samples:
        """With silence where the tape has nothing."""
        first = start - self._start
        held = self._samples[max(first, 0) : max(first + length, 0)]
        before = min(max(-first, 0), length)
        return np.pad(held, (before, length - before - len(held)))

    def spectra(self, start: int, frames: int) -> Spectra:
        """The first frame is the earliest that holds the sample at `start`."""
        samples = self.cut(start - MARGIN, frames * HOP + MARGIN)
        return np.fft.rfft(sliding_window_view(samples, SIZE)[::HOP] * TAPER)

    @property
    def _start(self) -> int:
        return self.end - len(self._samples)


def to_samples(spectra: Spectra) -> Samples:
    """The inverse of `Tape.spectra`. The last `OVERLAP - 1` frames only complete the others."""
    frames = np.fft.irfft(spectra) * (TAPER * HOP / (TAPER @ TAPER))
    parts, hops = frames.reshape(-1, OVERLAP, HOP), len(frames) - OVERLAP + 1
    return np.ravel(sum(parts[n : n + hops, -1 - n] for n in range(OVERLAP)))


def power(spectra: Spectra) -> Powers:
    return np.square(np.abs(spectra))


def smooth(values: Powers, reach: int, axis: int = 0) -> Powers:
    """The mean of each value and its neighbours, up to `reach` away."""
    values = values.swapaxes(0, axis)
    padded = values[np.arange(-reach, len(values) + reach).clip(0, len(values) - 1)]
    total = sum(padded[first : first + len(values)] for first in range(2 * reach + 1))
    return np.swapaxes(total / (2 * reach + 1), 0, axis)
