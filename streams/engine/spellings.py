"""Finds the owner's terms by their letters and digits, however a model spaced or cased them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise

from streams.engine.everyday import is_everyday
from streams.engine.text import UNSPACED

# The signs of C++, AT&T and .NET count as letters. An address or a path is one word.
CHARACTER = rf"(?:[^\W{UNSPACED.pattern[1:-1]}]|[+#&@$%\u0300-\u036f])"
WORD = re.compile(rf"(?:(?<![\w.])[./])?{CHARACTER}+(?:[./]{CHARACTER}+)*|\w")
# Marks after a letter, or before one. Not between digits: 4.1 is not 41.
SILENT = re.compile(r"(?<=[^\W\d_]|[+#&@$%])(?:[^\w+#&@$%]|_)+|(?<=\d)(?:[^\w+#&@$%]|_)++(?!\d)")
SPACING = re.compile(r" *|[\u2010\u2011-]")
# Up to this length, an everyday word beside a name is no syllable of it: give Eric a call.
SHORT = 3
# So many everyday words in a row don't spell an identifier by chance, as "we work" does.
IDENTIFIER = 3
# After any other word, "dot net" may end an address.
HOST_NAME = re.compile(
    r"\b(?!(?:an?|and|are|as|for|from|in|is|like|my|of|on|or|our|the|to|use[ds]?|using|with)\b)"
    r"[a-z\d]+,? +(?=dot\b)",
    re.IGNORECASE,
)


def _key(phrase: str) -> str:
    return SILENT.sub("", phrase).lower()


def _parts(term: str) -> list[str]:
    """As its capitals, figures and marks cut it: parse, JSON, Body."""
    marked = "".join(
        " " * (now.isupper() and (last.islower() or after.islower())) + now
        for last, now, after in zip(f" {term}", term, f"{term[1:]} ", strict=False)
    )
    return re.findall(r"\d+|[^\W\d_]+", marked)


def _cuts(parts: list[str]) -> set[int]:
    return {*accumulate(map(len, parts))}


class Spellings:
    def __init__(self, terms: dict[str, str], languages: tuple[str, ...]) -> None:
        """From each term with straight apostrophes to what is written. Of two alike, the last."""
        self._written, self._languages = terms, languages
        self._terms = {
            _key(said): term
            for term in terms
            if term.lower() != term.upper() and (words := [*WORD.finditer(term)])
            for inner in [term[words[0].start() : words[-1].end()]]
            for said in (re.sub(r"\.(?=\w)", " dot ", inner).strip(), inner)
        }
        self._keys = sorted(self._terms)

    def find(self, text: str) -> Iterator[tuple[int, int, str]]:
        """Each span that spells a term, with that term. Spans may overlap."""
        endings = {name.end() for name in HOST_NAME.finditer(text)}
        for start, end, key in self._runs(text):
            if (term := self._terms.get(key)) and self._has_its_marks(text[start:end], term):
                if term.startswith(".") and start in endings:
                    continue
                first, *_, last = 2 * [*WORD.finditer(term)]
                lead, tail = term[: first.start()], term[last.end() :]
                # The stop of Inc. or the mark of Yahoo! can end the sentence too.
                ending = re.escape(tail) + r"|\." * tail.endswith((".", "!", "?"))
                marks = re.compile(ending).match(text, end)
                start -= len(lead) * text.endswith(lead, 0, start)
                yield start, marks.end() if marks else end, self._written[term]

    def unfinished(self, text: str) -> int:
        """Where the last words begin that more words could make into a term."""
        last = max((word.end() for word in WORD.finditer(text)), default=0)
        runs = self._runs(text)
        return next((at for at, end, key in runs if end == last and self._goes_on(key)), len(text))

    def is_meant(self, heard: str, term: str, begins_sentence: bool) -> bool:
        """Whether these words are the term, and not everyday words with the same letters."""
        words, said, parts = WORD.findall(heard), _parts(heard), _parts(term)
        if len("".join(said)) > len("".join(parts)):
            return True  # Its dot was spoken.
        if len(words) == 1 and re.search("[a-z][A-Z]", term):
            return True  # Nobody lists TypeScript and then dictates a typescript.
        if len(words) == len(parts) == 1:
            # Whatever its case: RAM is not Ram, nor Bill a bill.
            return not is_everyday(words[0], self._languages)
        is_acronym = all(len(word) == 1 for word in words) and heard.lower().strip("ai ")

        def is_ordinary(word: str, first: bool) -> bool:
            if len(word) == 1 and word.isalpha():
                # "K A T H" spells a name out, and "and Y" is no Andy.
                return term.istitle() or (word in "aAI" and not is_acronym)
            # Inside a sentence, the model's own capital marks a name.
            is_small = word.islower() or (first and begins_sentence and word.istitle())
            return is_small and is_everyday(word, self._languages)

        ordinary = [word for at, word in enumerate(words) if is_ordinary(word, not at)]
        if _cuts(said) - _cuts(parts):
            return ordinary != words and all(len(word) > SHORT for word in ordinary)
        return ordinary != words or (len(words) >= IDENTIFIER and bool(WORD.fullmatch(term)))

    def _runs(self, text: str) -> Iterator[tuple[int, int, str]]:
        """Each word, and each run of words whose beginning is that of a term."""
        words = [*WORD.finditer(text)] if self._keys else []
        for index, first in enumerate(words):
            for last in (words[at] for at in range(index, len(words))):
                key = _key(text[first.start() : last.end()])
                yield first.start(), last.end(), key
                if not self._goes_on(key):
                    break

    def _goes_on(self, key: str) -> bool:
        after = bisect_right(self._keys, key)
        return any(longer.startswith(key) for longer in self._keys[after : after + 1])

    @staticmethod
    def _has_its_marks(heard: str, term: str) -> bool:
        """A comma, an apostrophe or a sentence's end parts words, unless the term has it too."""
        gaps = (heard[a.end() : b.start()] for a, b in pairwise(WORD.finditer(heard)))
        return all(SPACING.fullmatch(gap) or gap in term for gap in gaps)
