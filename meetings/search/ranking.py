"""Ranks one meeting's lines: the exact phrase first, then passages by BM25."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import accumulate
from math import log
from typing import NamedTuple

from meetings.search.query import Query, Term

PASSAGE_WORDS = 60
# BM25's usual constants: how soon repeating a word stops counting, and how much length counts.
K1, B = 1.2, 0.75


class Document(NamedTuple):
    """A meeting as the index holds it: folded text, in lines."""

    title: str
    notes: str
    speakers: str
    """For each line of the transcript, who said it."""

    transcript: str


def as_one_line(lines: list[str]) -> str:
    """With one space between all words, and one at each end."""
    return f" {' '.join(filter(None, lines))} "


class Lines:
    """Folded lines as one text, so that a phrase may run from one into the next."""

    def __init__(self, text: str) -> None:
        self.texts = text.split("\n")
        self.joined = as_one_line(self.texts)
        sizes = (len(line) + bool(line) for line in self.texts)
        self._starts = list(accumulate(sizes, initial=1))

    def number_at(self, place: int) -> int:
        return bisect_right(self._starts, place) - 1

    def find(self, term: Term) -> list[int]:
        """For each match, the number of the line where it begins."""
        return [self.number_at(start) for start, _ in term.spans(self.joined)]


@dataclass(frozen=True)
class Passages:
    """Some stretches of text, and how often each term stands in each."""

    lengths: list[int]
    counts: dict[Term, Counter[int]]

    def scores(self, weights: Mapping[Term, float], usual_length: float) -> dict[int, float]:
        """BM25, for those that hold a term."""
        damping = [K1 * (1 - B + B * length / usual_length) for length in self.lengths]
        scores: dict[int, float] = {}
        for term, counts in self.counts.items():
            weight = weights[term] * (K1 + 1)
            for at, count in counts.items():
                scores[at] = scores.get(at, 0) + weight * count / (count + damping[at])
        return scores


def weights(collections: Iterable[Passages]) -> dict[Term, float]:
    """The fewer passages hold a term, the more it weighs."""
    total, holding = 0, Counter[Term]()
    for passages in collections:
        total += len(passages.lengths)
        holding.update({term: len(counts) for term, counts in passages.counts.items()})
    return {term: log(1 + (total - held + 0.5) / (held + 0.5)) for term, held in holding.items()}


class Matches:
    """Where a query matches one meeting."""

    def __init__(self, document: Document, query: Query) -> None:
        self.query = query
        title, notes, speakers, self._lines = map(Lines, document)
        self._hits = {term: self._lines.find(term) + speakers.find(term) for term in query.terms}
        self._exact = set(self._lines.find(query.exact) + speakers.find(query.exact))
        self._lengths = [line.count(" ") + 1 for line in self._lines.texts]
        self._passage_of: list[int] = []
        lengths = [0]
        for length in self._lengths:
            if lengths[-1] >= PASSAGE_WORDS:
                lengths.append(0)
            lengths[-1] += length
            self._passage_of.append(len(lengths) - 1)

        in_notes = {term: notes.find(term) for term in query.terms}
        exact_in_notes = notes.find(query.exact)
        votes = Counter(line for lines in in_notes.values() for line in set(lines))
        self.notes_line = next(iter(exact_in_notes or [n for n, _ in votes.most_common(1)]), None)
        self.is_exact = bool(self._exact or exact_in_notes or title.find(query.exact))

        # The title and the notes are two more passages.
        counts = {}
        for term, lines in self._hits.items():
            others = [-2] * len(title.find(term)) + [-1] * len(in_notes[term])
            counts[term] = Counter([self._passage_of[line] for line in lines] + others)
        lengths += [text.count(" ") + 1 for text in (document.title, document.notes)]
        self.passages = Passages(lengths, counts)

    def score(self, term_weights: Mapping[Term, float]) -> float:
        """That of its best passage."""
        return max(self.passages.scores(term_weights, PASSAGE_WORDS).values(), default=0)

    def passage(self, line: int) -> range:
        """The lines that are ranked together with this one."""
        number = self._passage_of[line]
        return range(bisect_left(self._passage_of, number), bisect_right(self._passage_of, number))

    def lines(self) -> list[int]:
        """Best first. Each passage gives its best line before any gives a second."""
        own_weights = weights([self.passages])
        by_passage = self.passages.scores(own_weights, PASSAGE_WORDS)
        alone = Passages(self._lengths, {term: Counter(at) for term, at in self._hits.items()})
        by_line = alone.scores(own_weights, PASSAGE_WORDS)
        quoted = {line for phrase in self.query.required for line in self._hits.get(phrase, ())}
        given, ranked = Counter[int](), []
        for line in sorted(self._exact.union(by_line), key=lambda n: (-by_line.get(n, 0), n)):
            passage = self._passage_of[line]
            tiers = self._lines.texts[line] == self.query.exact.text, line in self._exact
            rank = *tiers, line in quoted, -given[passage], by_passage.get(passage, 0)
            ranked.append((rank, -line))
            given[passage] += 1
        return [-line for _, line in sorted(ranked, reverse=True)]
