from itertools import groupby

from meetings.search.query import parse
from meetings.search.ranking import Lines
from meetings.search.words import locate


def highlight(text: str, query: str) -> list[tuple[str, bool]]:
    """The whole text in pieces, each with whether the query matches it."""
    asked, words = parse(query), list(locate(text))
    folded = Lines("\n".join(word.folded for word in words))
    marked = [False] * len(text)
    for term in () if asked.is_empty else {asked.exact, *asked.required, *asked.optional}:
        for span in term.spans(folded.joined):
            first, last = (words[folded.number_at(place)] for place in span)
            marked[first.start : last.end] = [True] * (last.end - first.start)
    runs = groupby(zip(text, marked, strict=True), lambda pair: pair[1])
    return [("".join(character for character, _ in run), matches) for matches, run in runs]
