"""Mends a Chinese name that was written with other characters of the same sound."""

from collections.abc import Iterable, Iterator
from itertools import accumulate

from streams.engine import chinese


class Homophones:
    def __init__(self, terms: Iterable[str]) -> None:
        self._listed = {term: chinese.simplified(term) for term in terms if len(term) > 1}
        self._by_first_reading: dict[str, set[str]] = {}
        for term in filter(chinese.HAN_RUN.fullmatch, self._listed):
            for reading in chinese.readings(term[0]):
                self._by_first_reading.setdefault(reading, set()).add(term)

    def mend(self, text: str, taken: Iterable[tuple[int, int]]) -> str:
        """Each character keeps its place. The spans in `taken` stay as they are."""
        kept = {place for span in (*taken, *self._listed_in(text)) for place in range(*span)}
        mended = list(text)
        for run in chinese.runs(text):
            edges = {*accumulate(map(len, chinese.words(run[0], guess=False)), initial=run.start())}
            for start in sorted(edges)[:-1]:
                term = self._term_at(text, start, edges)
                if term and kept.isdisjoint(places := range(start, start + len(term))):
                    mended[start : places.stop] = term
                    kept.update(places)
        return "".join(mended)

    def _listed_in(self, text: str) -> Iterator[tuple[int, int]]:
        simple = chinese.simplified(text)
        for term in self._listed.values():
            start = -1
            while (start := simple.find(term, start + 1)) >= 0:
                yield start, start + len(term)

    def _term_at(self, text: str, start: int, edges: set[int]) -> str:
        """The longest that ends where a word does, then the most alike. A tie gives none."""
        ranks: dict[tuple[int, int], set[str]] = {}
        for reading in chinese.readings(text[start]):
            for term in self._by_first_reading.get(reading, ()):
                heard = text[start : start + len(term)]
                if (
                    _ends_word(text, start + len(term), edges)
                    and all(map(_sound_alike, heard, term))
                    and _is_misspelling(chinese.simplified(heard), self._listed[term])
                ):
                    rank = len(term), sum(map(str.__eq__, heard, term))
                    ranks.setdefault(rank, set()).add(term)
        best = ranks[max(ranks)] if ranks else set()
        return best.pop() if len(best) == 1 else ""


def _ends_word(text: str, end: int, edges: set[int]) -> bool:
    """Also in 张伟明天来, where the dictionary finds a longer name and leaves 天 alone."""
    return end in edges or ({end + 1, end + 2} <= edges and chinese.is_word(text[end : end + 2]))


def _sound_alike(one: str, other: str) -> bool:
    """Tones count, or 张薇 would become 张玮. A rare reading of both is only a coincidence."""
    ones, others = chinese.readings(one), chinese.readings(other)
    return ones[0] in others or others[0] in ones


def _is_misspelling(heard: str, term: str) -> bool:
    """Each wrong character is in an unknown word, which looks like a name or the term."""
    is_partly_right = any(map(str.__eq__, heard, term))
    tags = (each for each in chinese.tagged(heard) for _ in each[0])
    return all(
        len(word) > 1 and not chinese.is_word(word) and (tag == chinese.PERSON or is_partly_right)
        for (word, tag), one, other in zip(tags, heard, term, strict=True)
        if one != other
    )
