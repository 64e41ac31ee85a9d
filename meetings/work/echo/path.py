"""The way from the output to the microphone: a delay that drifts, and a filter in each bin."""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from meetings.work.echo.spectra import (
    BINS,
    HERTZ,
    HOP,
    ROUNDING,
    SIZE,
    Flags,
    Powers,
    Spectra,
    Tape,
    power,
    smooth,
)

# The filter spans 0.38 s. It begins a little before the strongest sound, which may be a reflection.
TAPS, LEAD = 24, 3
LAGS = np.arange(TAPS)[::-1] - LEAD
# The power of each tap that is expected of a room before it is heard.
USUAL_ROOM = np.where(np.abs(LAGS) <= 1, 0.5, 0.03 * 0.75 ** np.abs(LAGS))
SPEECH = (HERTZ > 200) & (HERTZ < 4000)
FIRST_FITS, HALF_LIFE_FRAMES = 4, 400
# No bin is trusted to be more exact than this share of its echo's power.
DEEPEST = 0.002

RADIANS = (2 * np.pi * np.arange(BINS) / SIZE).astype(np.float32)
# The changes of drift that are tried, from 3 to 650 parts in a million either way.
DRIFTS = np.array([0, *(sign * 3e-6 * 1.4**n for n in range(17) for sign in (-1, 1))])
# The parts of a sample in which the delay moves, and the frames that it moves for together.
FINE, GROUP = 16, 8
FURTHEST_SHIFT, MOST_DRIFT = 64, 1e-3
# In log-likelihood. Less gain than this is no reason to move.
CONVINCING = 20


