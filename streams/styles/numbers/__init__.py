"""Writes spoken numbers as people write them.

Each rule is given a token and may claim it with those that follow. Numbers that stand side by
side are claimed whole or not at all, so "fifty fifty" and "twenty four seven" stay as they are.
"""

from collections.abc import Callable, Sequence

from streams.styles.numbers import amounts, codes, dates, runs, times
from streams.styles.numbers.languages import ENGLISH, LANGUAGES, Language
from streams.styles.numbers.reader import read_tokens, value_of
from streams.styles.numbers.tokens import Kind, Match, Token
from streams.styles.rewrite import Rewrite
from streams.styles.tables.english import MONTHS

Rule = Callable[[Token, Language], Match | None]

_ENGLISH_RULES: tuple[Rule, ...] = (
    dates.date,
    codes.phone_number,
    codes.version,
    times.time_with_half,
    codes.label,
    times.bare_time,
    times.time_without_colon,
    dates.year,
    dates.ordinal,
    amounts.bare_decimal,
    amounts.quantity,
)
_OPENERS = MONTHS | {"plus", "double", "triple", "point"}


def find_numbers(words: Sequence[str], language: str) -> list[Rewrite]:
    """The rewrites for `words`, in order and without overlaps."""
    table = LANGUAGES.get(language)
    if table is None:
        return []
    rewrites = []
    done = 0
    for token in read_tokens(words, table):
        may_start = token.is_number or token.key in _OPENERS or token.key in table.articles
        if token.start < done or not may_start or token.previous.is_number:
            continue
        match = _range(token, table) or _match(token, table)
        if match is None:
            continue
        last, done = match.last, match.last.end
        if match.text is not None:
            closing = last.closing if match.closing is None else match.closing
            text = token.opening + match.text + closing
            if text != " ".join(words[token.start : done]):
                rewrites.append(Rewrite(token.start, done, text))
    return rewrites


def count_numbers(words: Sequence[str]) -> int:
    return sum(token.is_number for token in read_tokens(words, ENGLISH))


def price_in_figures(words: Sequence[str], sign: str) -> Rewrite | None:
    """The English amount that begins `words`, with this currency sign.

    One with a unit of its own needs no rewriting. None if it is unclear, or may count something.
    """
    first = read_tokens(words, ENGLISH)[0]
    amount = amounts.read_amount(first, ENGLISH) if first.kind is not Kind.ORDINAL else None
    if amount is None or first.is_scale or amount.last.next.is_number:
        return None
    last = amount.last
    if last.next.key in (*ENGLISH.currencies, *ENGLISH.cents, "percent"):
        return Rewrite(0, 0, "")
    if runs.may_count(last):
        return None
    return Rewrite(0, last.end, sign + amount.as_price().write(ENGLISH) + last.closing)


def _match(token: Token, language: Language) -> Match | None:
    for rule in _ENGLISH_RULES if language is ENGLISH else (amounts.quantity,):
        match = rule(token, language)
        if match and _ends_cleanly(match):
            return match
    return None


def _ends_cleanly(match: Match) -> bool:
    """Whether a match takes its last word whole, and leaves no number right behind its own."""
    last = match.last
    ends_word = last.right is None or last.right.start >= last.end
    return ends_word and (match.is_apart or not (last.is_number and last.next.is_number))


def _range(low: Token, language: Language) -> Match | None:
    """Writes both ends of "five to ten percent" alike."""
    link, high = low.next, low.next.next
    if link.key not in language.ranges or not low.is_spoken or not low.between(0, 999):
        return None
    if high.kind is not Kind.CARDINAL or not high.is_spoken or low.value >= high.value:
        return None
    match = _match(high, language)
    if match is None or match.text is None:
        return None
    # In "two or three hundred" the two means 200, so figures would mislead.
    count, _, scale = high.key.rpartition(" ")
    if value_of(scale, language) in (100, 1000) and low.value < (value_of(count, language) or 0):
        return Match(match.last, None)
    if link.key == language.joiner and low.previous.key not in ("between", "zwischen", "entre"):
        return None
    if low.key == "one" and low.previous.key not in ("from", "between") and match.last is high:
        return None  # "give one to twenty people"
    if low.previous.key in MONTHS or low.is_name or low.value in (100, 1000):
        return None
    symbol = "" if match.text[0].isdecimal() else match.text[0]
    return match._replace(text=f"{symbol}{low.value} {link.text} {match.text}")
