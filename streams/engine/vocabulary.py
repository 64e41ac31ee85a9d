"""The owner's own words: terms to listen for, and what to write in place of what was heard."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import accumulate, chain, islice, pairwise
from typing import NamedTuple

from streams.engine import chinese
from streams.engine.events import Word
from streams.engine.everyday import is_everyday
from streams.engine.homophones import Homophones
from streams.engine.languages import spoken
from streams.engine.omissions import MARKS, OMITTED, OMITTED_CAPITAL, close_gaps
from streams.engine.spellings import Spellings
from streams.engine.text import UNSPACED, continuing

# A letter of a script that puts spaces between its words.
LETTER = rf"[^\W\u02bc{UNSPACED.pattern[1:-1]}]"
GAP = r"[\s\u2010\u2011-]+"
APOSTROPHE = "['\u2018\u2019\u02bc\u00b4\u2032]"
# An apostrophe inside a word ends a name only before these: Don's and Don'll, but not don't.
CLITIC = rf"{APOSTROPHE}(?:s|d|m|ll|re|ve)(?!{LETTER})"
WORD_END = rf"(?!{LETTER})(?:(?={CLITIC})|(?!{APOSTROPHE}{LETTER}))"
CONTRACTION = re.compile(rf"(?!{CLITIC}){APOSTROPHE}{LETTER}")
BEFORE_APOSTROPHE = re.compile(rf"({LETTER}+){APOSTROPHE}\Z")
# French and Italian words that lose their vowel before another: d'Anna, dell'Italia.
ELIDED = re.compile(r"[cdjlmnst]|\w*qu|(?:a|co|da|de|ne|que|su)ll|un|quest", re.IGNORECASE)
VOWELS = "aeiouhy"
BEFORE_HYPHEN = re.compile(rf"({LETTER}+)[\u2010\u2011-]\Z")
AFTER_HYPHEN = re.compile(rf"[\u2010\u2011-]({LETTER}+)")
UNSPACED_RUN = re.compile(f"{UNSPACED.pattern}+")
LAST_WORD = re.compile(rf"[^\s{UNSPACED.pattern[1:-1]}]{{0,200}}\Z")
NEXT_LETTER = re.compile(r"[^\w\s]*\w")
LONGEST_WORD = 40
ORDINARY_WORD = re.compile(rf"(?:[^\W\d_]|{APOSTROPHE}|-)+[,.!?]?")
SENTENCE_ENDS = tuple(".!?…\n")
BETWEEN_SENTENCES = " \"'\u2018\u2019“”„«»()¿¡"


def straighten(phrase: str) -> str:
    return re.sub(APOSTROPHE, "'", phrase)


def plain(phrase: str) -> str:
    """What is left when letter case, hyphens, spacing and an apostrophe's shape don't count."""
    return re.sub(GAP, " ", straighten(phrase).lower()).strip()


def folded(text: str) -> str:
    """For searching: without case, accents, an apostrophe's shape or Traditional characters."""
    letters = unicodedata.normalize("NFKD", straighten(text).casefold())
    return chinese.folded(re.sub("[\u0300-\u036f]", "", letters))


def begins_sentence(before: str) -> bool:
    before = before.rstrip(BETWEEN_SENTENCES)
    return not before or before.endswith(SENTENCE_ENDS)


class Found(NamedTuple):
    start: int
    end: int
    written: str


def _is_part_of_word(text: str, found: Found) -> bool:
    """As Neil is of O'Neil, and Ann of Mary-Ann. Not as in d'Anna, or in Anna-approved."""
    start, end, written = found
    heard, lead = text[start:end], (text, max(start - LONGEST_WORD, 0), start)
    if before := BEFORE_APOSTROPHE.search(*lead):
        vowel = unicodedata.normalize("NFD", heard.lower())[0] in VOWELS
        is_surname = before[1] == "D" and heard[0].isupper()
        return is_surname or not (vowel and ELIDED.fullmatch(before[1]))
    sides = BEFORE_HYPHEN.search(*lead), AFTER_HYPHEN.match(text, end)
    is_name = all(each.istitle() and each.isalpha() for each in (heard, written))
    return any(
        not written or (len(part) == 1 and part.isalpha()) or (is_name and part.istitle())
        for part in (side[1] for side in sides if side)
    )