class EchoPath:
    """Weighted least squares. A bin counts for less the more of it is left, as the owner's are."""

    def __init__(self, output: Tape, start: int, delay: float) -> None:
        self.drift, self.delay = 0.0, delay
        """The delay is in samples, and holds at the start of the stretch."""

        self.idle = 0
        """For how many stretches in a row it has had nothing to take away."""

        self._output, self._start = output, start
        self._filter = np.zeros((BINS, TAPS, 1), np.complex64)
        self._covariance = np.zeros((BINS, TAPS, TAPS), np.complex64)
        self._correlation = np.zeros((BINS, TAPS, 1), np.complex64)
        self._learned_until = start

    def played(self, frames: int, before: int = 0) -> Spectra:
        """The output's frames, as they reach the microphone during the stretch and before it."""
        whole = round(self.delay)
        spectra = self._output.spectra(self._start - whole - before * HOP, before + frames)
        delays = self.delay - whole + self.drift * HOP * np.arange(-before, frames)
        return spectra * _turn(-delays)

    def begin(self, heard: Spectra, onset: int) -> Spectra:
        """The first fit, from the frame `onset`. Filter, drift and weights depend on each other."""
        played = self.played(len(heard))
        cross = heard * played.conj()
        coherence = power(_sums_by_drift(cross / (np.abs(cross) + ROUNDING)))
        self.drift = float(DRIFTS[coherence[:, SPEECH].sum(axis=1).argmax()])
        gain = np.abs(cross[:, SPEECH]).sum() / (power(played[:, SPEECH]).sum() + ROUNDING)
        # Weights by the microphone alone would trust most the moments that have no echo.
        room, weights = USUAL_ROOM * gain**2, _weights(heard, gain * played, 1)
        self._learned_until = self._start + onset * HOP
        for _ in range(FIRST_FITS):
            weights[:onset] = 0
            self._solve(*_equations(self._taps(len(heard)), heard, weights), room)
            echo = self.follow(self._start, heard)
            room, weights = self._room(), _weights(heard - echo, echo)
        return echo

    def follow(self, start: int, heard: Spectra) -> Spectra:
        """Moves on to the stretch at `start`, and returns the echo that is expected in it."""
        self.delay += self.drift * (start - self._start)
        self._start = start
        echo = self._echo(self._taps(len(heard)))
        shift, drift = _misalignment(heard, echo)
        self.delay += shift
        self.drift = float(np.clip(self.drift + drift, -MOST_DRIFT, MOST_DRIFT))
        return echo * _turn(-shift - drift * HOP * np.arange(len(heard)))

    def learn(self, heard: Spectra, echo: Spectra) -> Spectra:
        """Fits the filter to those frames that are new, and returns a better estimate."""
        new = slice(max(self._learned_until - self._start, 0) // HOP, None)
        self._learned_until = self._start + len(heard) * HOP
        taps, residual = self._taps(len(heard)), heard - echo
        covariance, correlation = _equations(
            taps[:, new], heard[new], _weights(residual, echo)[new]
        )
        echo_frames = int(mostly_echo(heard, residual)[new].sum())
        self.idle = 0 if echo_frames else self.idle + 1
        # Only echo displaces what is known, or a long speech of the owner's would wipe it out.
        kept = 0.5 ** (echo_frames / HALF_LIFE_FRAMES)
        self._covariance = kept * self._covariance + covariance
        self._correlation = kept * self._correlation + correlation
        self._solve(self._covariance, self._correlation, self._room())
        return _at_heard_volume(heard, self._echo(taps))

    def _taps(self, frames: int) -> Spectra:
        """By bin, frame and tap."""
        played = self.played(frames + LEAD, TAPS - 1 - LEAD)
        return sliding_window_view(np.ascontiguousarray(played.T), TAPS, axis=1)

    def _echo(self, taps: Spectra) -> Spectra:
        return np.ascontiguousarray(np.einsum("bft,bt->bf", taps, self._filter[:, :, 0]).T)

    def _room(self) -> Powers:
        found = power(self._filter[SPEECH, :, 0]).mean(axis=0)
        room: Powers = found + 0.1 * found.sum() * USUAL_ROOM
        return room

    def _solve(self, covariance: Spectra, correlation: Spectra, room: Powers) -> None:
        """`room` is the prior, which keeps a filter with little to go on from fitting the owner."""
        ridge = 1 / (room + 1e-12) + 1e-5 * covariance[:, :1, 0].real
        regularized = covariance.copy()
        regularized[:, range(TAPS), range(TAPS)] += ridge
        self._filter = np.linalg.solve(regularized, correlation)


def mostly_echo(heard: Spectra, residual: Spectra) -> Flags:
    """For each frame, whether the filter took most of it away."""
    return np.asarray(power(residual).sum(axis=1) < power(heard).sum(axis=1) / 4)


def _weights(residual: Spectra, echo: Spectra, doubt: float = DEEPEST) -> Powers:
    """The inverse of each bin's variance, which is at least a share of its echo's power."""
    return 1 / (smooth(smooth(power(residual) + doubt * power(echo), 1), 2, axis=1) + ROUNDING)


def _at_heard_volume(heard: Spectra, echo: Spectra) -> Spectra:
    """Limiters and automatic gain change the volume faster than the filter can follow."""
    weighted = echo.conj() * _weights(heard - echo, echo, doubt=0.1)
    # The constant keeps the volume as it is where there is too little echo to judge it by.
    found, expected = (smooth((weighted * each).real.sum(axis=1), 4) + 10 for each in (heard, echo))
    return np.asarray(echo * (found / expected).clip(0)[:, None])


def _equations(taps: Spectra, heard: Spectra, weights: Powers) -> tuple[Spectra, Spectra]:
    """The normal equations. Frames overlap, so each holds only a part of the evidence."""
    taps = np.ascontiguousarray(taps)
    weighted = (taps.conj() * (weights.T[:, :, None] / 2)).swapaxes(1, 2)
    return weighted @ taps, weighted @ heard.T[:, :, None]


def _misalignment(heard: Spectra, echo: Spectra) -> tuple[float, float]:
    """The further delay and drift at which the echo best matches what was heard."""
    turned = _sums_by_drift(heard * echo.conj() * _weights(heard - echo, echo))
    scores = np.fft.irfft(turned, FINE * SIZE) * (FINE * SIZE / 2)
    shifts = np.arange(-FURTHEST_SHIFT * FINE, FURTHEST_SHIFT * FINE + 1)
    near = scores[:, shifts]
    drift, shift = np.unravel_index(near.argmax(), near.shape)
    if near.max() - scores[0, 0] < CONVINCING:
        return 0, 0
    return float(shifts[shift] / FINE), float(DRIFTS[drift])


def _sums_by_drift(cross: Spectra) -> Spectra:
    """Sums cross-spectra over time, once with each of `DRIFTS` undone."""
    groups = np.add.reduceat(cross, np.arange(0, len(cross), GROUP))
    return np.asarray(np.einsum("dgb,gb->db", _drift_turns(len(groups)), groups))


@lru_cache(2)
def _drift_turns(groups: int) -> Spectra:
    return _turn(np.outer(DRIFTS, (np.arange(groups) * GROUP + (GROUP - 1) / 2) * HOP))


def _turn(samples: Powers) -> Spectra:
    """What each bin is multiplied by to come this much earlier."""
    angles = samples.astype(np.float32)[..., None] * RADIANS
    return np.asarray(np.cos(angles) + 1j * np.sin(angles))
