"""Cuts a recording into overlapping chunks, and finds the voices in each."""

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from streams.audio.pcm import SAMPLE_RATE, Samples
from streams.engine.speakers import features
from streams.engine.speakers.networks import CHUNK, FIRST_FRAME, FRAME, Networks

FRAME_SECONDS = FRAME / SAMPLE_RATE
STEP = 296 * FRAME
"""From one chunk to the next: 5 s."""

# The voice model gives no usable answer for less.
MIN_SECONDS = 0.2
# A shorter phrase is too uncertain to found a speaker alone.
CLEAR_SECONDS = 1.0
# In frames: a phrase ends at a pause once it has 1 s, and is cut into equal parts beyond 3.5 s.
MIN_PHRASE, MAX_PHRASE = round(1 / FRAME_SECONDS), round(3.5 / FRAME_SECONDS)
LONG_PAUSE = round(1 / FRAME_SECONDS)

Span = tuple[int, int]
"""From a first frame to past the last."""


@dataclass(frozen=True, slots=True)
class Phrase:
    """A few seconds of one voice."""

    person: int
    """Whose it is according to the segmentation, which can take two alike voices for one."""

    spans: tuple[Span, ...]
    """Counted from the chunk's start."""

    seconds: float
    """How long nobody else speaks in it."""

    voiceprint: NDArray[np.float16] | None = None
    narrowband: bool = False
    is_reply: bool = False
    """It is brief, and sounds like a word."""


@dataclass(frozen=True, slots=True)
class Chunk:
    first: int
    frames: int
    phrases: tuple[Phrase, ...]


def chunks(networks: Networks, pieces: Iterable[Samples]) -> Iterator[list[Chunk]]:
    """One for each channel at a time. Pieces of several channels have a row for each."""
    for index, audio in enumerate(in_steps(pieces, CHUNK)):
        yield [_analyse(networks, row, index * STEP // FRAME) for row in np.atleast_2d(audio)]


def runs(mask: NDArray[np.bool_], offset: int = 0) -> list[Span]:
    edges = (np.flatnonzero(np.diff(mask, prepend=False, append=False)) + offset).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def in_steps(pieces: Iterable[Samples], length: int) -> Iterator[Samples]:
    """That many samples from each `STEP` on, and last whatever none of those held."""
    held: Samples | None = None
    heard = 0
    for piece in pieces:
        held = np.concatenate([piece] if held is None else [held, piece], -1, dtype=np.float32)
        while held.shape[-1] >= length:
            yield held[..., :length]
            held, heard = held[..., STEP:], length - STEP
    if held is not None and held.shape[-1] > heard:
        yield held


def _analyse(networks: Networks, audio: Samples, first: int) -> Chunk:
    padded = np.pad(np.nan_to_num(audio, posinf=0, neginf=0), (0, CHUNK - len(audio)))
    activity = networks.activity(padded)[:, : max(len(audio) - FIRST_FRAME, 0) // FRAME]
    if not activity.any():
        return Chunk(first, activity.shape[1], ())
    # Quiet speech would fall below the filter banks' floor.
    banks = features.filter_banks(padded / max(np.abs(padded).max(), 1e-6))
    middles = np.arange(len(banks)) * features.HOP + features.LENGTH // 2
    frame_of_bank = (middles - FIRST_FRAME) // FRAME
    solo = activity.sum(axis=0) == 1
    phrases = []
    for person, speaking in enumerate(activity):
        for spans in _phrases(speaking):
            frames = np.concatenate([np.arange(*span) for span in spans])
            alone = frames[solo[frames]]
            seconds = len(alone) * FRAME_SECONDS
            heard = alone if seconds >= MIN_SECONDS else frames
            is_brief = MIN_SECONDS <= seconds < CLEAR_SECONDS
            is_reply = is_brief and features.is_voiced(padded, FIRST_FRAME + alone * FRAME)
            phrase = Phrase(person, tuple(spans), seconds, is_reply=is_reply)
            if len(heard) * FRAME_SECONDS >= MIN_SECONDS:
                own = banks[np.isin(frame_of_bank, heard)]
                voiceprint = networks.voiceprint(own).astype(np.float16)
                phrase = replace(phrase, voiceprint=voiceprint, narrowband=features.narrowband(own))
            phrases.append(phrase)
    return Chunk(first, activity.shape[1], tuple(phrases))


def _phrases(speaking: NDArray[np.bool_]) -> list[list[Span]]:
    phrases: list[list[Span]] = []
    for start, end in runs(speaking):
        cuts = np.linspace(start, end, math.ceil((end - start) / MAX_PHRASE) + 1, dtype=int)
        for span in itertools.pairwise(cuts.tolist()):
            last = phrases[-1] if phrases else []
            short = sum(b - a for a, b in last) < MIN_PHRASE
            if last and short and span[0] - last[-1][1] < LONG_PAUSE:
                last.append(span)
            else:
                phrases.append([span])
    return phrases
