"""Reads words into tokens, and gives each number its value."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from text_to_num import text2num

from streams.styles.numbers.languages import ENGLISH, Language
from streams.styles.numbers.tokens import Kind, Token
from streams.styles.rewrite import split_marks

_IRREGULAR_ORDINALS = {"first": "one", "second": "two", "third": "three", "fifth": "five"}
_IRREGULAR_ORDINALS |= {"eighth": "eight", "ninth": "nine", "twelfth": "twelve"}
_WRITTEN_ORDINAL = re.compile(r"([0-9]{1,4})(?:st|nd|rd|th)")
_WRITTEN_CARDINAL = re.compile(r"[0-9]{1,15}")
_FIGURE = re.compile(r"[-+$€£.]*\d")


def read_tokens(words: Sequence[str], language: Language) -> list[Token]:
    pieces = list(_pieces(words, language))
    tokens = []
    index = 0
    while index < len(pieces):
        token = pieces[index]
        length, value = _spoken_number(pieces, index, language)
        if length:
            token = _merge(pieces[index : index + length], value, language)
        elif not token.is_spoken:
            _read_figures(token)
        tokens.append(token)
        index += length or 1
    for left, right in pairwise(tokens):
        left.right, right.left = right, left
    if language is ENGLISH:
        _mark_ohs(tokens, language)
    return tokens


def value_of(words: str, language: Language) -> int | None:
    """The value of number words, if together they are one number."""
    # text2num 2, which Intel Macs get, refuses the English "and".
    said = [_cardinal(word, language) for word in words.split() if word != "and"]
    return _parse(" ".join(said), language.code)


@lru_cache(maxsize=2048)
def _parse(words: str, code: str) -> int | None:
    try:
        return int(text2num(words, code)) if words else None
    except ValueError:
        return None


def _cardinal(word: str, language: Language) -> str:
    if language is ENGLISH and word.endswith(("th", "first", "second", "third")):
        return _IRREGULAR_ORDINALS.get(word) or word.removesuffix("th").replace("tie", "ty")
    return language.aliases.get(word, word)


def _is_ordinal(word: str, language: Language) -> bool:
    return word not in language.aliases and _cardinal(word, language) != word


def _word_value(word: str, language: Language) -> int | None:
    # text2num would take "hundreds" for 100, and the letter O for zero.
    vague = language is ENGLISH and (word.endswith("s") or word in ("o", "oth", "nought"))
    return value_of(word, language) if word.isalpha() and not vague else None


def _pieces(words: Sequence[str], language: Language) -> Iterator[Token]:
    """A token for each word, and for each part of one such as "forty-nine"."""
    for index, word in enumerate(words):
        opening, text, closing = split_marks(word)
        parts = text.split("-")
        if len(parts) > 1 and not _is_compound([part.lower() for part in parts], language):
            parts = [text]
        for place, part in enumerate(parts, 1):
            marks = opening if place == 1 else "", closing if place == len(parts) else ""
            yield Token(part, part.lower(), *marks, index, index + 1)


def _is_compound(parts: list[str], language: Language) -> bool:
    if language is not ENGLISH:
        parts = [part for part in parts if part != language.joiner]
    return all(_word_value(part, language) is not None for part in parts)


def _spoken_number(pieces: list[Token], start: int, language: Language) -> tuple[int, int]:
    """How many pieces the number at `start` has, and its value."""
    readings = [(0, 0)]
    said: list[str] = []
    for index in range(start, len(pieces)):
        word = pieces[index].key
        if said and not _may_continue(pieces, index, language):
            break
        if said and word == language.joiner != said[-1]:
            said.append(word)
            continue
        own = _word_value(word, language)
        if own is None or (said and not _may_follow(said, word, own, language)):
            break
        value = value_of(" ".join([*said, word]), language)
        if value is None:
            if own >= 100:
                _give_back(readings, said, own, language)
            break
        said.append(word)
        readings.append((len(said), value))
        if value == 0 or _is_ordinal(word, language):
            break
    length, value = readings[-1]
    is_article = length == 1 and pieces[start].key in language.articles
    return (0, 0) if is_article else (length, value)


def _may_continue(pieces: list[Token], index: int, language: Language) -> bool:
    before, piece = pieces[index - 1], pieces[index]
    if before.closing == "," and not piece.opening:
        # The model puts a comma in "two thousand, five hundred", as it would between figures.
        ahead = [later.key for later in pieces[index + 1 : index + 3]]
        scales = "hundred" in ahead or "thousand" in ahead
        return before.key in ("thousand", "million", "billion") and scales
    return not before.closing and not piece.opening


def _may_follow(said: list[str], word: str, value: int, language: Language) -> bool:
    if value == 0 or (word in language.articles and language is ENGLISH):
        return False
    if said[-1] == language.joiner:
        return said[-2] in language.joins_after or word in language.joins_before
    if said[-1] in language.articles and len(said) == 1:
        return value >= 100 and not _is_ordinal(word, language)
    return word not in language.articles or said[-1] == "vingt"  # "quatre-vingt-un"


def _give_back(
    readings: list[tuple[int, int]], said: list[str], scale: int, language: Language
) -> None:
    """In "two hundred and three hundred", the three belongs to the second number."""
    for place in reversed(range(1, len(readings))):
        if (_word_value(said[readings[place][0] - 1], language) or 0) >= scale:
            del readings[place + 1 :]
            return


def _merge(pieces: list[Token], value: int, language: Language) -> Token:
    """The first piece takes in the others."""
    token, last = pieces[0], pieces[-1]
    token.kind = Kind.ORDINAL if _is_ordinal(last.key, language) else Kind.CARDINAL
    token.text = " ".join(piece.text for piece in pieces)
    token.key, token.value = token.text.lower(), value
    token.closing, token.end = last.closing, last.end
    return token


def _read_figures(token: Token) -> None:
    if _WRITTEN_CARDINAL.fullmatch(token.key):
        token.kind, token.value = Kind.CARDINAL, int(token.key)
    elif ordinal := _WRITTEN_ORDINAL.fullmatch(token.key):
        token.kind, token.value = Kind.ORDINAL, int(ordinal[1])
    elif _FIGURE.match(token.key):
        token.kind = Kind.FIGURE


def _mark_ohs(tokens: list[Token], language: Language) -> None:
    for token in tokens:
        if token.key not in ("oh", "o", "nought"):
            continue
        beside = token.previous, token.next
        if any(other.is_number or other.key in (language.point, "double") for other in beside):
            token.kind, token.value = Kind.OH, 0
