"""Keeps a second thought from changing what a number stands for."""

import re
import unicodedata
from collections.abc import Sequence

from streams.styles.numbers import price_in_figures
from streams.styles.tables import english
from streams.styles.tokens import Token, at

FIGURE = re.compile(r"[\d.,:]+(st|nd|rd|th)?")


def carried_over(before: Sequence[Token], old: Sequence[Token], new: list[Token]) -> list[Token]:
    """`new`, with the currency of the `old` words. Nothing, if a value would be in doubt."""
    # "Twenty five, no, six" may mean 6 or 26, and "one point five, no, two" is not 1.2.
    if _is_unfinished(before) and any(map(_is_number, (*old[:1], new[0]))):
        return []
    if not any(map(_is_number, old)):
        return list(new)
    # "Five five five" is no stutter.
    repeated = [token.key for token in old] == [token.key for token in new[: len(old)]]
    # "Five thousand, no, six" and "ten milligrams, no, twenty" would lose their last word.
    shortened = _is_bare(new[-1]) and not _is_bare(old[-1])
    if shortened or (repeated and all(map(_is_number, old))):
        return []
    return _priced(old, new)


def _is_unfinished(words: Sequence[Token]) -> bool:
    """Whether a number that came next would be read as a part of their last."""
    first, last = (at(words, len(words) - back) for back in (2, 1))
    joins = last.key in ("point", "oh") or (last.key == "and" and first.key in english.SCALES)
    return not last.marks and (_is_number(last) or (joins and _is_number(first)))


def _priced(old: Sequence[Token], new: list[Token]) -> list[Token]:
    sign = next(filter(None, map(_currency, reversed(old))), "")
    start = next((index for index, token in enumerate(new) if _is_number(token)), None)
    if not sign or start is None or _currency(new[start]):
        return list(new)
    if not (price := price_in_figures([token.text for token in new[start:]], sign)):
        return []
    first, last = new[start], new[start + price.end - 1]
    written = [first.through(last, price.text)] if price.end else []
    return [*new[:start], *written, *new[start + price.end :]]


def _currency(token: Token) -> str:
    return "".join(c for c in token.opening if unicodedata.category(c) == "Sc")


def _is_number(token: Token) -> bool:
    return token.word[:1].isdigit() or token.key.split("-")[0] in english.NUMBERS


def _is_bare(token: Token) -> bool:
    """A number with no unit, and no scale such as "thousand"."""
    if token.word[:1].isdigit():
        return bool(FIGURE.fullmatch(token.key)) and "%" not in token.marks
    return _is_number(token) and token.key not in english.SCALES
