"""Asks the index which meetings match. Only the first of them have their passages ranked."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db import connection

from meetings.search.query import Beginning, Phrase, Query, Term
from meetings.search.ranking import PASSAGE_WORDS, as_one_line

COLUMNS = "title, notes, speakers, transcript"
MAX_NEAR_TERMS = 5
MAX_PHRASE_WORDS = 48
MAX_SCORED_PHRASES = 4
LAST_CHARACTER = "\U0010ffff"


def find(query: Query, since: int, until: int) -> list[int]:
    """Each meeting's start: those with the exact phrase, with all words close by, then the rest."""
    in_range = rows(
        "SELECT timestamp_ms FROM meetings_meeting WHERE ended_ms >= %s AND timestamp_ms < %s",
        since,
        until,
    )
    allowed = {start for (start,) in in_range}
    if query.required:
        allowed &= _holding(query.required)
    if query.is_empty or not allowed:
        return []
    exact, near = _holding([query.exact]), _near(query)
    # Every meeting that is left has all the phrases, so more of them would tell little.
    scores = _scores((*query.required[:MAX_SCORED_PHRASES], *query.optional))
    found = allowed if query.required else allowed & exact.union(scores)
    return sorted(
        found, key=lambda at: (at in exact, at in near, scores.get(at, 0), at), reverse=True
    )


def _holding(phrases: Sequence[Phrase]) -> set[int]:
    """The meetings that have them all.

    For a phrase, FTS5 goes through every place of every word, which for hundreds of common words
    takes seconds. So it checks the longest few, and the meetings it finds are read for the rest.
    """
    asked, unchecked, room = [], [], MAX_PHRASE_WORDS
    for phrase in sorted(phrases, key=lambda phrase: -len(phrase.text)):
        words = phrase.text.split()
        head = words[: max(room, 1)]
        asked.append(f'"{" ".join(head)}"')
        room -= len(head)
        if head != words:
            unchecked.append(phrase)
    expression = " AND ".join(dict.fromkeys(asked))
    if not unchecked:
        return _matching(expression)
    found = rows(f"SELECT rowid, {COLUMNS} FROM meetings_search(%s)", expression)
    return {start for start, *columns in found if _has_all(columns, unchecked)}


def _has_all(columns: list[str], phrases: Sequence[Phrase]) -> bool:
    text = "|".join(as_one_line(column.split("\n")) for column in columns)
    return all(f" {phrase.text} " in text for phrase in phrases)


def _scores(terms: tuple[Term, ...]) -> dict[int, float]:
    """BM25 is a sum over terms. Scored together, they would cost FTS5 their number squared."""
    scores: dict[int, float] = {}
    for term in terms:
        for start, score in rows(
            "SELECT rowid, -bm25(meetings_search) FROM meetings_search(%s)", _any_form(term)
        ):
            scores[start] = scores.get(start, 0) + score
    return scores


def _near(query: Query) -> set[int]:
    if not 1 < len(query.terms) <= MAX_NEAR_TERMS:
        return set()
    return _matching(f"NEAR({' '.join(map(_as_typed, query.terms))}, {PASSAGE_WORDS})")


def _any_form(term: Term) -> str:
    forms = [_as_typed(term)]
    if isinstance(term, Beginning) and term.root != term.text:
        words = rows(
            "SELECT term FROM meetings_search_words WHERE term BETWEEN %s AND %s",
            term.root,
            term.root + LAST_CHARACTER,
        )
        forms += [f'"{w}"' for (w,) in words if not w.startswith(term.text) and term.matches(w)]
    return " OR ".join(forms)


def _as_typed(term: Term) -> str:
    """Folded text has no quotes, so it can't be taken for FTS5's syntax."""
    return f'"{term.text}"*' if isinstance(term, Beginning) else f'"{term.text}"'


def _matching(expression: str) -> set[int]:
    return {start for (start,) in rows("SELECT rowid FROM meetings_search(%s)", expression)}


def rows(sql: str, *parameters: str | int) -> Iterator[tuple[Any, ...]]:
    """One at a time, since each may hold a whole transcript."""
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        yield from cursor
