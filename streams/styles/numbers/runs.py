"""Tells whether numbers that stand side by side are one: "two oh five", but not "12 two days".

Every rule that joins numbers asks here. In doubt they stay apart, which changes no value.
"""

import re
from collections.abc import Sequence

from streams.styles.numbers.tokens import Kind, Token
from streams.styles.tables.table import words

# What a number is known to count.
UNITS = words(
    "cent day degree dollar euro feet foot hour inch inches kilo meter metre mile minute month "
    "page people percent point pound second time week year"
)
# What no number counts. Any other word may be counted.
_UNCOUNTED = words(
    "a about after again already an and anytime as at because before but by can could does each "
    "every for from has he here i i'd i'll i'm if in including instead is isn't it it's next not "
    "now on only or per please plus sharp she should since so still than thanks that the "
    "then there they this through till to today tomorrow tonight too until was wasn't we we'll "
    "we're when where which while will with without won't would yesterday you"
)
_RANGES = words("and or through to")
# One character for each number: how many digits it has, or 0 for a zero.
_CODE = re.compile(r"[01]{3,}|[12]2|[12]0[01]|(?:2|0[01]){2,}")


def run_from(token: Token) -> list[Token]:
    """The whole numbers that follow each other with nothing between them."""
    run: list[Token] = []
    while token.digits and not (run and token.is_scale):
        run.append(token)
        token = token.next
    return run


def digits_of(run: Sequence[Token]) -> str:
    return "".join(token.digits for token in run)


def counts_unit(number: Token) -> bool:
    return number.next.key in UNITS or number.next.key.removesuffix("s") in UNITS


def may_count(number: Token) -> bool:
    """Whether it may belong to the words after it: "two days", "two to three days"."""
    after = number.next
    if number.previous.value == 0 and number.value < 10 and number.previous.is_number:
        return False  # Nobody counts "oh five days".
    if after.key in _RANGES and number.value < after.next.value:
        return may_count(after.next)
    return bool(after) and after.key not in _UNCOUNTED and not after.is_name


def is_mixed(run: Sequence[Token]) -> bool:
    """The model writes one number in one way, so "12 two" is two."""
    return len({token.is_spoken for token in run if token.kind is not Kind.OH}) > 1


def is_code(run: Sequence[Token]) -> bool:
    """Whether people say one number so: "two twenty", but never "twelve two"."""
    shape = "".join(str(len(token.digits)) if token.value else "0" for token in run)
    return len(run) == 1 or (bool(_CODE.fullmatch(shape)) and not is_mixed(run))


def is_fraction(run: Sequence[Token]) -> bool:
    """Digit by digit, or one number after any zeros. "Five million" may end it as a digit."""
    if not run or is_mixed(run):
        return False
    *first, last = run
    ends_in_digit = int(last.digits.rstrip("0") or 0) < 10 and not 10 <= last.value < 1000
    return all(t.value == 0 for t in first) or (ends_in_digit and all(t.value < 10 for t in first))
