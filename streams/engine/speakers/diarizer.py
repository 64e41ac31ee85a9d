"""From a recording to its speakers and their turns.

Only the phrases are kept, about 3 MB an hour, and only in memory: after a crash it starts over.
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from streams.audio.pcm import SAMPLE_RATE, Samples
from streams.engine.speakers import voices, voting
from streams.engine.speakers.clustering import Clustering, Group, speakers
from streams.engine.speakers.networks import FIRST_FRAME, FRAME, Networks
from streams.engine.speakers.turns import MAX_SPEAKERS, Diarization, Turn

# A shorter phrase is too uncertain to found a speaker.
CLEAR_SECONDS = 1.0


class Diarizer:
    """Holds the models only, so several threads may use it at once."""

    def __init__(self, folder: Path) -> None:
        self._networks = Networks(folder)

    def diarize(self, pieces: Iterable[Samples], count: int | None = None) -> Diarization:
        """Finds up to `count` speakers, or without it as many as there seem to be."""
        if count is not None and not 1 <= count <= MAX_SPEAKERS:
            raise ValueError(f"The number of speakers must be from 1 to {MAX_SPEAKERS}.")
        return assemble(voices.chunks(self._networks, pieces), count)


def assemble(found: Iterable[voices.Chunk], count: int | None = None) -> Diarization:
    chunks, clear, brief = [], Clustering(), Clustering()
    for chunk in found:
        chunks.append(chunk)
        for phrase in chunk.phrases:
            if phrase.voiceprint is not None:
                seconds = max(phrase.seconds, voices.MIN_SECONDS)
                group = Group(phrase.voiceprint.astype(np.float32), seconds, phrase.narrowband)
                (clear if seconds >= CLEAR_SECONDS else brief).add(group)
    voiceprints = speakers(clear.groups, brief.groups, count)
    if not voiceprints:
        return Diarization((), ())
    spans = voting.spans_by_speaker(chunks, np.stack(voiceprints))
    order = sorted(spans, key=lambda speaker: spans[speaker][0])
    turns = [
        Turn(number, _milliseconds(start), _milliseconds(end))
        for number, speaker in enumerate(order)
        for start, end in spans[speaker]
    ]
    turns.sort(key=lambda turn: (turn.start_ms, turn.speaker))
    return Diarization(tuple(turns), tuple(voiceprints[speaker] for speaker in order))


def _milliseconds(frame: int) -> int:
    return (FIRST_FRAME + frame * FRAME) * 1000 // SAMPLE_RATE
