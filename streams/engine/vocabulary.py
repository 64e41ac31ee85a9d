"""The owner's own words: terms to listen for, and what to write in place of what was heard."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise

from streams.engine.events import Word
from streams.engine.omissions import MARKS, OMITTED, OMITTED_CAPITAL, close_gaps
from streams.engine.text import UNSPACED

# A letter of a script that puts spaces between its words.
LETTER = rf"[^\W\u02bc{UNSPACED.pattern[1:-1]}]"
GAP = r"[\s\u2010\u2011-]+"
APOSTROPHE = "['\u2018\u2019\u02bc\u00b4\u2032]"
# An apostrophe inside a word ends a name only before these: Don's and Don'll, but not don't.
CLITIC = rf"{APOSTROPHE}(?:s|d|m|ll|re|ve)(?!{LETTER})"
WORD_END = rf"(?!{LETTER})(?:(?={CLITIC})|(?!{APOSTROPHE}{LETTER}))"
BEFORE_APOSTROPHE = re.compile(rf"({LETTER}+){APOSTROPHE}\Z")
# French and Italian words that lose their vowel before another: d'Anna, dell'Italia.
ELIDED = re.compile(r"[cdjlmnst]|\w*qu|(?:a|co|da|de|ne|que|su)ll|un|quest", re.IGNORECASE)
VOWELS = "aeiouhy"
BEFORE_HYPHEN = re.compile(rf"({LETTER}+)[\u2010\u2011-]\Z")
AFTER_HYPHEN = re.compile(rf"[\u2010\u2011-]({LETTER}+)")
LONGEST_WORD = 40
ORDINARY_WORD = re.compile(rf"(?:[^\W\d_]|{APOSTROPHE}|-)+[,.!?]?")
SENTENCE_ENDS = tuple(".!?…\n")
BETWEEN_SENTENCES = " \"'\u2018\u2019“”„«»()¿¡"


def straighten(phrase: str) -> str:
    return re.sub(APOSTROPHE, "'", phrase)


def plain(phrase: str) -> str:
    """What is left when letter case, hyphens, spacing and an apostrophe's shape don't count."""
    return re.sub(GAP, " ", straighten(phrase).lower()).strip()


def begins_sentence(before: str) -> bool:
    before = before.rstrip(BETWEEN_SENTENCES)
    return not before or before.endswith(SENTENCE_ENDS)


def _has_inner_capital(term: str) -> bool:
    """Nobody writes GitHub otherwise, but Mark, IT and The Office are ordinary words too."""
    return any(a.islower() and b.isupper() for a, b in pairwise(term))


def _is_part_of_word(found: re.Match[str], written: str) -> bool:
    """As Neil is of O'Neil, and Ann of Mary-Ann. Not as in d'Anna, or in Anna-approved."""
    heard, lead = found[0], (found.string, max(found.start() - LONGEST_WORD, 0), found.start())
    if before := BEFORE_APOSTROPHE.search(*lead):
        vowel = unicodedata.normalize("NFD", heard.lower())[0] in VOWELS
        is_surname = before[1] == "D" and heard[0].isupper()
        return is_surname or not (vowel and ELIDED.fullmatch(before[1]))
    sides = BEFORE_HYPHEN.search(*lead), AFTER_HYPHEN.match(found.string, found.end())
    is_name = all(each.istitle() and each.isalpha() for each in (heard, written))
    return any(
        not written or (len(part) == 1 and part.isalpha()) or (is_name and part.istitle())
        for part in (side[1] for side in sides if side)
    )


@dataclass(frozen=True)
class Vocabulary:
    terms: tuple[str, ...] = ()
    replacements: tuple[tuple[str, str], ...] = ()
    """Pairs of heard and written. What is written may be empty, or have several lines."""
    spellings: frozenset[str] = frozenset()
    """Terms that the owner listed in their own right. Their case holds, as kubectl's must."""

    def rewrite(self, text: str, before: str = "") -> str:
        """`before` is the text that leads up to it, which tells whether a sentence begins."""
        replaced = self._replace(text, before)
        if any(mark in replaced for mark in MARKS):
            replaced = " ".join(filter(None, close_gaps(replaced.split(" "), self._capitalized)))
        return self._without_stop_after_snippet(replaced)

    def rewrite_stable(self, stable: str) -> str:
        """Leaves out the last words, which may yet turn out to begin a longer phrase."""
        starts = [word.start() for word in re.finditer(r"\S+", stable)]
        horizon = [*starts, len(stable)][max(len(starts) - self._most_words + 1, 0)]
        ends = [found.end() for found in self._pattern.finditer(stable) if found.start() < horizon]
        shown = self.rewrite(stable[: max([horizon, *ends])]).rstrip()
        # A last comma may yet go, with a phrase that is left out after it.
        return shown.removesuffix(",") if "" in self._written.values() else shown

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
                least = min(last, word, key=lambda each: each.confidence or 0).confidence
                merged.append(Word(f"{last.text} {word.text}", last.start_ms, word.end_ms, least))
            else:
                merged.append(word)
            position += len(word.text) + 1
        leads = accumulate((f"{word.text} " for word in merged), initial="")
        texts = [self._replace(w.text, before) for w, before in zip(merged, leads, strict=False)]
        kept = [
            replace(word, text=text)
            for text, word in zip(close_gaps(texts, self._capitalized), merged, strict=True)
            if text
        ]
        ending = [replace(w, text=self._without_stop_after_snippet(w.text)) for w in kept[-1:]]
        return (*kept[:-1], *ending)

    def _replace(self, text: str, before: str) -> str:
        def replacement(found: re.Match[str]) -> str:
            written = self._written.get(plain(found[0]), found[0])
            if _is_part_of_word(found, written):
                return found[0]
            capital = found[0][0].isupper() and begins_sentence(before + text[: found.start()])
            if not written:
                return OMITTED_CAPITAL if capital else OMITTED
            return self._capitalized(written) if capital and "\n" not in written else written

        replaced = self._pattern.sub(replacement, text)
        for stopped in self._stopped_snippets:
            if stopped.endswith(".."):
                replaced = replaced.replace(stopped, stopped[:-1])
        return replaced

    def _without_stop_after_snippet(self, text: str) -> str:
        """The model ends what it hears with a full stop, which a signature must not get."""
        return text[:-1] if text.endswith(self._stopped_snippets) else text

    def _capitalized(self, written: str) -> str:
        """Only an ordinary word takes a capital: not iPhone, k8s or an address."""
        first = written.partition(" ")[0]
        if first.islower() and ORDINARY_WORD.fullmatch(first) and written not in self.spellings:
            return written[0].title() + written[1:]
        return written

    @cached_property
    def _written(self) -> dict[str, str]:
        spellings = [(term, term) for term in self.terms if _has_inner_capital(term)]
        return {plain(heard): written for heard, written in (*spellings, *self.replacements)}

    @cached_property
    def _stopped_snippets(self) -> tuple[str, ...]:
        return tuple(f"{written}." for written in self._written.values() if "\n" in written)

    @cached_property
    def _most_words(self) -> int:
        return max((len(heard.split()) for heard in self._written), default=1)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        longest_first = sorted(self._written, key=len, reverse=True)
        phrases = "|".join(GAP.join(map(re.escape, heard.split())) for heard in longest_first)
        phrases = phrases.replace("'", APOSTROPHE)
        return re.compile(rf"(?<!{LETTER})(?:{phrases or '(?!)'}){WORD_END}", re.IGNORECASE)
