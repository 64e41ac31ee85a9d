"""Finds and replaces a whole word or phrase in a line."""

import re
import unicodedata
from difflib import SequenceMatcher

from meetings.search.words import fold
from streams.engine.text import HANGUL, UNSPACED
from streams.engine.vocabulary import APOSTROPHE, begins_sentence, straighten

# Thai, Lao, Myanmar and Khmer have no spaces between words, and Korean has none before endings.
NO_WORD_ENDS = re.compile(rf"{UNSPACED.pattern}|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")
# `don` is no word of `don't`, but `Jon` is one of `Jon's`.
NEGATION = re.compile(rf"(?<=n){APOSTROPHE}t\b", re.IGNORECASE)
MIN_LIKENESS = 0.7


class Phrase:
    """Letter case and the shape of an apostrophe don't count."""

    def __init__(self, typed: str) -> None:
        words = (re.escape(word).replace("'", APOSTROPHE) for word in straighten(typed).split())
        self._pattern = re.compile(r"\s+".join(words), re.IGNORECASE)

    def places(self, line: str) -> list[tuple[int, int]]:
        places, position = [], 0
        while found := self._pattern.search(line, position):
            whole = is_whole(line, *found.span())
            places += [found.span()] if whole else []
            position = found.end() if whole else found.start() + 1
        return places

    def replace(self, line: str, replacement: str) -> tuple[str, int]:
        """The new line, and how many places changed."""
        # In `Ann` → `Ann Lee`, an `Ann Lee` is right already.
        right = [m.span() for m in re.finditer(re.escape(replacement), line)]
        right = [span for span in right if is_whole(line, *span)]
        changes = 0
        for start, end in reversed(self.places(line)):
            if any(first <= start and end <= last for first, last in right):
                continue
            written = replacement
            if line[start].isupper() and replacement.islower() and begins_sentence(line[:start]):
                written = replacement[0].upper() + replacement[1:]
            changes += written != line[start:end]
            line = line[:start] + written + line[end:]
        return line, changes


def is_respelling(name: str, other: str) -> bool:
    """As `Jon` is of `John`, and `Ann` of `Ann Lee`."""
    shorter, longer = sorted((fold(name), fold(other)), key=len)
    return shorter in longer or SequenceMatcher(None, shorter, longer).ratio() >= MIN_LIKENESS


def is_whole(line: str, start: int, end: int) -> bool:
    before, after = line[:start][-1:], line[end : end + 1]
    runs_on = _joined(line[end - 1], after) and not HANGUL.match(after)
    return not (_joined(before, line[start]) or runs_on or NEGATION.match(line, end))


def _joined(*neighbours: str) -> bool:
    """Marks count as letters, since Indic scripts write their vowels with them."""
    return all(
        c and unicodedata.category(c)[0] in "LMN" and not NO_WORD_ENDS.match(c) for c in neighbours
    )
