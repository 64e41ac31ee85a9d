"""Where a segment's words are, in its text and in time."""

import re
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import accumulate, chain, pairwise

from streams.engine import chinese, text
from streams.engine.events import Segment, Word

# Ends at a space, or between two letters of a script that has none.
WORD = re.compile(rf"\S+?(?=\s|$|(?<={text.UNSPACED.pattern})(?=\w){text.UNSPACED.pattern})")
SENTENCE_END = re.compile(r"[.!?…。！？؟।\n][\s\"'”“’»«)」』]*$")
# Comparing takes quadratic time. Speech gives a segment fewer characters than this.
LONGEST_COMPARED = 1000
# Nobody pauses this long inside a word, whatever the dictionary makes of the characters.
WORD_GAP_MS = 500


@dataclass(frozen=True)
class Span:
    """A stretch of text that can't be divided without cutting a written or a timed word."""

    text: str
    """With the space that follows it."""

    start_ms: int
    end_ms: int
    words: tuple[Word, ...]


def estimate_words(segment: Segment) -> tuple[Word, ...]:
    """Estimates word times from their place in the text, for models that give none."""
    pace = (segment.end_ms - segment.start_ms) / max(len(segment.text), 1)
    return tuple(
        Word(
            found[0],
            segment.start_ms + round(found.start() * pace),
            segment.start_ms + round(found.end() * pace),
        )
        for found in WORD.finditer(segment.text)
    )


def spans(segment: Segment) -> list[Span]:
    """At least one. Together they hold all of the segment's text and words."""
    if not segment.text.strip():
        return [Span(segment.text, segment.start_ms, segment.end_ms, segment.words)]
    words = segment.words or estimate_words(segment)
    cuts = [(0, 0), *_cuts(segment.text, words), (len(segment.text), len(words))]
    return [
        Span(
            segment.text[start:end],
            words[first].start_ms,
            words[last - 1].end_ms,
            segment.words[first:last],
        )
        for (start, first), (end, last) in pairwise(cuts)
    ]


def part(segment: Segment, run: list[Span]) -> Segment:
    """What these of its spans make up."""
    return replace(
        segment,
        start_ms=run[0].start_ms,
        end_ms=max(run[-1].end_ms, run[0].start_ms + 1),
        text="".join(span.text for span in run).strip(),
        words=tuple(chain.from_iterable(span.words for span in run)),
    )


def _cuts(line: str, words: tuple[Word, ...]) -> list[tuple[int, int]]:
    """Where a written and a timed word begin together: the place in the line, and in `words`."""
    import numpy as np  # Late, so that the commands start without it.

    written = list(WORD.finditer(line))
    said = ["".join(word.text.split()) for word in words]
    # Both are counted in characters other than spaces.
    offsets = accumulate(len(found[0]) for found in written)
    starts = {offset: found.start() for offset, found in zip(offsets, written[1:], strict=False)}
    anchors = np.array(_anchors("".join(said), "".join(found[0] for found in written)))
    places = np.interp(list(accumulate(map(len, said[:-1]))), anchors[:, 0], anchors[:, 1])
    cuts = [
        (starts.pop(place), number)
        for number, place in enumerate(map(round, places), 1)
        if place in starts
    ]
    inside = chinese.inside_words(line)
    return [
        (place, number)
        for place, number in cuts
        if place not in inside or words[number].start_ms - words[number - 1].end_ms >= WORD_GAP_MS
    ]


def _anchors(said: str, written: str) -> list[tuple[int, int]]:
    """Places that correspond. The two differ where only the text was restyled or corrected."""
    anchors = [(0, 0)]
    if said != written and max(len(said), len(written)) <= LONGEST_COMPARED:
        a_letters, b_letters = ([c.lower() for c in line] for line in (said, written))
        matcher = SequenceMatcher(None, a_letters, b_letters, autojunk=False)
        for a, b, size in matcher.get_matching_blocks():
            anchors += [(a, b), (a + size, b + size)]
    return [*anchors, (len(said), len(written))]
