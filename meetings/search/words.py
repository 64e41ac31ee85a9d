"""What counts as a word. The index stores text in this form, so a change here needs a migration."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from streams.engine import chinese
from streams.engine import text as scripts

# Thai, Lao, Tibetan, Burmese and Khmer, which like Chinese have no spaces between words.
SOUTHEAST_ASIAN = re.compile(r"[\u0e00-\u109f\u1780-\u17ff]")
# Accents, and the vowel signs that Hebrew and Arabic usually leave out.
OPTIONAL_MARKS = re.compile(r"[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u0655\ufe00-\ufe0f]")
SPELLINGS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "œ": "oe", "æ": "ae"})
ZERO_WIDTH_SPACE = "\u200b"


class Word(NamedTuple):
    folded: str
    start: int
    end: int


class _Folding(dict[int, str]):
    """A table for `str.translate`, filled as characters are met."""

    def __missing__(self, code: int) -> str:
        self[code] = _fold_character(chr(code))
        return self[code]


_FOLDING = _Folding()


def fold(text: str) -> str:
    """Its words without case, accents or Traditional characters, one space apart.

    In a script without spaces each character is a word, so that a real word is found as a phrase.
    """
    return " ".join(unicodedata.normalize("NFKC", text).translate(_FOLDING).split())


def locate(text: str) -> Iterator[Word]:
    """The words of `fold`, each with its place in the text."""
    for run in re.finditer("w[wm]*|um*", "".join(map(_kind, text))):
        for folded in fold(text[run.start() : run.end()]).split():
            yield Word(folded, *run.span())


def is_unspaced(word: str) -> bool:
    return bool(scripts.UNSPACED.match(word) or SOUTHEAST_ASIAN.match(word))


def _kind(character: str) -> str:
    """A mark, a character of an unspaced script, one of another word, or a space."""
    folded = fold(character)
    if not _FOLDING[ord(character)] or (folded and unicodedata.category(folded[0])[0] == "M"):
        return "m"
    return " " if not folded else "u" if is_unspaced(folded) else "w"


def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf" and character != ZERO_WIDTH_SPACE:
        return ""
    if category[0] not in "LNM":
        return " "
    if is_unspaced(character):
        simple = chinese.folded(character)
        return f" {simple if is_unspaced(simple) else character} "
    if (lower := character.casefold()) == "й":  # A letter of its own, which endings depend on.
        return lower
    bare = OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", lower))
    return unicodedata.normalize("NFC", bare).translate(SPELLINGS)
