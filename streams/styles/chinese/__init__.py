"""The rules for Chinese, and which parts of a text get them."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, pairwise

from streams.engine import languages
from streams.engine.chinese import HAN, KANA
from streams.styles.chinese.corrections import find_corrections
from streams.styles.chinese.fillers import find_fillers
from streams.styles.chinese.marks import find_narrow_marks
from streams.styles.chinese.numbers import find_numbers
from streams.styles.chinese.words import edited, glued, split
from streams.styles.punctuation import obey_punctuation
from streams.styles.style import Change
from streams.styles.tables.chinese import CHINESE
from streams.styles.tokens import Token, at

__all__ = ["glued", "is_in", "mend", "passages", "split"]

# Fewer characters in an English sentence are a name, and fewer words in a Chinese one a term.
LONGEST_NAME = 3
LONGEST_TERM = 4


def is_in(text: str, language: str, guessed: bool) -> bool:
    """Japanese has the same characters, and kana besides."""
    may_be = language != "ja" if guessed else languages.spoken(language) in ("en", "zh")
    return may_be and bool(HAN.search(text)) and not KANA.search(text)


def passages(tokens: Sequence[Token]) -> Iterator[tuple[bool, list[Token]]]:
    """The tokens in runs, each with whether it is Chinese."""
    ends = [index for index, token in enumerate(tokens[:-1], 1) if token.ends_sentence]
    flags = (f for a, b in pairwise([0, *ends, len(tokens)]) for f in _are_chinese(tokens[a:b]))
    for is_chinese, run in groupby(zip(flags, tokens, strict=True), key=lambda pair: pair[0]):
        yield is_chinese, [token for _, token in run]


def mend(tokens: list[Token], changes: Collection[Change]) -> list[Token]:
    if Change.FILLERS in changes:
        tokens = edited(tokens, find_fillers)
    if Change.CORRECTIONS in changes:
        tokens = edited(tokens, find_corrections)
    if Change.PUNCTUATION in changes:
        tokens = edited(obey_punctuation(tokens, CHINESE, lambda _: False), find_narrow_marks)
    if Change.NUMBERS in changes:
        tokens = edited(tokens, find_numbers)
    return tokens


def _are_chinese(sentence: Sequence[Token]) -> Iterator[bool]:
    characters = sum(len(HAN.findall(token.text)) for token in sentence)
    others = sum(bool(re.match("[a-z]", token.key)) for token in sentence)
    commands = any(token.key in CHINESE.commands for token in sentence)
    is_chinese = commands or characters > min(others, LONGEST_NAME)
    end = 0
    for has_han, group in groupby(sentence, key=lambda token: bool(HAN.search(token.text))):
        run = list(group)
        end += len(run)
        is_term = len(run) <= LONGEST_TERM or at(sentence, end).key in CHINESE.commands
        for token in run:
            is_snippet = "\n" in token.text and not token.is_break
            yield is_chinese and (has_han or is_term) and not is_snippet
