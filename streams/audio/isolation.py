"""Takes the other channels out of each. However faint, the voice detector would hear them."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from streams.audio import crosstalk
from streams.audio.crosstalk import FADING_STEPS, STEP, STEPS_A_PIECE, Power
from streams.audio.pcm import Samples
from streams.audio.survey import Sample

# What is kept around a channel's own sound, for the soft ends of its words.
MARGIN_STEPS = 5
# A codec changes a leak from moment to moment, so this share of its power may be left.
UNCANCELLED = 0.05


def isolated(pieces: Iterable[Samples], sample: Sample) -> Iterator[Samples]:
    """What leaks at once, as between wires, is subtracted.

    A room's or a codec's leak can't be. So a channel is also silenced where only another has sound.
    """
    shares = _instant_leaks(sample)

    def cancelled(piece: Samples) -> Samples:
        return (piece - shares @ piece).clip(-1, 1)

    left = [crosstalk.band_power(cancelled(piece)) for piece in sample.pieces()]
    leaks = crosstalk.measure_leaks(np.concatenate(left, axis=1))
    leaks = np.maximum(leaks, UNCANCELLED * np.square(shares.T)[..., None])
    for piece, power, first in _with_neighbours(map(cancelled, pieces)):
        own = crosstalk.widened(crosstalk.own_sound(power, leaks), MARGIN_STEPS)
        leaking = crosstalk.widened(own, FADING_STEPS)
        kept = own | (leaking.sum(axis=0) == leaking)
        # The gains fade over a step, so as not to click.
        steps = first + np.arange(piece.shape[1]) / STEP - 0.5
        yield piece * np.array([np.interp(steps, range(len(row)), row) for row in kept], np.float32)


def _instant_leaks(sample: Sample) -> Samples:
    """`[to, from]`: the share of one channel's samples that is found in another's."""
    by_step = (piece.reshape(len(piece), -1, STEP) for piece in sample.pieces())
    products = np.concatenate([np.einsum("asn,bsn->sab", steps, steps) for steps in by_step])
    shares = np.zeros(products.shape[1:], np.float32)
    for source, solo in enumerate(crosstalk.solos(sample.power)):
        if solo.any():
            slopes = products[solo, source] / products[solo, source, source, None]
            shares[:, source] = np.median(slopes, axis=0)
    np.fill_diagonal(shares, 0)
    return shares


def _with_neighbours(pieces: Iterable[Samples]) -> Iterator[tuple[Samples, Power, int]]:
    """Each piece, the power from the one before to the one after, and its first step in that."""
    powers: list[Power] = []
    previous = None
    for piece in chain(pieces, [None]):
        powers = powers[-2:]
        first = (len(powers) - 1) * STEPS_A_PIECE
        if piece is not None:
            powers.append(crosstalk.band_power(piece))
        if previous is not None:
            yield previous, np.concatenate(powers, axis=1), first
        previous = piece
