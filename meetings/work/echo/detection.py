"""Finds an echo and its delay, by cross-correlation with the phase transform (GCC-PHAT)."""

from dataclasses import dataclass

import numpy as np

from meetings.work.echo.spectra import HERTZ, HOP, ROUNDING, Spectra, Tape, power, to_samples
from streams.audio.pcm import Samples

# In frames. The tracks start and are corrected separately, so an echo can seem to come first.
EARLIEST, LATEST = -24, 56
# Small loudspeakers play nothing lower, and drift blurs what is higher.
BAND = ((HERTZ > 150) & (HERTZ < 3000)).astype(np.float32)
# In standard deviations of the correlation.
SIGNIFICANT, CERTAIN = 11, 22
# Ratios of power and of strength.
LOUDER, PLAINER = 4, 1.6


@dataclass(frozen=True)
class Echo:
    delay: int
    strength: float
    onset: int
    """The frame from which it is heard."""


class Detector:
    """For one stretch of the microphone's track."""

    def __init__(self, output: Tape, start: int, frames: int) -> None:
        played = output.spectra(start - LATEST * HOP, frames + LATEST - EARLIEST)
        self._played, self._levels = _whiten(played), power(played) @ BAND
        self._size = 1 << len(self._played).bit_length()
        self._spectrum = np.fft.rfft(self._played, self._size)

    def find(self, spectra: Spectra) -> Echo | None:
        heard = _whiten(spectra)
        cross = self._spectrum * np.fft.rfft(heard, self._size).conj()
        correlation = np.fft.irfft(cross)[: (LATEST - EARLIEST) * HOP]
        lag = int(np.abs(correlation).argmax())
        products = heard * self._played[lag : lag + len(heard)] * np.sign(correlation[lag])
        spread = max(float(correlation.std()), float(np.linalg.norm(products)), 1e-9)
        strength, delay = abs(float(correlation[lag])) / spread, LATEST * HOP - lag
        evidence = products.reshape(-1, HOP).sum(axis=1)
        if strength < SIGNIFICANT:
            return None
        # What the microphone has first may be the owner, whom the other side sends back faintly.
        if delay < 0 and (strength < CERTAIN or self._gain(spectra, lag, evidence) > LOUDER):
            return None
        return Echo(delay, strength, _onset(evidence))

    def find_change(self, heard: Spectra, expected: Spectra) -> Echo | None:
        """An echo that is about as plain after the expected one has been taken away."""
        if not (left := self.find(heard - expected)):
            return None
        whole = self.find(heard)
        return None if whole and whole.strength > PLAINER * left.strength else left

    def _gain(self, spectra: Spectra, lag: int, evidence: Samples) -> float:
        """In the frames where the tracks are most alike."""
        frames = np.flatnonzero(evidence >= evidence.max() / 2) + 1
        played = self._levels[frames + round(lag / HOP)]
        return float(np.median(power(spectra[frames]) @ BAND / (played + ROUNDING)))


def _onset(evidence: Samples) -> int:
    """Less a share of its usual size, evidence sums to a minimum where the echo begins."""
    onset = 0
    for _ in range(3):
        onset = int(np.cumsum(np.r_[0, evidence[:-1] - evidence[onset:].mean() / 4]).argmin())
    return onset


def _whiten(spectra: Spectra) -> Samples:
    """Every bin counts alike, so that the owner's voice can't drown a faint echo."""
    return to_samples(spectra * (BAND / (np.abs(spectra) + 10 * ROUNDING**0.5)))
