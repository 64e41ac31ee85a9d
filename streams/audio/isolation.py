"""Takes the other channels out of each. However faint, the voice detector would hear them."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from streams.audio import crosstalk
from streams.audio.crosstalk import FADING_STEPS, STEP, STEPS_A_PIECE, Leaks, Power, Steps
from streams.audio.pcm import Samples

# What is kept around a channel's own sound, for the soft ends of its words.
MARGIN_STEPS = 5


def isolated(pieces: Iterable[Samples], leaks: Leaks) -> Iterator[Samples]:
    """A channel is silent where only another has sound of its own. Leaks in the rest are cut."""
    canceller = _Canceller(len(leaks))
    for piece, power, first in _with_neighbours(pieces):
        own = crosstalk.widened(crosstalk.own_sound(power, leaks), MARGIN_STEPS)
        leaking = crosstalk.widened(own, FADING_STEPS)
        kept = own | (leaking.sum(axis=0) == leaking)
        alone = crosstalk.solos(power) & (kept.sum(axis=0) == 1)
        steps = first + np.arange(piece.shape[1]) / STEP
        canceller.learn(piece, alone[:, steps.astype(int)])
        # The gains fade over a step, so as not to click.
        gains = [np.interp(steps - 0.5, np.arange(len(row)), row) for row in kept]
        yield canceller.cancel(piece) * np.array(gains, np.float32)


class _Canceller:
    """Subtracts by least squares what leaks at once, as between wires. A room's leak stays."""

    def __init__(self, channels: int) -> None:
        self._products = np.zeros((channels, channels))

    def learn(self, piece: Samples, alone: Steps) -> None:
        self._products += piece @ (piece * alone).T

    def cancel(self, piece: Samples) -> Samples:
        shares = self._products / (self._products.diagonal() + 1e-9)
        np.fill_diagonal(shares, 0)
        cancelled: Samples = piece - shares.astype(np.float32) @ piece
        return cancelled.clip(-1, 1)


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
