"""Groups phrases into speakers, in memory that does not grow with their number.

First comes average linkage. The mean similarity between two groups' members is the dot product of
their means, so a group needs only its mean and its weight, and groups can be merged on the way.
Then the groups' directions are compared, in which the noise of single phrases has averaged out.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from streams.engine.speakers.turns import MAX_SPEAKERS, Voiceprint
from streams.engine.speakers.vectors import unit

MAX_GROUPS = 512
SURELY_SAME = 0.6
"""The mean similarity between members down to which average linkage goes."""

# These three are values of `_likeness`.
PLAINLY_SAME = 0.8
SAME_SPEAKER = 0.66
CLEARLY_OTHER = 0.55

# Chunks overlap, so the seconds here count most speech twice.
NOISE_SECONDS = 2.0
"""The voiceprint of this much speech is half noise."""

LEAST_SECONDS, ENOUGH_SECONDS = 4.0, 30.0
"""What a speaker must say, in a short recording and in the longest."""

MINOR_SHARE = 0.02
"""A smaller group may be someone's odd moments, so it must be clearly another voice."""

# These three are plain cosines: of one reply and of all with a speaker, and between two replies.
STRANGE_REPLY, STRANGE_REPLIES, ALIKE_REPLIES = 0.3, 0.22, 0.2
MIN_REPLY_SHARE = 0.01

TELEPHONE_DISCOUNT = 0.12
"""A telephone line makes all voices on it more alike, by about this share."""


@dataclass(frozen=True)
class Group:
    mean: NDArray[np.float32]
    seconds: float
    narrowband: float = 0
    """The share that came by telephone."""

    def __add__(self, other: "Group") -> "Group":
        seconds = self.seconds + other.seconds
        mean = (self.seconds * self.mean + other.seconds * other.mean) / seconds
        narrowband = (self.seconds * self.narrowband + other.seconds * other.narrowband) / seconds
        return Group(mean.astype(np.float32), seconds, narrowband)


Measure = Callable[[list[Group]], NDArray[np.float32]]
"""Gives vectors whose dot products say how alike the groups are."""


