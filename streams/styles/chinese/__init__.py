"""The rules for Chinese, and which parts of a text get them."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, pairwise

from streams.engine import languages, orthography
from streams.engine.chinese import HAN, KANA, LONGEST_TERM, fills
from streams.engine.text import WIDE_STOPS
from streams.styles.chinese.corrections import find_corrections
from streams.styles.chinese.fillers import find_fillers
from streams.styles.chinese.numbers import find_numbers
from streams.styles.chinese.words import Edit, edited, glued, split
from streams.styles.punctuation import obey_punctuation
from streams.styles.style import Change
from streams.styles.tables.chinese import CHINESE
from streams.styles.tokens import Token, at, render

__all__ = ["glued", "is_in", "mend", "passages", "split"]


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
        tokens = edited(obey_punctuation(tokens, CHINESE, lambda _: False), _find_narrow_marks)
    if Change.NUMBERS in changes:
        tokens = edited(tokens, find_numbers)
    return tokens


def _find_narrow_marks(text: str) -> Iterator[Edit]:
    """Typed text has them, and a spoken mark leaves its spaces behind."""
    # A lone word may be quoted in another language.
    if len(HAN.findall(text)) <= 2 and {*text}.isdisjoint(WIDE_STOPS):
        return
    for place, (old, new) in enumerate(zip(text, orthography.aligned(text, None), strict=True)):
        if new != old:
            yield place, place + 1, new.strip(orthography.GONE)


def _are_chinese(sentence: Sequence[Token]) -> Iterator[bool]:
    is_chinese = fills(render(sentence)) or any(t.key in CHINESE.commands for t in sentence)
    end = 0
    for has_han, group in groupby(sentence, key=lambda token: bool(HAN.search(token.text))):
        run = list(group)
        end += len(run)
        is_term = len(run) <= LONGEST_TERM or at(sentence, end).key in CHINESE.commands
        for token in run:
            is_snippet = "\n" in token.text and not token.is_break
            yield is_chinese and (has_han or is_term) and not is_snippet
