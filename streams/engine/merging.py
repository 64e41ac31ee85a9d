"""Puts the segments of several channels in the order of the conversation."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from streams.engine.events import Segment
from streams.engine.word_times import SENTENCE_END, Span, part, spans

# Inside a sentence, a shorter pause lets nobody in.
PAUSE_MS = 500


def interleave(segments: Sequence[Segment]) -> list[Segment]:
    """A segment is cut only at a pause or a sentence's end, and only to let another channel in.

    Its parts keep its `index`.
    """
    phrases: list[tuple[int, int, list[Span]]] = []
    latest: dict[int | None, int] = {}
    for place, segment in enumerate(segments):
        for phrase in _phrases(spans(segment)):
            # A channel's words stay in their order, even if their times don't.
            latest[segment.channel] = max(latest.get(segment.channel, 0), phrase[0].start_ms)
            phrases.append((latest[segment.channel], place, phrase))
    phrases.sort(key=lambda each: each[0])
    return [
        part(segments[place], [span for *_, phrase in run for span in phrase])
        for place, run in groupby(phrases, key=lambda each: each[1])
    ]


class Merger:
    """Interleaves segments as they are read. It holds back those that a later one could cut."""

    def __init__(self) -> None:
        self.segments: list[Segment] = []
        self._held: list[Segment] = []

    def add(self, segment: Segment) -> None:
        self._held.append(segment)

    def release(self, complete_until_ms: float = math.inf) -> list[Segment]:
        """The next segments, numbered. No segment that is still to come starts before that time."""
        until = complete_until_ms
        for segment in sorted(self._held, key=lambda segment: -segment.end_ms):
            if segment.end_ms > until:
                until = min(until, segment.start_ms)
        ready = [segment for segment in self._held if segment.end_ms <= until]
        self._held = [segment for segment in self._held if segment.end_ms > until]
        first = len(self.segments)
        self.segments += (replace(s, index=n) for n, s in enumerate(interleave(ready), first))
        return self.segments[first:]


def _phrases(own: list[Span]) -> Iterator[list[Span]]:
    cuts = [place for place, pair in enumerate(pairwise(own), 1) if _is_break(*pair)]
    return (own[start:end] for start, end in pairwise([0, *cuts, len(own)]))


def _is_break(before: Span, after: Span) -> bool:
    return after.start_ms - before.end_ms >= PAUSE_MS or bool(SENTENCE_END.search(before.text))
