"""Tells a channel's own sound from what it only picks up of the others.

Sound is compared as power by channel, step and frequency band. A voice stands out in some bands
even under a louder one, and a leak stands out in none.
"""

from itertools import combinations, permutations

import numpy as np
from numpy.typing import NDArray

from streams.audio.decoding import PIECE_SAMPLES
from streams.audio.pcm import SAMPLE_RATE, Samples

Power = NDArray[np.float32]
"""`[channel, step, band]`, for whole pieces."""

Steps = NDArray[np.bool_]
"""`[channel, step]`"""

Leaks = NDArray[np.float32]
"""`[from, to, band]`: at most this share of one channel's power shows in another."""

STEP = 500
STEPS_A_PIECE, STEPS_A_SECOND = PIECE_SAMPLES // STEP, SAMPLE_RATE // STEP
# Channels are compared over this many steps on either side.
SYLLABLE = 4
# From 100 Hz up, in bands of 160 Hz.
FIRST_BIN, BINS_A_BAND, BANDS = 3, 5, 49
WINDOW = np.hanning(STEP).astype(np.float32) / STEP
# About -75 dB.
SILENCE = 5e-9

# The rest are ratios of power. A band's noise floor is its level in the quietest tenth of a piece.
MEAN_NOISE, ABOVE_FLOOR = 3, 20
SOLO = 25
# A leak varies this much above its usual level.
LEAK_MARGIN = 10
# A leak may come late, or ring on in a room. After that it fades by this much a step.
LATE_STEPS, FADING_STEPS, FADING = 8, 20, 0.7
OWN_SHARE = 0.1
# Spectrograms with this cosine are of the same sound. An earlier channel wins a near tie.
ALIKE, TIE = 0.9, 2


def filled(piece: Samples) -> Samples:
    """A file's last piece is repeated, since silence would pass for its noise floor."""
    return np.pad(piece, ((0, 0), (0, PIECE_SAMPLES - piece.shape[1])), "wrap")


def band_power(piece: Samples) -> Power:
    spectra = np.fft.rfft(filled(piece).reshape(len(piece), -1, STEP) * WINDOW)
    bins = np.abs(spectra[..., FIRST_BIN : FIRST_BIN + BANDS * BINS_A_BAND]) ** 2
    power: Power = np.einsum("csbn->csb", bins.reshape(len(piece), -1, BANDS, BINS_A_BAND))
    return power.astype(np.float32)


def above_floor(power: Power) -> Power:
    """Without hiss, hum and whatever else is steady."""
    return power * (power > ABOVE_FLOOR * _floor(power))


def solos(power: Power) -> Steps:
    """Where a channel is far louder than all others. Their steady noise does not count."""
    levels = _sum_around(np.maximum(power - MEAN_NOISE * _floor(power), 0).sum(axis=2), SYLLABLE)
    sounding = above_floor(power).sum(axis=2) > SILENCE
    alone: Steps = sounding & (levels > SOLO * (levels.sum(axis=0) - levels))
    return alone


def copies(power: Power) -> NDArray[np.bool_]:
    """`[of, channel, step]`: where a channel has the same sound as another, and less of it."""
    magnitudes, levels = np.sqrt(power), _sum_around(power.sum(axis=2), SYLLABLE)
    found = np.zeros((len(power), *levels.shape), bool)
    for first, second in combinations(range(len(power)), 2):
        product = np.einsum("sb,sb->s", magnitudes[first], magnitudes[second])
        alike = _sum_around(product, SYLLABLE) > ALIKE * np.sqrt(levels[[first, second]]).prod(0)
        first_wins = TIE * levels[first] > levels[second]
        found[first, second], found[second, first] = alike & first_wins, alike & ~first_wins
    return found


def measure_leaks(power: Power) -> Leaks:
    leaks = np.full((len(power), len(power), BANDS), 1 / SOLO, np.float32)
    # Sums over half a second hardly depend on how late the leak comes.
    sums = _sum_around(power.swapaxes(1, 2), 2 * SYLLABLE)
    for source, solo in enumerate(solos(power)):
        if solo.any():
            ratios = sums[..., solo] / (sums[source][:, solo] + SILENCE / BANDS)
            # Talk over the source only raises the ratio, so the median may be too high.
            usual = np.quantile(ratios, 0.25, axis=2)
            # A room's gaps in the spectrum move with the voice's pitch.
            usual = np.maximum(usual, np.median(usual, axis=1, keepdims=True))
            leaks[source] = np.minimum(LEAK_MARGIN * usual, 1)
    return leaks


def own_sound(power: Power, leaks: Leaks) -> Steps:
    sound, leaking, copied = above_floor(power), reach(power), copies(power)
    for source, channel in permutations(range(len(power)), 2):
        stands_out = power[channel] > leaks[source, channel] * leaking[source]
        sound[channel] *= stands_out | copied[channel, source, :, None]
    own = sound.sum(axis=2) > np.maximum(OWN_SHARE * power.sum(axis=2), SILENCE)
    # Three steps in a row, which no click lasts.
    return _sum_around(own & ~copied.any(axis=0), 1) > 2


def reach(power: Power) -> Power:
    """The power that may be leaking in each step. A codec smears it a step ahead too."""
    most = power.copy()
    np.maximum(most[:, :-1], power[:, 1:], out=most[:, :-1])
    for late in range(1, FADING_STEPS):
        faded = power[:, :-late] * FADING ** max(late - LATE_STEPS, 0)
        np.maximum(most[:, late:], faded, out=most[:, late:])
    return most


def widened(steps: Steps, by: int) -> Steps:
    return _sum_around(steps, by) > 0


def _floor(power: Power) -> Power:
    pieces, tenth = power.reshape(len(power), -1, STEPS_A_PIECE, BANDS), STEPS_A_PIECE // 10
    return np.sort(pieces, axis=2)[:, :, tenth].repeat(STEPS_A_PIECE, axis=1)


def _sum_around(values: NDArray[np.float32 | np.bool_], steps: int) -> NDArray[np.float32]:
    """Along the last axis, of this many steps on either side."""
    total = values.astype(np.float32)
    for shift in range(1, steps + 1):
        total[..., shift:] += values[..., :-shift]
        total[..., :-shift] += values[..., shift:]
    return total
