"""Notices when the model has taken speech for silence, and prepares another try.

NVIDIA's own weights do that to whole windows, most of all to audio that begins or ends in mid-word.
The same audio between two short digital silences is nearly always heard.
"""

from collections.abc import Iterator

import numpy as np

from streams.audio.pcm import Samples, from_seconds
from streams.engine.parakeet.decoder import Token
from streams.engine.parakeet.shape import SAMPLES_PER_FRAME

# No window holds a pause this long.
LONGEST_WORDLESS = from_seconds(2.5) // SAMPLES_PER_FRAME
SHORTEST_DOUBTED = from_seconds(1.2)
# The frames of silence on each side, and the samples over which the audio fades in and out.
TRIES = ((3, 1), (6, from_seconds(0.15)))


def end_of(tokens: tuple[Token, ...]) -> int:
    return tokens[-1].frame + tokens[-1].frames if tokens else 0


def heard_part(tokens: tuple[Token, ...], settled: int, length: int) -> tuple[Token, ...] | None:
    """The tokens before a stretch without any, if there is one after the settled tokens."""
    if not tokens:
        return () if length >= SHORTEST_DOUBTED else None
    starts = [*(token.frame for token in tokens), length // SAMPLES_PER_FRAME]
    for count in range(settled, len(starts)):
        if starts[count] - end_of(tokens[:count]) > LONGEST_WORDLESS:
            return tokens[:count]
    return None


def other_tries(audio: Samples, from_frame: int) -> Iterator[tuple[Samples, int]]:
    """The audio from that frame on, made easier to hear, and the window's frame where it begins."""
    rest = audio[from_frame * SAMPLES_PER_FRAME :]
    steps = np.arange(1, len(rest) + 1, dtype=np.float32)
    for frames, fade in TRIES:
        faded = rest * np.minimum(np.minimum(steps, steps[::-1]) / fade, 1)
        yield np.pad(faded, frames * SAMPLES_PER_FRAME), from_frame - frames
