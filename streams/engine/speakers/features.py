"""Kaldi's log-mel filter banks, on which the voice model was trained."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from streams.audio.pcm import SAMPLE_RATE, Samples

BANDS = 80
LENGTH = 400
HOP = 160
FFT = 512
LOWEST_HZ = 20
PRE_EMPHASIS = np.float32(0.97)
POVEY_WINDOW = (np.hanning(LENGTH) ** 0.85).astype(np.float32)
# The bands from 1 to 3 kHz, and from 4.5 to 7 kHz.
WITHIN_TELEPHONE, ABOVE_TELEPHONE = slice(27, 53), slice(64, 76)
NARROWBAND_RATIO = 0.01
# A speaking voice's period is from 2.5 to 17 ms. It repeats this well, in this share of a word.
PITCH_LENGTH, SHORTEST_PERIOD, LONGEST_PERIOD = 640, 40, 270
PERIODIC, VOICED_SHARE = 0.6, 0.2


def filter_banks(audio: Samples) -> Samples:
    """`[time, band]`, from samples between -1 and 1."""
    frames = sliding_window_view(audio, LENGTH)[::HOP]
    frames = frames - frames.mean(axis=1, keepdims=True)
    previous = np.concatenate([frames[:, :1], frames[:, :-1]], axis=1)
    spectrum = np.fft.rfft((frames - PRE_EMPHASIS * previous) * POVEY_WINDOW, FFT)
    power = np.square(spectrum.real) + np.square(spectrum.imag)
    banks: Samples = np.log(np.maximum(power @ _filters(), np.finfo(np.float32).eps))
    return banks


def narrowband(banks: Samples) -> bool:
    """Whether the sound lacks all that a telephone line leaves out."""
    power = np.exp(banks).mean(axis=0)
    return bool(power[ABOVE_TELEPHONE].mean() < power[WITHIN_TELEPHONE].mean() * NARROWBAND_RATIO)


def is_voiced(audio: Samples, starts: NDArray[np.int_]) -> bool:
    """Whether the frames that start there have a speaking voice's pitch, as a cough has not."""
    frames = sliding_window_view(np.pad(audio, (0, PITCH_LENGTH)), PITCH_LENGTH)[starts]
    spectra = np.fft.rfft(frames - frames.mean(axis=1, keepdims=True), 2 * PITCH_LENGTH)
    likeness = np.fft.irfft(np.square(np.abs(spectra)))[:, :LONGEST_PERIOD]
    likeness /= (likeness[:, :1] + 1e-12) * (1 - np.arange(LONGEST_PERIOD) / PITCH_LENGTH)
    # Any sound is like itself a moment later, so a period counts only beyond the first dip.
    likeness *= np.maximum.accumulate(likeness < 0, axis=1)
    best = likeness.max(axis=1)
    # A period's multiples fit about as well as it does.
    periods = (likeness > 0.85 * best[:, None]).argmax(axis=1)
    return bool(((best > PERIODIC) & (periods >= SHORTEST_PERIOD)).mean() >= VOICED_SHARE)


@cache
def _filters() -> Samples:
    edges, spacing = np.linspace(_mel(LOWEST_HZ), _mel(SAMPLE_RATE / 2), BANDS + 2, retstep=True)
    bins = _mel(np.fft.rfftfreq(FFT, 1 / SAMPLE_RATE))
    triangles: Samples = np.maximum(1 - np.abs(bins[:, None] - edges[1:-1]) / spacing, 0)
    return triangles.astype(np.float32)


def _mel(hertz: ArrayLike) -> NDArray[np.float64]:
    return 1127 * np.log1p(np.asarray(hertz, np.float64) / 700)
