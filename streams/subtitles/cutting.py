"""Cuts one speaker's speech into cues, where that disturbs the reader least."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from streams.engine import chinese, text
from streams.engine.events import Segment, Word
from streams.engine.word_times import spans
from streams.subtitles import lines
from streams.subtitles.lines import MAX_WIDTH, Break
from streams.subtitles.timing import MAX_MS, MIN_MS, Cue

# A pause is as good a break as a comma. No cue stays up across a long one.
PAUSE_MS, LONG_PAUSE_MS = 400, 1500

# These costs are on the scale of `Break`.
CUE = 4
SENTENCE_INSIDE = 12
TOO_BRIEF = 40
EMPTY_SPACE = 8


def cut(segments: Sequence[Segment], speaker: str) -> Iterator[Cue]:
    """The cues have the times of their speech."""
    words = _words(segments)
    for first, end in pairwise(_best_cuts(words, lines.width(lines.label(speaker)))):
        said = "".join(word.text for word in words[first:end]).rstrip()
        yield Cue(words[first].start_ms, words[end - 1].end_ms, said, speaker)


def _words(segments: Sequence[Segment]) -> list[Word]:
    """The written words, which differ from the timed ones after a style or a correction."""
    times = (each for segment in segments for each in _character_times(segment))
    said = text.join(text.one_line(segment.text) for segment in segments)
    inside, place = chinese.inside_words(said), 0
    words: list[Word] = []
    for piece in lines.pieces(said):
        own = list(islice(times, len(piece.replace(" ", ""))))
        word = Word(piece, own[0][0], own[-1][1])
        if place in inside and _may_join(words[-1], word):
            last = words.pop()
            word = Word(last.text + piece, last.start_ms, word.end_ms)
        words.append(word)
        place += len(piece)
    return words


def _may_join(before: Word, after: Word) -> bool:
    fits = lines.width(before.text + after.text) <= MAX_WIDTH
    return fits and after.start_ms - before.end_ms < LONG_PAUSE_MS


def _character_times(segment: Segment) -> Iterator[tuple[int, int]]:
    for span in spans(segment):
        if count := len("".join(span.text.split())):
            length = max(span.end_ms - span.start_ms, 0)
            yield from pairwise(span.start_ms + length * n // count for n in range(count + 1))


def _best_cuts(words: list[Word], indent: float) -> list[int]:
    """The cheapest way from the first word to past the last, by dynamic programming."""
    breaks = [*(_break(before, after) for before, after in pairwise(words)), Break.SENTENCE]
    costs, previous = [0.0] + [math.inf] * len(words), [0] * (len(words) + 1)
    for first, word in enumerate(words):
        sentences = 0
        for last, filled in _possible_ends(words, first, indent):
            following = words[last + 1].start_ms if last + 1 < len(words) else math.inf
            # Whole sentences may share a cue. The start of one is better off in the next.
            inside = sentences * SENTENCE_INSIDE * (1 if breaks[last] is Break.SENTENCE else 2)
            cost = costs[first] + CUE + breaks[last] + inside + EMPTY_SPACE * (1 - filled) ** 2
            cost += TOO_BRIEF * (following - word.start_ms < MIN_MS)
            if cost < costs[last + 1]:
                costs[last + 1], previous[last + 1] = cost, first
            sentences += breaks[last] is Break.SENTENCE
    cuts = [len(words)]
    while cuts[-1]:
        cuts.append(previous[cuts[-1]])
    return cuts[::-1]


def _possible_ends(words: list[Word], first: int, indent: float) -> Iterator[tuple[int, float]]:
    """Each word that can end a cue which starts at `first`, and how full the cue then is."""
    line, used = 0, indent
    for last in range(first, len(words)):
        word = words[last]
        size, space = lines.width(word.text), word.text.endswith(" ")
        if used + size - space > MAX_WIDTH:
            line, used = line + 1, 0
        too_long = word.end_ms - words[first].start_ms > MAX_MS
        paused = word.start_ms - words[last - 1].end_ms >= LONG_PAUSE_MS
        if last > first and (line > 1 or too_long or paused):
            return
        used += size
        yield last, (line + used / MAX_WIDTH) / 2


def _break(before: Word, after: Word) -> Break:
    written = lines.break_between(before.text, after.text)
    return min(written, Break.CLAUSE) if after.start_ms - before.end_ms >= PAUSE_MS else written
