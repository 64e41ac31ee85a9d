"""Gives words to speakers.

Word times and turns are each off by a few tenths of a second, so the nearest turn is often the
wrong one for a sentence's first and last word. Instead each word gives evidence, each change of
speaker has a cost, and the Viterbi algorithm finds the best sequence. Both are in milliseconds.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice, pairwise

import numpy as np
from numpy.typing import NDArray

from streams.engine.events import Segment
from streams.engine.speakers.turns import Turn
from streams.engine.word_times import SENTENCE_END, Span, part, spans

# What one word can count for. It never outweighs a change inside a fluent sentence.
WORD_WEIGHTS = (150, 400)
SENTENCE_COST, CLAUSE_COST, WORD_COST = 20, 420, 550
# A pause of this length halves the cost.
HALVING_PAUSE_MS = 400
# Estimated word times can be off by a second.
UNTIMED_FACTOR = 3
# For a word that fills a turn: a "Yes." said into another's turn is the short turn's.
FILLED_TURN_BONUS = 100
# For a word beside a turn. It falls with the distance.
NEARNESS_BONUS = 100
# A segment that is further than this from every turn is nobody's, unless its channel tells.
FARTHEST_MS = 3000

CLAUSE_END = re.compile(r"[,;:—–，、；：،][\s\"'”“’»«)」』]*$")

Numbers = NDArray[np.float64]


def split(segments: Iterable[Segment], turns: Iterable[Turn]) -> list[tuple[int | None, Segment]]:
    """Each segment in order, cut where the speaker changes. Its parts keep its `index`.

    A channel's words go to its own speakers. If it has no turns, it gets a speaker after the rest.
    """
    segments, turns = list(segments), list(turns)
    last_speaker = max((turn.speaker for turn in turns), default=-1)
    parts: dict[int | None, Iterator[Iterable[tuple[int | None, Segment]]]] = {}
    for channel in {segment.channel for segment in segments}:
        own = [segment for segment in segments if segment.channel == channel]
        own_turns = [turn for turn in turns if turn.channel == channel]
        if channel is None:
            parts[channel] = _split(own, own_turns, FARTHEST_MS)
        else:
            parts[channel] = _split(own, own_turns or [Turn(last_speaker + channel, 0, 1)], np.inf)
    return [each for segment in segments for each in next(parts[segment.channel])]


def _split(
    segments: list[Segment], turns: list[Turn], farthest_ms: float
) -> Iterator[Iterable[tuple[int | None, Segment]]]:
    """The parts of each segment."""
    turns_of = defaultdict(list)
    for turn in sorted(turns, key=lambda turn: turn.start_ms):
        if turn.end_ms > turn.start_ms:
            turns_of[turn.speaker].append(turn)
    lines = [(segment, spans(segment)) for segment in segments]
    if not turns_of:
        yield from ([(None, segment)] for segment in segments)
        return

    all_spans = [span for _, own in lines for span in own]
    starts, ends = np.array([(span.start_ms, span.end_ms) for span in all_spans], float).T
    ends = np.maximum(ends, starts + 1)
    evidence = np.empty((len(all_spans), len(turns_of)), np.float32)
    nearest = np.full(len(all_spans), np.inf)
    for column, own_turns in enumerate(turns_of.values()):
        evidence[:, column], distance = _evidence(starts, ends, own_turns)
        nearest = np.minimum(nearest, distance)
    path = _best_path(evidence, [_change_cost(*pair) for pair in pairwise(all_spans)])

    speakers, distances = iter(np.array(list(turns_of))[path].tolist()), iter(nearest)
    for segment, own in lines:
        chosen = list(islice(speakers, len(own)))
        is_known = min(islice(distances, len(own))) <= farthest_ms
        yield _parts(segment, own, chosen) if is_known else [(None, segment)]


def _evidence(starts: Numbers, ends: Numbers, turns: Sequence[Turn]) -> tuple[Numbers, Numbers]:
    """For each word: how much speaks for this speaker, and how far their nearest turn is."""
    edges = _edges(turns)
    onsets, offsets = edges[::2], edges[1::2]

    def within_words(amounts: Numbers) -> Numbers:
        """Each turn's amount is spread evenly over it."""
        totals = np.cumsum(amounts)
        curve = np.column_stack([totals - amounts, totals]).ravel()
        return np.interp(ends, edges, curve) - np.interp(starts, edges, curve)

    following = np.searchsorted(offsets, starts)
    after = np.append(onsets, np.inf)[following] - ends
    before = starts - np.insert(offsets, 0, -np.inf)[following]
    distance = np.maximum(np.minimum(before, after), 0)
    lengths = ends - starts
    return (
        np.clip(lengths, *WORD_WEIGHTS) * within_words(offsets - onsets) / lengths
        + FILLED_TURN_BONUS * np.minimum(within_words(np.ones(len(onsets))), 1)
        + NEARNESS_BONUS / (1 + distance / HALVING_PAUSE_MS)
    ), distance


def _edges(turns: Sequence[Turn]) -> Numbers:
    """Start, end, start, end, with turns that touch made one."""
    edges: list[int] = []
    for turn in turns:
        if edges and turn.start_ms <= edges[-1]:
            edges[-1] = max(edges[-1], turn.end_ms)
        else:
            edges += [turn.start_ms, turn.end_ms]
    return np.array(edges, float)


def _change_cost(before: Span, after: Span) -> float:
    ending = before.text[-8:]
    if SENTENCE_END.search(ending):
        return SENTENCE_COST
    cost = CLAUSE_COST if CLAUSE_END.search(ending) else WORD_COST
    pause = max(after.start_ms - before.end_ms, 0)
    return cost * (1 if before.words else UNTIMED_FACTOR) / (1 + pause / HALVING_PAUSE_MS)


def _best_path(evidence: NDArray[np.float32], costs: Sequence[float]) -> list[int]:
    """A column for each row. `costs` are those of changing column between two rows."""
    scores = evidence[0].astype(float)
    leaders, stayed = [], np.empty((len(costs), len(scores)), bool)
    for row, cost in enumerate(costs):
        leaders.append(int(scores.argmax()))
        changed = scores[leaders[-1]] - cost
        stayed[row] = scores >= changed
        scores = np.maximum(scores, changed) + evidence[row + 1]
    path = [int(scores.argmax())]
    for row in reversed(range(len(costs))):
        path.append(path[-1] if stayed[row, path[-1]] else leaders[row])
    return path[::-1]


def _parts(segment: Segment, own: list[Span], speakers: list[int]) -> Iterator[tuple[int, Segment]]:
    if len(set(speakers)) == 1:
        yield speakers[0], segment
        return
    for speaker, pairs in groupby(zip(speakers, own, strict=True), key=lambda pair: pair[0]):
        run = [span for _, span in pairs]
        start = segment.start_ms if run[0] is own[0] else run[0].start_ms
        end = segment.end_ms if run[-1] is own[-1] else run[-1].end_ms
        yield speaker, replace(part(segment, run), start_ms=start, end_ms=max(start, end))
