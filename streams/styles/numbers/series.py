"""Writes English numbers that belong together alike: all in figures, if one of them is."""

import re
from collections.abc import Iterator, Sequence

from streams.styles.numbers.codes import names_something
from streams.styles.numbers.languages import ENGLISH
from streams.styles.numbers.reader import read_tokens
from streams.styles.numbers.runs import counts_unit, digits_of, is_code, may_count, run_from
from streams.styles.numbers.tokens import NOTHING, Kind, Token
from streams.styles.rewrite import Rewrite
from streams.styles.tables.table import words

_LINKS = words("and by in of or over through to versus")
# No year, time, price or version.
_COUNT = re.compile(r"(?:[1-9][0-9]{0,2}(?:,[0-9]{3})*|0)(?:\.[0-9])?%?")
_NO_COUNT = ENGLISH.millions | words("am dot hundred past pm point quarters thirds thousand")
_LONGEST_NOUN = 2


def find_series(said: Sequence[str], language: str) -> list[Rewrite]:
    """For words that `find_numbers` has rewritten."""
    rewrites = []
    for series in _series(read_tokens(said, ENGLISH)) if language == "en" else ():
        spoken = [run for run in series if run[0].is_spoken]
        is_ratio = len(series) == 2 and _is_ratio(*series)
        is_mixed = len(spoken) < len(series) and all(map(_may_be_figures, spoken))
        for run in spoken if is_ratio or is_mixed else ():
            text = run[0].opening + digits_of(run) + run[-1].closing
            rewrites.append(Rewrite(run[0].start, run[-1].end, text))
    return rewrites


def _series(tokens: Sequence[Token]) -> Iterator[list[list[Token]]]:
    """ "Nine out of 20", or "two cats, five hens and 12 dogs"."""
    done = 0
    for token in tokens:
        series, linked = [], 0
        while token.start >= done and token.is_number and not token.previous.is_number:
            run = run_from(token) or [token]
            done = run[-1].end
            if not _is_count(run):
                break
            series.append(run)
            token, has_link = _next_member(run)
            linked = len(series) + 1 if has_link else linked
        yield series[:linked]


def _is_count(run: Sequence[Token]) -> bool:
    first, after = run[0], run[-1].next
    if names_something(first) or after.is_number or {first.previous.key, after.key} & _NO_COUNT:
        return False
    if first.is_spoken:
        return first.kind is Kind.CARDINAL and not first.is_name and not first.is_scale
    return len(run) == 1 and bool(_COUNT.fullmatch(first.key))


def _next_member(run: Sequence[Token]) -> tuple[Token, bool]:
    """Also whether a word links the two, and not just a comma."""
    last = run[-1]
    for _ in range(_LONGEST_NOUN):
        if may_count(last) and last.next.key not in (*_LINKS, "out") and not last.next.is_number:
            last = last.next
    link = last.next_past_comma
    link = link.next if link.key == "out" else link
    if link.key not in _LINKS:
        return link if last.closing else NOTHING, False
    other = link.next
    if last is not run[-1]:
        is_parallel = link.key in ENGLISH.ranges and may_count(other)
    else:
        # Not "I am 45 and two of my sons are tall".
        is_range = run[0].value < other.value or run[0].previous.key in ("between", "from")
        is_parallel = is_range or link.key == "over" or not may_count(other)
    return other if is_parallel else NOTHING, is_parallel


def _is_ratio(upper: Sequence[Token], lower: Sequence[Token]) -> bool:
    """ "One forty" may be a time or a price, except in a ratio that counts nothing."""
    last, after = lower[-1], lower[-1].next
    if upper[-1].next.key != "over" or not all(r[0].digits and is_code(r) for r in (upper, lower)):
        return False
    counts = may_count(last) and (counts_unit(last) or "s" in (after.key[-1:], after.next.key[-1:]))
    return not counts and 30 <= int(digits_of(lower)) < int(digits_of(upper)) < 300


def _may_be_figures(run: Sequence[Token]) -> bool:
    first, link, other = run[0], run[-1].next, run[-1].next.next
    if len(run) > 1:
        return False
    if first.value == 1:
        return first.previous.key in ("between", "from") and other.is_number
    # The two of "two or 300" means 200.
    is_short = link.key in ENGLISH.ranges and other.key.endswith("00") and other.value != 100
    is_small = first.value <= ENGLISH.largest_word or (first.value == 100 and link.key != "and")
    return is_small and not is_short
