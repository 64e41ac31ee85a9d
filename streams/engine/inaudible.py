"""The mark for speech in which the model found no words, and the warning that lists its places."""

from collections.abc import Iterable

from common.wording import clock
from streams.engine.events import Segment

MARK = "[inaudible]"
WARNING = "Some speech could not be made out"
MOST_LISTED = 10


def warnings(segments: Iterable[Segment]) -> list[str]:
    """One for all the marks, or none."""
    marks = [word for segment in segments for word in segment.words if MARK in word.text]
    times = [*dict.fromkeys(f"{clock(w.start_ms)} to {clock(w.end_ms + 999)}" for w in marks)]
    if not times:
        return []
    more = f", and {len(times) - MOST_LISTED} more" if times[MOST_LISTED:] else ""
    return [f"{WARNING}, and is marked {MARK}: {', '.join(times[:MOST_LISTED])}{more}."]
