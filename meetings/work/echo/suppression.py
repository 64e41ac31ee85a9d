"""Silences the echo that a linear filter leaves: reverberation, distortion and coding noise."""

from collections import deque

import numpy as np

from meetings.work.echo.path import mostly_echo
from meetings.work.echo.spectra import BINS, HERTZ, ROUNDING, Flags, Powers, Spectra, power, smooth

# The first bin of each band. Bands widen with their frequency, as the ear's do.
EDGES = np.searchsorted(HERTZ, [0, *np.geomspace(500, 8400, 25)[:-1] - 400])
WIDTHS = np.diff(np.r_[EDGES, BINS])
# The spans of the output's past, in frames, whose sound may still be in the room.
SPANS = (0, 6), (6, 20), (20, 45), (45, 96)
PAST = SPANS[-1][1]
REMEMBERED_FRAMES, FITS = 500, 12
# In blocks. The room tone looks further back, since echo would pass for noise in a long speech.
NOISE_MEMORY, TONE_MEMORY = 12, 60
# A band with more than this many times its expected power holds something else.
SURPRISING = 3
# The owner speaks where the logarithm of that excess, over all bands, has this mean.
OWNER = 0.4
# In frames. Words begin and end softly.
BEFORE, AFTER = 6, 10
LOWEST_GAIN = 0.2


class Suppressor:
    """Learns how much echo is left in each band. Whatever clearly exceeds that is the owner."""

    def __init__(self) -> None:
        self._causes: Powers = np.zeros((0, len(EDGES), len(SPANS) + 3), np.float32)
        self._left: Powers = np.zeros((0, len(EDGES)), np.float32)
        self._floors: deque[Powers] = deque(maxlen=TONE_MEMORY)
        self._owner_before: Flags = np.zeros(AFTER, bool)
        self._chance = np.random.default_rng(0)

    def forget_echo(self) -> None:
        """The room's noise is still the same."""
        self._causes, self._left = self._causes[:0], self._left[:0]

    def apply(self, heard: Spectra, echo: Spectra, played: Spectra, frames: int) -> Spectra:
        """`played` begins `PAST` frames earlier. The next call begins `frames` later."""
        # Where taking the echo away would add sound to most bands, there was none.
        absent = (_bands(heard - echo) > 2 * _bands(heard)).mean(axis=1) > 0.5
        residual = np.where(absent[:, None], heard, heard - echo)
        left, causes = smooth(_bands(residual), 1), _causes(echo, played)
        self._floors.append(smooth(left, 4).min(axis=0))
        noise = 1.5 * np.min([*self._floors][-NOISE_MEMORY:], axis=0) + ROUNDING
        cancelled = mostly_echo(heard, residual)
        expected = self._expect(causes, left, noise, cancelled)
        audible = (expected > noise / 2).mean(axis=1) > 0.1
        unwanted = audible & ~self._near_owner(left / (expected + noise), frames)

        learned = np.flatnonzero((cancelled | unwanted)[:frames])
        self._causes = np.concatenate([self._causes, causes[learned]])[-REMEMBERED_FRAMES:]
        self._left = np.concatenate([self._left, left[learned]])[-REMEMBERED_FRAMES:]

        wiener = 1 - _bins(expected) / (smooth(smooth(power(residual), 1), 1, axis=1) + ROUNDING)
        return self._with_room_tone(residual * wiener.clip(LOWEST_GAIN, 1), unwanted)

    def _expect(self, causes: Powers, left: Powers, noise: Powers, cancelled: Flags) -> Powers:
        """Non-negative regression by multiplicative updates, with outliers clipped."""
        known = np.concatenate([self._causes, causes[cancelled]]).swapaxes(0, 1).copy()
        wanted = np.concatenate([self._left, left[cancelled]]).T[:, :, None]
        if not known.size:
            return 0.1 * causes[:, :, 0]
        shares = np.median(wanted, axis=1)[:, None] / (known.mean(axis=1)[:, :, None] + 1e-12)
        across = known.swapaxes(1, 2)
        for _ in range(FITS):
            model = known @ shares + noise[:, None, None]
            ratio = np.minimum(wanted / model, SURPRISING)
            shares *= (across @ (ratio / model)) / (across @ (1 / model) + 1e-12)
        expected: Powers = (causes.swapaxes(0, 1) @ shares)[:, :, 0].T
        return expected

    def _near_owner(self, ratios: Powers, frames: int) -> Flags:
        excess = np.log(np.maximum(ratios / SURPRISING, 1)).mean(axis=1)
        # The last frames may reach past the end of the track.
        excess[-3:] = 0
        owner = np.r_[self._owner_before, smooth(excess, 3) > OWNER]
        self._owner_before = owner[frames : frames + AFTER]
        return np.convolve(owner, np.ones(BEFORE + 1 + AFTER))[BEFORE + AFTER : -AFTER] > 0

    def _with_room_tone(self, spectra: Spectra, where: Flags) -> Spectra:
        passed = smooth((~where).astype(np.float32), 1)[:, None]
        white = self._chance.standard_normal((len(where), 2 * BINS), np.float32).view(np.complex64)
        tone = white * np.sqrt((1 - passed**2) * _bins(np.min(self._floors, axis=0)))
        mixed: Spectra = passed * spectra + tone
        return mixed


def _causes(echo: Spectra, played: Spectra) -> Powers:
    """What the echo that is left may be in proportion to: by frame, band and cause."""
    own = smooth(_bands(echo), 1)
    # Distortion spreads over all bands, and grows faster than the sound that causes it.
    whole = np.broadcast_to((own * WIDTHS).mean(axis=1, keepdims=True), own.shape)
    sums = np.cumsum(_bands(played), axis=0, dtype=float)
    past = [sums[PAST - a :][: len(own)] - sums[PAST - b :][: len(own)] for a, b in SPANS]
    return np.stack([own, whole, whole**2, *past], axis=2, dtype=np.float32)


def _bands(spectra: Spectra) -> Powers:
    return np.asarray(np.add.reduceat(power(spectra), EDGES, axis=1) / WIDTHS, np.float32)


def _bins(bands: Powers) -> Powers:
    return np.repeat(bands, WIDTHS, axis=-1)