class Clustering:
    def __init__(self) -> None:
        self.groups: list[Group] = []

    def add(self, group: Group) -> None:
        self.groups.append(group)
        if len(self.groups) == MAX_GROUPS:
            levels = (groups for groups, _ in _levels(self.groups, _means))
            self.groups = next(groups for groups in levels if len(groups) == MAX_GROUPS // 2)


@dataclass(frozen=True)
class Heard:
    """The phrases of one channel."""

    clear: list[Group]
    brief: list[Group]
    replies: list[Group]
    """The brief ones that are voiced, with a group for each time that one was said."""


def speakers_by_channel(channels: list[Heard], count: int | None = None) -> list[list[Voiceprint]]:
    """`count` is for all channels together."""
    if count is None or len(channels) == 1:
        found = [_speakers(heard, count) for heard in channels]
    else:
        found = _shared_out(channels, count)
    return [[unit(group.mean) for group in groups] for groups in found]


def _shared_out(channels: list[Heard], count: int) -> list[list[Group]]:
    """Each channel has one speaker. Each further one goes where it is most believable."""
    found, offers = ([_speakers(heard, n) for heard in channels] for n in (1, 2))
    while sum(map(len, found)) < count:
        if not (places := [n for n in range(len(found)) if len(offers[n]) > len(found[n])]):
            break
        best = max(places, key=lambda place: _least_evidence(_by_size(offers[place])))
        found[best], offers[best] = offers[best], _speakers(channels[best], len(offers[best]) + 1)
    return found


def _speakers(heard: Heard, count: int | None) -> list[Group]:
    """Brief phrases count only where the clear ones show too few speakers.

    `count` is an upper bound. Someone who only talks over others has no phrase of their own, and
    to reach the count without them, another's voice would have to be split in two.
    """
    clear, brief = heard.clear, heard.brief
    if not (clear or brief):
        return []
    found = _distinct(clear or brief)
    if len(found) < (count or MAX_SPEAKERS):
        found += _only_replying(heard.replies, found)
    if count is not None and count < len(found):
        found = _exactly(clear or brief, count)
    elif count is not None and count > len(found):
        more = _merged(_exactly(clear + brief, count), _likeness, PLAINLY_SAME)
        found = max(found, more, key=len)
    return found


def _distinct(groups: list[Group]) -> list[Group]:
    groups = _merged(_merged(groups, _means, SURELY_SAME), _likeness, SAME_SPEAKER)
    total = sum(group.seconds for group in groups)
    largest, *others = _by_size(groups)
    found = [largest]
    for group in others:
        if _is_speaker(group, found, total):
            found.append(group)
    return found[:MAX_SPEAKERS]


def _only_replying(replies: list[Group], found: list[Group]) -> list[Group]:
    """One word says little of a voice. Several do, if they are alike and fit nobody else."""
    known = unit(_means(found))
    strange = [reply for reply in replies if (known @ unit(reply.mean)).max() < STRANGE_REPLY]
    if (count := len(strange)) < 2:
        return []
    # The square of a sum of unit vectors holds the cosine of each pair twice.
    alike = (np.square(unit(_means(strange)).sum(axis=0)).sum() - count) / (count * (count - 1))
    pooled = sum(strange[1:], strange[0])
    is_new = (known @ unit(pooled.mean)).max() < STRANGE_REPLIES
    is_rare = pooled.seconds < MIN_REPLY_SHARE * sum(group.seconds for group in found)
    return [pooled] if alike >= ALIKE_REPLIES and is_new and not is_rare else []


def _is_speaker(group: Group, larger: list[Group], total: float) -> bool:
    """Laughs, coughs and shouts form small groups too, and the more the longer the recording."""
    if group.seconds < min(LEAST_SECONDS + total / 500, total / 5, ENOUGH_SECONDS):
        return False
    return group.seconds >= total * MINOR_SHARE or _greatest_likeness(group, larger) < CLEARLY_OTHER


def _exactly(groups: list[Group], count: int) -> list[Group]:
    """The `count` largest groups, from the level of merging where the weakest is strongest."""
    levels = (_by_size(level)[:count] for level, _ in _levels(groups, _means))
    candidates = [level for level in levels if len(level) == count]
    return max(candidates[::-1], key=_least_evidence, default=groups)


def _least_evidence(groups: list[Group]) -> float:
    """A group is believable if it is unlike the larger ones, and has much speech."""
    evidence = (
        (1 - _greatest_likeness(group, groups[:index])) * math.sqrt(group.seconds)
        for index, group in enumerate(groups[1:], 1)
    )
    return min(evidence, default=0)


def _greatest_likeness(group: Group, others: list[Group]) -> float:
    return float((_likeness(others) @ _likeness([group]).T).max())


def _by_size(groups: list[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: -group.seconds)


def _means(groups: list[Group]) -> NDArray[np.float32]:
    return np.stack([group.mean for group in groups])


def _likeness(groups: list[Group]) -> NDArray[np.float32]:
    """Directions, scaled to make up for what lowers or raises a cosine whoever speaks."""
    scales = [
        (1 + NOISE_SECONDS / group.seconds) * (1 - TELEPHONE_DISCOUNT * group.narrowband)
        for group in groups
    ]
    return unit(_means(groups)) * np.sqrt(scales, dtype=np.float32)[:, None]


def _merged(groups: list[Group], measure: Measure, down_to: float) -> list[Group]:
    return next(level for level, alike in _levels(groups, measure) if alike < down_to)


def _levels(start: list[Group], measure: Measure) -> Iterator[tuple[list[Group], float]]:
    """The groups before each merge, and how alike the two are that are merged next."""
    groups, vectors = dict(enumerate(start)), measure(start)
    alike = vectors @ vectors.T
    np.fill_diagonal(alike, -np.inf)
    while len(groups) > 1:
        kept, gone = divmod(int(alike.argmax()), len(start))
        yield list(groups.values()), float(alike[kept, gone])
        groups[kept] += groups.pop(gone)
        vectors[kept] = measure([groups[kept]])[0]
        row = np.where(np.isinf(alike[kept]), -np.inf, vectors @ vectors[kept])
        alike[kept] = alike[:, kept] = row
        alike[gone] = alike[:, gone] = -np.inf
    yield list(groups.values()), -np.inf
