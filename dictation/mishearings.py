"""Finds the misheard words in a corrected dictation: those that sound like their correction."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import islice, pairwise, product
from typing import NamedTuple

from streams.engine import chinese
from streams.engine.vocabulary import APOSTROPHE, CLITIC, LETTER, begins_sentence, straighten

# With the marks that Indic scripts write their vowels with.
RUN = rf"(?:{LETTER}|[\u0300-\u036f\u0900-\u0963\u0981-\u0dff])+"
WORD = re.compile(
    rf"{chinese.HAN_RUN.pattern}|[\u30a1-\u30fc]+"
    rf"|{RUN}(?:(?!{CLITIC})(?:[./@&-]|{APOSTROPHE}){RUN})*[+#]*"
)
MOST_WORDS, LONGEST_CHANGE = 4, 8
# The time to compare two texts grows with the square of their differences.
MOST_CHANGED_WORDS = 100
# Degrees of likeness. Some names are spelled only faintly as they sound, such as Niamh.
VERY_CLOSE, CLOSE, FAINT = 0.8, 0.7, 0.5
# So that "sequel light" stands for SQLite, though "sequel" alone is nearly as like it.
WORTH_OF_A_WORD = 0.1
SOUNDS = str.maketrans("eiouywbfvcgjqdz", "aaaaaapppkkkkts", "h") | {ord("x"): "ks"}
# The tags of Chinese verbs, prepositions, conjunctions, adverbs and pronouns.
NEIGHBOURS = {*"vpcdr"}

Span = tuple[int, int]
# Where a heard phrase starts and ends, in words, and the same of a corrected one.
Pairing = tuple[int, int, int, int]


class Mishearing(NamedTuple):
    heard: str
    meant: str
    begins_sentence: bool
    is_close: bool


def find(heard: str, written: str, corrected: str) -> Iterator[Mishearing]:
    """The owner changed `written`, but replacements act on `heard`, which no style has touched."""
    corrected = corrected[: _horizon(written, corrected)]
    changed = {
        span
        for old, new in _changes(written, corrected)
        if _digits(_part(written, old)) in ("", _digits(_part(corrected, new)))
        for span in new
    }

    def alike(old: list[Span], new: list[Span]) -> Iterator[Mishearing]:
        """The likest two phrases, and the same of what is on either side of them."""
        likeness = {
            (a, b, c, d): like
            for (c, d), (a, b) in product(_phrases(new), _phrases(old))
            if changed.issuperset(new[c:d]) and _is_unbroken(corrected, new[c:d])
            for like in [_likeness(_part(heard, old[a:b]), _part(corrected, new[c:d]))]
            if like >= (VERY_CLOSE if d - c > 1 else FAINT)
        }
        if not likeness:
            return
        a, b, c, d = best = _best(likeness)
        yield from alike(old[:a], new[:c])
        pair = _trimmed(_part(heard, old[a:b]), _part(corrected, new[c:d]))
        firsts = begins_sentence(heard[: old[a][0]]), begins_sentence(corrected[: new[c][0]])
        if len({_bare(phrase, any(firsts)) for phrase in pair}) > 1:
            yield Mishearing(*pair, firsts[1], likeness[best] >= CLOSE)
        yield from alike(old[b:], new[d:])

    for old, new in _changes(heard, corrected):
        if max(len(old), len(new)) <= LONGEST_CHANGE:
            yield from alike(old, new)


def _horizon(old: str, new: str) -> int:
    """Where too many words have changed. They count in pairs, so that moved ones do too."""
    pairs = {*pairwise(old[a:b] for a, b in _words(old))}
    ends = (d for (a, b), (c, d) in pairwise(_words(new)) if (new[a:b], new[c:d]) not in pairs)
    return next(islice(ends, MOST_CHANGED_WORDS, None), len(new))


def _best(likeness: dict[Pairing, float]) -> Pairing:
    """Not one that is two others side by side, since each of those may come alone next time."""
    wholes = [
        (a, b, c, d)
        for a, b, c, d in likeness
        if not any(
            min(likeness.get((a, i, c, j), 0), likeness.get((i, b, j, d), 0)) >= CLOSE
            for i, j in product(range(a, b), range(c, d))
        )
    ]
    return max(wholes, key=lambda p: likeness[p] + WORTH_OF_A_WORD * (p[1] - p[0]))


def _trimmed(old: str, new: str) -> tuple[str, str]:
    """The guess at an unknown Chinese name often takes in a neighbour, as in 请章伟."""
    for edge, rest in (0, slice(1, None)), (-1, slice(-1)):
        is_shared = old[2:] and new[2:] and old[edge] == new[edge] and chinese.HAN.match(old[edge])
        if is_shared and chinese.tagged(chinese.simplified(old[edge]))[0][1] in NEIGHBOURS:
            old, new = old[rest], new[rest]
    return old, new


def _bare(phrase: str, is_first: bool) -> str:
    """Without apostrophes, hyphens, commas and the capital that begins a sentence."""
    phrase = phrase[0].lower() + phrase[1:] if is_first else phrase
    return re.sub("[,-] ?", " ", straighten(phrase)).replace("'", "")


def _changes(old: str, new: str) -> Iterator[tuple[list[Span], list[Span]]]:
    """The words that gave way to others, and those others."""
    olds, news = [*_words(old)], [*_words(new)]
    matcher = SequenceMatcher(None, [old[a:b] for a, b in olds], [new[a:b] for a, b in news])
    return ((olds[a:b], news[c:d]) for tag, a, b, c, d in matcher.get_opcodes() if tag == "replace")


def _words(text: str) -> Iterator[Span]:
    for found in WORD.finditer(text):
        end = found.start()
        for word in chinese.words(found[0]) if chinese.HAN.match(found[0]) else [found[0]]:
            yield end, (end := end + len(word))


def _phrases(words: list[Span]) -> list[Span]:
    ends = range(len(words) + 1)
    return [(start, end) for start in ends for end in ends[start + 1 :][:MOST_WORDS]]


def _part(text: str, words: list[Span]) -> str:
    return text[words[0][0] : words[-1][1]]


def _is_unbroken(text: str, words: list[Span]) -> bool:
    return not WORD.sub("", _part(text, words)).strip(" ")


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))


def _likeness(one: str, other: str) -> float:
    sounds = _sound(one), _sound(other)
    return SequenceMatcher(None, *sounds).ratio() if all(sounds) else 0


def _sound(text: str) -> str:
    """Roughly: all vowels count as one, and so do consonants that are easily confused."""
    spelled = chinese.HAN.sub(lambda found: chinese.readings(found[0])[0], text)
    letters = "".join(filter(str.isalpha, unicodedata.normalize("NFKD", spelled.lower())))
    return re.sub(r"(.)\1+", r"\1", re.sub("c(?=[eiy])", "s", letters).translate(SOUNDS))
