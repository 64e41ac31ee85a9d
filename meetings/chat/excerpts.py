"""Picks the lines of a long transcript that are most likely to answer a question."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from meetings.batches import batches
from meetings.chat import prompts
from meetings.models import Entry
from meetings.search import query, ranking
from meetings.search.words import fold, is_unspaced
from streams.engine.text import HANGUL

PASSAGE_BYTES = 800


def choose(entries: list[Entry], question: str, room: int) -> list[Entry]:
    """All of them if they fit, or else the passages that BM25 ranks best, in the order spoken."""
    passages = batches(entries, lambda entry: prompts.size(prompts.line_of(entry)), PASSAGE_BYTES)
    texts = ["".join(f"{prompts.line_of(entry)}\n" for entry in passage) for passage in passages]
    scores = _scores(texts, question)
    chosen = []
    # Ties are ordered by their numbers' reversed bits, which spreads them evenly over the meeting.
    for number in sorted(range(len(texts)), key=lambda n: (-scores.get(n, 0), f"{n:016b}"[::-1])):
        if (needed := prompts.size(texts[number])) <= room:
            chosen.append(number)
            room -= needed
    return [entry for number in sorted(chosen) for entry in passages[number]]


def _scores(texts: list[str], question: str) -> dict[int, float]:
    folded = ranking.Lines("\n".join(map(fold, texts)))
    counts = {term: Counter(folded.find(term)) for term in _terms(question)}
    # They are about equally long.
    passages = ranking.Passages([1] * len(texts), counts)
    return passages.scores(ranking.weights([passages]), 1)


def _terms(question: str) -> Iterator[query.Term]:
    """Unlike a search's, a question's words have endings, or in some scripts no spaces between."""
    yield from query.parse(question).terms
    words = fold(question).split()
    yield from (query.Beginning(word[:2]) for word in words if HANGUL.match(word))
    yield from (query.Phrase(" ".join(pair)) for pair in pairwise(words) if is_unspaced(pair[0]))
