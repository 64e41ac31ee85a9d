"""Raw samples. Inside the program all audio is 16 kHz, mono, 32-bit float."""

import io
import math
import wave
from collections.abc import Iterable, Iterator
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]

SAMPLE_RATE = 16_000
SAMPLE_FORMATS = {"f32le": "<f4", "s16le": "<i2"}


class InvalidAudio(ValueError):
    """The bytes are not audio. The message says why."""


def decode(data: bytes, sample_format: str) -> Samples:
    dtype = np.dtype(SAMPLE_FORMATS[sample_format])
    if len(data) % dtype.itemsize:
        raise InvalidAudio(
            f"{sample_format} audio comes in whole samples of {dtype.itemsize} bytes."
        )
    samples: Samples = np.frombuffer(data, dtype).astype(np.float32)
    if dtype.kind == "i":
        return samples / np.float32(32768)
    if not np.isfinite(samples).all():
        raise InvalidAudio("The audio holds NaN or infinity.")
    return samples.clip(-1, 1)


def to_s16le(samples: Samples) -> bytes:
    return np.rint(samples * 32768).clip(-32768, 32767).astype("<i2").tobytes()


def to_wav(samples: Samples) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, SAMPLE_RATE, len(samples), "NONE", ""))
        wav.writeframes(to_s16le(samples))
    return file.getvalue()


def as_rows(channels: Iterable[Iterable[Samples]]) -> Iterator[Samples]:
    """Joins channels whose pieces are cut alike. One that ends early goes on as silence."""
    for pieces in zip_longest(*channels, fillvalue=np.zeros(0, np.float32)):
        length = max(map(len, pieces))
        yield np.array([np.pad(piece, (0, length - len(piece))) for piece in pieces], np.float32)


def mixed(piece: Samples) -> Samples:
    """The sum of its rows, if it has any."""
    total: Samples = np.atleast_2d(piece).sum(axis=0)
    return total.clip(-1, 1)


def to_ms(sample_count: int) -> int:
    return sample_count * 1000 // SAMPLE_RATE


def from_seconds(seconds: float) -> int:
    return round(seconds * SAMPLE_RATE)


def levels(samples: Samples) -> tuple[float, float]:
    """RMS and peak in decibels, from -100 for silence to 0."""
    rms, peak = np.sqrt(np.square(samples).mean()), np.abs(samples).max()
    return _decibels(float(rms)), _decibels(float(peak))


def _decibels(amplitude: float) -> float:
    return round(20 * math.log10(max(amplitude, 1e-5)), 1)
