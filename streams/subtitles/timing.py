"""When each cue is shown: one at a time, and for long enough to be read."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from streams.subtitles import lines

MIN_MS, MAX_MS = 1000, 7000
CHARACTERS_A_SECOND = 17
# How long before its speech a cue may appear, if it is short of time and nobody is speaking.
MAX_LEAD_MS = 400
# How long someone who talks over another waits for the other's cue to be read.
MAX_WAIT_MS = 2000


@dataclass(frozen=True)
class Cue:
    start_ms: int
    end_ms: int
    text: str
    speaker: str = ""


def scheduled(spoken: Iterable[Cue]) -> Iterator[Cue]:
    """Takes cues in order, with the times of their speech."""
    cues, free = list(spoken), 0
    for index, cue in enumerate(cues, 1):
        following = cues[index].start_ms if index < len(cues) else cue.start_ms + 2**32
        reading_ms = math.ceil(lines.width(cue.text) * 1000 / CHARACTERS_A_SECOND)
        needed = min(max(reading_ms, MIN_MS), MAX_MS)
        lead = min(max(needed - (following - cue.start_ms), 0), MAX_LEAD_MS)
        start = max(cue.start_ms - lead, free)
        end = min(max(cue.end_ms, start + needed), following)
        if cue.end_ms > following:
            end = max(end, min(start + needed, cue.end_ms, following + MAX_WAIT_MS))
        free = min(max(end, start + MIN_MS), start + MAX_MS)
        yield replace(cue, start_ms=start, end_ms=free)
