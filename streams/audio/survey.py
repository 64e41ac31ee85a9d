"""Decides which channels hold different speech. A file's tracks are judged as channels too."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from streams.audio import crosstalk
from streams.audio.crosstalk import SILENCE, STEPS_A_SECOND, Power, Steps
from streams.audio.pcm import Samples

# How many pieces are kept for each channel: two and a half minutes in stereo, and less with more.
STEREO_PIECES, FEWEST_PIECES = 75, 8
# Ratios of power. A channel is heard within this much of the loudest one,
HEARD = 0.1
# and is loud within this much of its own peak.
LOUD = 0.003
# People on channels of their own speak alone for at least this share of the sound,
MIN_SOLO_SHARE = 0.2
# and for this many times as long as the channels hold the same, such as an announcement.
MIN_SOLO_TO_SHARED = 2
MIN_OWN_STEPS = 2


@dataclass(frozen=True)
class Sample:
    """Some whole pieces of a file."""

    kept: list[NDArray[np.float16]]
    power: Power

    def only(self, channels: list[int]) -> "Sample":
        return Sample([piece[channels] for piece in self.kept], self.power[channels])

    def pieces(self) -> Iterator[Samples]:
        return (piece.astype(np.float32) for piece in self.kept)


def sample(pieces: Iterable[Samples], channels: int) -> Sample:
    """The first pieces in which each channel is heard. One that stays quiet is followed to the end.

    So memory is bounded, ordinary stereo is settled early, and a late speaker is not missed.
    """
    kept: list[NDArray[np.float16]] = []
    powers = []
    wanted = np.full(channels, max(STEREO_PIECES * 4 // channels**2, FEWEST_PIECES))
    for piece in pieces:
        power = crosstalk.band_power(piece)
        levels = crosstalk.above_floor(power).sum(axis=2)
        # A leak outlasts its source, so it is compared with the steps before it too.
        loudest = crosstalk.reach(power.sum(axis=2, keepdims=True)).max(axis=(0, 2))
        heard = (levels > np.maximum(HEARD * loudest, SILENCE)).sum(axis=1) > MIN_OWN_STEPS
        if not kept or (heard & (wanted > 0)).any():
            kept.append(crosstalk.filled(piece).astype(np.float16))
            powers.append(power)
            wanted -= heard
        if (wanted <= 0).all():
            break
    if not kept:
        return sample([np.zeros((channels, 1), np.float32)], channels)
    return Sample(kept, np.concatenate(powers, axis=1))


def distinct(power: Power) -> list[int]:
    """The channels to read one by one: two or more, or else none."""
    own = crosstalk.own_sound(power, crosstalk.measure_leaks(power))
    found: list[int] = np.flatnonzero(own.sum(axis=1) >= MIN_OWN_STEPS).tolist()
    pairs = [[*pair] for pair in combinations(found, 2)]
    return found if pairs and all(_are_apart(power[pair], own[pair]) for pair in pairs) else []


def _are_apart(power: Power, own: Steps) -> bool:
    levels = crosstalk.above_floor(power).sum(axis=2)
    loud = (own & (levels > LOUD * levels.max(axis=1, keepdims=True))).any(axis=0)
    alone = loud & crosstalk.solos(power).any(axis=0)
    shared = loud & ~alone & crosstalk.copies(power).any(axis=(0, 1))
    return bool(alone.sum() >= max(MIN_SOLO_SHARE * loud.sum(), MIN_SOLO_TO_SHARED * shared.sum()))


def talking(power: Power) -> Steps:
    """When each channel has more than a faint leak, with the gaps between words closed."""
    own = crosstalk.own_sound(power, crosstalk.measure_leaks(power))
    shared = crosstalk.copies(power) & (own & ~crosstalk.solos(power))[:, None]
    gap = STEPS_A_SECOND // 4
    return ~crosstalk.widened(~crosstalk.widened(own | shared.any(axis=0), gap), gap)
