"""From a recording to its speakers and their turns.

Only the phrases are kept, about 3 MB an hour, and only in memory: after a crash it starts over.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from streams.audio.pcm import SAMPLE_RATE, Samples
from streams.engine.speakers import voices, voting
from streams.engine.speakers.clustering import Clustering, Group, Heard, speakers_by_channel
from streams.engine.speakers.networks import FIRST_FRAME, FRAME, Networks
from streams.engine.speakers.turns import MAX_SPEAKERS, Diarization, Turn


class Diarizer:
    """Holds the models only, so several threads may use it at once."""

    def __init__(self, folder: Path) -> None:
        self._networks = Networks(folder)

    def diarize(
        self, pieces: Iterable[Samples], count: int | None = None, channels: Sequence[int] = ()
    ) -> Diarization:
        """Finds up to `count` speakers, or without it as many as there seem to be.

        A piece has a row for each of `channels`. Each with a voice gets a speaker, despite `count`.
        """
        return assemble(voices.chunks(self._networks, pieces), count, channels or [None])


def assemble(
    found: Iterable[list[voices.Chunk]], count: int | None, channels: Sequence[int | None]
) -> Diarization:
    if count is not None and not 1 <= count <= MAX_SPEAKERS:
        raise ValueError(f"The number of speakers must be from 1 to {MAX_SPEAKERS}.")
    steps = list(found)
    chunks = [[step[row] for step in steps] for row in range(len(channels))]
    voiceprints = speakers_by_channel([*map(_heard, chunks)], count)
    people = [
        (spans, channel, own[speaker])
        for channel, own_chunks, own in zip(channels, chunks, voiceprints, strict=True)
        if own
        for speaker, spans in voting.spans_by_speaker(own_chunks, np.stack(own)).items()
    ]
    people.sort(key=lambda person: person[0][0])
    turns = [
        Turn(speaker, _milliseconds(start), _milliseconds(end), channel)
        for speaker, (spans, channel, _) in enumerate(people)
        for start, end in spans
    ]
    turns.sort(key=lambda turn: (turn.start_ms, turn.speaker))
    return Diarization(tuple(turns), tuple(voiceprint for *_, voiceprint in people))


def _heard(chunks: list[voices.Chunk]) -> Heard:
    clear, brief, replies = Clustering(), Clustering(), []
    for chunk in chunks:
        for phrase in chunk.phrases:
            if phrase.voiceprint is not None:
                seconds = max(phrase.seconds, voices.MIN_SECONDS)
                group = Group(phrase.voiceprint.astype(np.float32), seconds, phrase.narrowband)
                (clear if seconds >= voices.CLEAR_SECONDS else brief).add(group)
                if phrase.is_reply:
                    start, end = phrase.spans[0][0], phrase.spans[-1][1]
                    replies.append((chunk.first + start, chunk.first + end, group))
    return Heard(clear.groups, brief.groups, _once_each(replies))


def _once_each(phrases: list[tuple[int, int, Group]]) -> list[Group]:
    """Chunks overlap, so most phrases are heard twice."""
    groups: list[Group] = []
    last_end = 0
    for start, end, group in sorted(phrases, key=lambda phrase: phrase[0]):
        groups.append(groups.pop() + group if start < last_end else group)
        last_end = end
    return groups


def _milliseconds(frame: int) -> int:
    return (FIRST_FRAME + frame * FRAME) * 1000 // SAMPLE_RATE
