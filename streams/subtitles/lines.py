"""Where a subtitle's text may break, and how it is set in two lines."""

import re
import unicodedata
from collections.abc import Iterator
from enum import IntEnum
from itertools import accumulate

from streams.engine import chinese
from streams.engine.text import UNSPACED, WIDE_STOPS

MAX_WIDTH = 42
# A line holds 16 Chinese, Japanese or Korean characters.
WIDE = MAX_WIDTH / 16

_OPENING = "「『（【《〈“‘(\\["
_CLOSING = f"{WIDE_STOPS}、）」』】》〉"
_NEVER_FIRST = "ーぁぃぅぇぉっゃゅょァィゥェォッャュョ々"
BOUNDARY = re.compile(
    # French sets some marks apart from their word.
    rf"(?<= )(?![!?:;»](?: |$)|[{_CLOSING}])(?<!« )"
    rf"|(?<=[^ {_OPENING}])(?=[{_OPENING}]?(?![{_NEVER_FIRST}])(?=\w){UNSPACED.pattern})"
    rf"|(?<={UNSPACED.pattern})(?<![{_OPENING}])(?=[A-Za-z0-9])"
    # Thai and Lao have no spaces between words, but these vowels begin a syllable.
    r"|(?<=[\u0e01-\u0e3a\u0e45-\u0ebd\u0ec6-\u0ecd])(?=[\u0e40-\u0e44\u0ec0-\u0ec4])"
)
SENTENCE_END = re.compile(r"[.!?…。！？؟।][\"'”’» )」』]*$")
CLAUSE_END = re.compile(r"[,;:—–，、；：،][\"'”’» )」』]*$")
ABBREVIATION = re.compile(r"(?:Mrs?|Ms|Dr|Prof|St|Sra?|Mme|vs|[A-HJ-Z]|(?:\w\.)+\w)\. ")
# English words that belong with the one that follows.
LEADING = re.compile(r"(?:an?|the|of|to|in|on|at|for|with|and|but|or|my|our|your|their|I) ", re.I)


class Break(IntEnum):
    """How much a break disturbs the reader."""

    SENTENCE = 0
    CLAUSE = 6
    WORD = 16
    PHRASE = 26
    """Inside a phrase or a word, as after `the` or `Dr.`"""


def width(text: str) -> float:
    if text.isascii():
        return len(text)
    return sum(WIDE if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def label(speaker: str) -> str:
    """What stands before a speaker's words. At most, it takes the first line."""
    if width(f"{speaker}:") > MAX_WIDTH:
        speaker = speaker[: _fitting(speaker, MAX_WIDTH - len("…:"))] + "…"
    return f"{speaker}: " if speaker else ""


def pieces(text: str) -> Iterator[str]:
    """The words of one line of text, each with its space. One too wide for a line is cut."""
    for word in filter(None, BOUNDARY.split(text)):
        while (end := _fitting(word, MAX_WIDTH)) < len(word) - word.endswith(" "):
            end += word[end] == " "
            yield word[:end]
            word = word[end:]
        yield word


def break_between(before: str, after: str) -> Break:
    if ABBREVIATION.fullmatch(before) or LEADING.fullmatch(before):
        return Break.PHRASE
    if SENTENCE_END.search(before):
        return Break.CLAUSE if after[:1].islower() else Break.SENTENCE
    if CLAUSE_END.search(before):
        return Break.CLAUSE
    return Break.WORD if before.endswith(" ") else Break.PHRASE


def wrap(text: str, indent: float = 0) -> list[str]:
    """Two even lines, if one is too few. `indent` is the width of a label before the first."""
    if indent + width(text) <= MAX_WIDTH:
        return [text]
    words, inside = list(pieces(text)), chinese.inside_words(text)
    starts = list(accumulate(map(len, words), initial=0))

    def cost(count: int) -> tuple[float, bool, float]:
        top, bottom = (width(line) for line in halves(count))
        top += indent if count else indent - 1
        disturbance = break_between(words[count - 1], words[count]) if count else Break.PHRASE
        unevenness = abs(top - bottom) + 1.5 * disturbance
        return max(top, bottom, MAX_WIDTH), starts[count] in inside, unevenness

    def halves(count: int) -> list[str]:
        return ["".join(words[:count]).rstrip(), "".join(words[count:])]

    return halves(min(range(len(words)), key=cost, default=0))


def _fitting(text: str, room: float) -> int:
    """How many characters fit, without parting a letter from its marks."""
    start = text[:MAX_WIDTH]
    most = len(start)
    if width(start) > room:
        most = sum(total <= room for total in accumulate(map(width, start)))
    ends = (end for end in range(most, 0, -1) if not _is_mark(text[end : end + 1]))
    return next(ends, most)


def _is_mark(character: str) -> bool:
    return bool(character) and unicodedata.category(character).startswith("M")
