"""Sounds that are not speech, and speech as poor microphones deliver it."""

import numpy as np

TIME = np.arange(16000 * 8) / 16000


def _harmonics(pitch, count):
    return sum(np.sin(2 * np.pi * pitch * k * TIME) / k for k in range(1, count + 1))


_HISS = np.random.default_rng(1).normal(size=len(TIME))
NOISES = {
    "silence": 0 * TIME,
    "faint hiss": 0.002 * _HISS,
    "loud hiss": 0.1 * _HISS,
    "hum": 0.2 * _harmonics(50, 1),
    "rich hum": 0.05 * _harmonics(60, 11),
    "buzz": 0.05 * _harmonics(100, 29) + 0.01 * _HISS,
    "buzz that starts": (TIME > 2) * (0.05 * _harmonics(120, 20) + 0.003 * _HISS),
}
POOR_MICROPHONES = {
    "-40 dB": lambda samples: samples * 0.01,
    "DC offset": lambda samples: samples * 0.5 + 0.25,
    "both": lambda samples: samples * 0.01 + 0.25,
}
