"""The owner's own words: terms to listen for, and what to write in place of what was heard."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from streams.engine.events import Word
from streams.engine.text import UNSPACED

# A letter of a script that puts spaces between its words.
LETTER = rf"[^\W{UNSPACED.pattern[1:-1]}]"
GAP = r"[\s-]+"


def plain(phrase: str) -> str:
    """What is left when letter case, hyphens and spacing don't count."""
    return re.sub(GAP, " ", phrase.lower()).strip()


def _has_inner_capital(term: str) -> bool:
    """Nobody writes GitHub otherwise, but Mark, IT and The Office are ordinary words too."""
    return any(a.islower() and b.isupper() for a, b in pairwise(term))


@dataclass(frozen=True)
class Vocabulary:
    terms: tuple[str, ...] = ()
    replacements: tuple[tuple[str, str], ...] = ()
    """Pairs of heard and written."""

    def rewrite(self, text: str) -> str:
        return self._pattern.sub(lambda found: self._written.get(plain(found[0]), found[0]), text)

    def rewrite_stable(self, stable: str) -> str:
        """Leaves out the last words, which may yet turn out to begin a longer phrase."""
        starts = [word.start() for word in re.finditer(r"\S+", stable)]
        horizon = [*starts, len(stable)][max(len(starts) - self._most_words + 1, 0)]
        ends = [found.end() for found in self._pattern.finditer(stable) if found.start() < horizon]
        return self.rewrite(stable[: max([horizon, *ends])]).rstrip()

    def rewrite_words(self, words: tuple[Word, ...]) -> tuple[Word, ...]:
        """A replaced phrase becomes one word, which lasts as long as the phrase did."""
        phrases = [
            found.span() for found in self._pattern.finditer(" ".join(w.text for w in words))
        ]
        merged: list[Word] = []
        position = 0
        for word in words:
            if any(start < position < end for start, end in phrases):
                last = merged.pop()
                merged.append(Word(f"{last.text} {word.text}", last.start_ms, word.end_ms))
            else:
                merged.append(word)
            position += len(word.text) + 1
        return tuple(Word(self.rewrite(w.text), w.start_ms, w.end_ms) for w in merged)

    @cached_property
    def _written(self) -> dict[str, str]:
        spellings = [(term, term) for term in self.terms if _has_inner_capital(term)]
        return {plain(heard): written for heard, written in (*spellings, *self.replacements)}

    @cached_property
    def _most_words(self) -> int:
        return max((len(heard.split()) for heard in self._written), default=1)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        longest_first = sorted(self._written, key=len, reverse=True)
        phrases = "|".join(GAP.join(map(re.escape, heard.split())) for heard in longest_first)
        return re.compile(rf"(?<!{LETTER})(?:{phrases or '(?!)'})(?!{LETTER})", re.IGNORECASE)