def _joined(first: Word, second: Word) -> Word:
    least = min(first, second, key=lambda each: each.confidence or 0).confidence
    return Word(first.text + second.text, first.start_ms, second.end_ms, least)


def _settled(stable: str) -> str:
    """Without the Chinese or Japanese of an unfinished sentence, whose words are not known yet."""
    *_, unfinished = chinese.SENTENCE.finditer(f"{stable} ")
    unspaced = UNSPACED.search(stable, unfinished.start())
    return stable[: unspaced.start()] if unspaced else stable


@dataclass(frozen=True)
class Vocabulary:
    terms: tuple[str, ...] = ()
    replacements: tuple[tuple[str, str], ...] = ()
    """Pairs of heard and written. What is written may be empty, or have several lines."""
    spellings: frozenset[str] = frozenset()
    """Terms that the owner listed in their own right. Their case holds, as kubectl's must."""
    languages: tuple[str, ...] = ("en",)
    """Those whose everyday words no term may change."""

    def speaking(self, languages: Iterable[str]) -> "Vocabulary":
        """English always counts, since its words turn up in every language."""
        return _speaking(self, tuple(dict.fromkeys(["en", *map(spoken, languages)])))

    def rewrite(self, text: str, before: str = "") -> str:
        """`before` is the text that leads up to it, which tells whether a sentence begins."""
        return self._rewrite(self._mend(text), before)

    def rewrite_stable(self, stable: str) -> str:
        """Leaves out the last words, which may yet turn out to begin a longer phrase."""
        if self._has_unspaced:
            stable = self._mend(_settled(stable))
        starts = [word.start() for word in re.finditer(r"\S+", stable)]
        horizon = [*starts, len(stable)][max(len(starts) - self._most_words + 1, 0)]
        if (term := self._spellings.unfinished(straighten(stable))) < horizon:
            horizon = len(LAST_WORD.sub("", stable[:term]))
        ends = [found.end for found in self._find(stable) if found.start < horizon]
        shown = self._rewrite(stable[: max([horizon, *ends])], "").rstrip()
        # A last comma may yet go, with a phrase that is left out after it.
        return shown.removesuffix(",") if "" in self._written.values() else shown

    def rewrite_words(self, words: tuple[Word, ...]) -> tuple[Word, ...]:
        """A replaced phrase becomes one word, which lasts as long as the phrase did.

        So do neighbours that `text.join` would space otherwise than the rewritten text does.
        """
        words = tuple(word for word in words if word.text)
        spaced = [continuing(*pair) for pair in pairwise(["", *(word.text for word in words)])]
        line = self._mend("".join(spaced))
        phrases = [self._reach(line, found) for found in self._find(line)]
        if not phrases and line == "".join(spaced):
            return words
        merged: list[Word] = []
        edges = pairwise(accumulate(map(len, spaced), initial=0))
        for word, (first, last) in zip(words, edges, strict=True):
            word = replace(word, text=line[first:last])
            is_inside = any(start < first < end for start, end in phrases)
            merged.append(_joined(merged.pop(), word) if is_inside else word)
        leads = accumulate((word.text for word in merged), initial="")
        texts = [self._replace(w.text.lstrip(), b) for w, b in zip(merged, leads, strict=False)]
        kept: list[Word] = []
        for text, word in zip(self._closed(texts), merged, strict=True):
            written = " " * word.text.startswith(" ") + text
            if text and kept and continuing(kept[-1].text, text) != written:
                kept.append(_joined(kept.pop(), replace(word, text=written)))
            elif text:
                kept.append(replace(word, text=text))
        ending = [replace(w, text=self._without_stop_after_snippet(w.text)) for w in kept[-1:]]
        return (*kept[:-1], *ending)

    def lower_case(self, text: str) -> tuple[str, ...]:
        """Its words that begin a term and take no capital, as npm doesn't."""
        firsts = {term.partition(" ")[0] for term in self.spellings if term[0].islower()}
        found = firsts.intersection(re.findall(r"\w+(?:-\w+)*", text))
        return tuple(sorted(word for word in found if not is_everyday(word, self.languages)))

    def _mend(self, text: str) -> str:
        if not (self._has_unspaced and any(chinese.runs(text)) and self._homophones):
            return text
        return self._homophones.mend(text, (each.span() for each in self._pattern.finditer(text)))

    def _rewrite(self, text: str, before: str) -> str:
        replaced = self._replace(text, before)
        return self._without_stop_after_snippet(*self._closed([replaced]))

    def _closed(self, texts: list[str]) -> list[str]:
        """Without the phrases that were left out."""
        pieces = [t.split(" ") if any(mark in t for mark in MARKS) else [t] for t in texts]
        closed = iter(close_gaps([*chain(*pieces)], self._capitalized))
        return [" ".join(filter(None, islice(closed, len(own)))) for own in pieces]

    def _reach(self, line: str, found: Found) -> tuple[int, int]:
        """Its span. An omission that no space sets apart is mended together with a neighbour."""
        start, end, written = found
        if written:
            return start, end
        if following := NEXT_LETTER.match(line, end):
            return start, following.end()
        return start - len(line[start - 1 : start].strip()), end

    def _find(self, text: str, before: str = "") -> list[Found]:
        """From the left, the longest phrases. A replacement comes before a term of its length."""
        phrases = [
            Found(*each.span(), self._written.get(plain(each[0]), each[0]))
            for each in self._pattern.finditer(text)
        ]
        for start, end, term in self._spellings.find(straight := straighten(text)):
            if text[start:end] == term or text[start:end] in self.spellings:
                continue
            begins = begins_sentence(before + text[:start])
            if not CONTRACTION.match(text, end) and self._spellings.is_meant(
                straight[start:end], straighten(term), begins
            ):
                phrases.append(Found(start, end, term))
        found: list[Found] = []
        for each in sorted(phrases, key=lambda each: (each.start, -each.end)):
            if not ((found and each.start < found[-1].end) or _is_part_of_word(text, each)):
                found.append(each)
        return found

    def _replace(self, text: str, before: str) -> str:
        replaced = text
        for start, end, written in reversed(self._find(text, before)):
            capital = text[start].isupper() and begins_sentence(before + text[:start])
            if not written:
                written = OMITTED_CAPITAL if capital else OMITTED
            elif capital and "\n" not in written:
                written = self._capitalized(written)
            replaced = replaced[:start] + written + replaced[end:]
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
        return {plain(heard): written for heard, written in self.replacements}

    @cached_property
    def _spellings(self) -> Spellings:
        ranked = sorted(self.terms, key=lambda term: term not in self.spellings)
        return Spellings({straighten(term): term for term in reversed(ranked)}, self.languages)

    @cached_property
    def _stopped_snippets(self) -> tuple[str, ...]:
        return tuple(f"{written}." for written in self._written.values() if "\n" in written)

    @cached_property
    def _most_words(self) -> int:
        counts = (len(UNSPACED_RUN.sub(" _ ", heard).split()) for heard in self._written)
        return max(counts, default=1)

    @cached_property
    def _has_unspaced(self) -> bool:
        return any(map(UNSPACED.search, (*self.terms, *self._written)))

    @cached_property
    def _homophones(self) -> Homophones | None:
        terms = [*filter(chinese.HAN.search, self.terms)]
        return Homophones(terms) if terms else None

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        longest_first = sorted(self._written, key=len, reverse=True)
        phrases = "|".join(GAP.join(map(re.escape, heard.split())) for heard in longest_first)
        phrases = phrases.replace("'", APOSTROPHE)
        start, end = rf"(?<!{LETTER})", WORD_END
        if self._has_unspaced:
            # Such a phrase may touch a Latin letter or a digit, as in 张伟3点来.
            start = rf"(?:{start}|(?={UNSPACED.pattern}))"
            end = rf"(?:{end}|(?<={UNSPACED.pattern}))"
        return re.compile(rf"{start}(?:{phrases or '(?!)'}){end}", re.IGNORECASE)


@lru_cache(maxsize=4)
def _speaking(vocabulary: Vocabulary, languages: tuple[str, ...]) -> Vocabulary:
    """Kept, since a long list takes a while to index."""
    return replace(vocabulary, languages=languages)
