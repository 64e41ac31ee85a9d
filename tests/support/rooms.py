"""What a microphone hears of a loudspeaker. The benchmarks use this too."""

import numpy as np

from streams.audio.pcm import SAMPLE_RATE, from_seconds


def room(seed=0, reverberation=0.3, direct_db=6):
    """A made-up impulse response, which falls by 60 dB in `reverberation` seconds."""
    times = np.arange(from_seconds(reverberation)) / SAMPLE_RATE
    response = np.random.default_rng(seed).normal(size=len(times)) * 1e-3 ** (times / reverberation)
    response[:40] = 0
    response[0] = np.linalg.norm(response) * 10 ** (direct_db / 20)
    return response / np.linalg.norm(response)


def echo_of(played, response, delay=0.15, ppm=0, overdrive=0):
    """As long as `played`. At an `overdrive` of 2, its peaks are squeezed to half."""
    if overdrive:
        limit = np.abs(played).max() / overdrive
        played = limit * np.tanh(played / limit)
    size = 1 << (len(played) + len(response)).bit_length()
    spectrum = np.fft.rfft(played, size) * np.fft.rfft(response, size)
    # Between samples this close together, a straight line is exact enough.
    finer = 8 if ppm else 1
    sound = np.fft.irfft(spectrum, finer * size) * finer
    times = np.arange(len(played)) * (1 - ppm / 1e6) - from_seconds(delay)
    return np.interp(finer * times, np.arange(len(sound)), sound, left=0).astype(np.float32)


def hiss(length, decibels=-65):
    return np.random.default_rng(0).normal(0, 10 ** (decibels / 20), length).astype(np.float32)


def switched(before, after, seconds):
    at = from_seconds(seconds)
    return np.concatenate([before[:at], after[at:]])
