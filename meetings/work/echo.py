"""Takes out of the microphone's entries what it only heard from the speakers."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import astuple
from difflib import SequenceMatcher
from itertools import groupby

from meetings.models import MICROPHONE, SYSTEM, Entry
from streams.engine import text
from streams.engine.events import Word
from streams.engine.word_times import estimate_words

# How far apart a word and its echo may seem to be, with word times and with estimated ones.
NEAR_MS, ROUGHLY_NEAR_MS = 800, 3000
# People who talk at once do share a word or two, but not this many in a row.
SHORTEST_ECHO = 3
# An echo is misheard here and there. Leftovers this short, under the other's voice, go with it.
LONGEST_MISHEARING = 2


def without_echo(entries: Iterable[Entry]) -> list[Entry]:
    entries = list(entries)
    kept = [entry for entry in entries if entry.source == SYSTEM]
    theirs = [word for entry in kept for word in _words(entry)]
    theirs.sort(key=lambda word: word.start_ms)
    starts = [word.start_ms for word in theirs]
    for entry in entries:
        if entry.source == MICROPHONE:
            near = NEAR_MS if entry.words else ROUGHLY_NEAR_MS
            first = bisect_left(starts, entry.start_ms - near)
            last = bisect_left(starts, entry.end_ms + near)
            kept += _own_parts(entry, theirs[first:last], near)
    return sorted(kept, key=lambda entry: entry.start_ms)


def _own_parts(entry: Entry, theirs: list[Word], near: int) -> Iterator[Entry]:
    mine = _words(entry)
    echoed = _echoed(mine, theirs, near)
    if not echoed:
        yield entry
        return
    for is_echo, run in groupby(enumerate(mine), lambda numbered: numbered[0] in echoed):
        words = [word for _, word in run]
        drowned = all(any(_overlap(word, other) for other in theirs) for word in words)
        if not is_echo and not (drowned and len(words) <= LONGEST_MISHEARING):
            yield entry.part(
                start_ms=words[0].start_ms,
                end_ms=max(words[-1].end_ms, words[0].start_ms + 1),
                text=text.join(word.text for word in words),
                words=[astuple(word) for word in words] if entry.words else [],
            )


def _echoed(mine: list[Word], theirs: list[Word], near: int) -> set[int]:
    matcher = SequenceMatcher(None, _spellings(mine), _spellings(theirs), autojunk=False)
    runs = [
        range(at, at + size)
        for at, other, size in matcher.get_matching_blocks()
        if size and abs(mine[at].start_ms - theirs[other].start_ms) <= near
    ]
    mostly_echo = 2 * sum(map(len, runs)) > len(mine)
    return {index for run in runs if mostly_echo or len(run) >= SHORTEST_ECHO for index in run}


def _words(entry: Entry) -> list[Word]:
    segment = entry.segment
    return list(segment.words or estimate_words(segment))


def _spellings(words: list[Word]) -> list[str]:
    return [re.sub(r"\W", "", word.text.casefold()) for word in words]


def _overlap(one: Word, other: Word) -> bool:
    return one.start_ms <= other.end_ms and other.start_ms <= one.end_ms
