"""English numbers that name something: phone numbers, versions, rooms and codes."""

from itertools import pairwise

from streams.styles.numbers.dates import DETERMINERS
from streams.styles.numbers.languages import Language
from streams.styles.numbers.runs import (
    counts_unit,
    digits_of,
    is_code,
    is_fraction,
    is_mixed,
    may_count,
    run_from,
)
from streams.styles.numbers.tokens import Kind, Match, Token
from streams.styles.tables.english import MONTHS
from streams.styles.tables.table import words

_REPEATS = {"double": 2, "triple": 3}
_ABOUT_PHONES = words(
    "call called calling cell dial fax mobile phone reach ring tel telephone text whatsapp"
)
# After these even a small number is written in figures: "page 5".
_COUNTED = words("chapter episode extension gate page platform room section slide version")
_LABELS = _COUNTED | words("apartment code error flight issue pin port route suite ticket")
_MAX_PHONE_DIGITS = 15


def phone_number(token: Token, language: Language) -> Match | None:
    """A phone number, or another that is said digit by digit."""
    if token.left is not None and token.left.digits and token.left.next_past_comma is token:
        return None
    plus = "+" if token.key == "plus" else ""
    parts, groups = _read_groups(token.next if plus else token)
    digits = "".join(groups)
    if len(digits) < 3 or _is_counting(parts):
        return None
    is_grouped = [len(group) for group in groups] in ([3, 4], [3, 3, 4])
    if counts_unit(parts[-1]) or (len(parts) > 1 and may_count(parts[-1]) and not is_grouped):
        return None
    spelled = all(part.is_spoken and part.value < 10 for part in parts)
    is_list = len(groups) > 1 and max(map(len, groups)) < 3
    if 7 <= len(digits) <= _MAX_PHONE_DIGITS:
        if _is_about_phones(token) and _could_be_phone(parts, groups):
            return Match(parts[-1], plus + " ".join(groups) if plus else _write_phone(groups))
        if spelled and is_grouped and not plus:
            return Match(parts[-1], _write_phone(groups))
    if spelled and not is_list and len(digits) > 3 and not plus:
        return Match(parts[-1], ", ".join(groups))
    return None


def version(token: Token, language: Language) -> Match | None:
    """Numbers with several points, or with one after "version": 2.4.1, 192.168.0.1."""
    run = run_from(token)
    if not run and token.kind is Kind.FIGURE and token.key.replace(".", "").isdecimal():
        run = [token]
    if not run or not is_code(run):
        return None
    parts, is_clear = [digits_of(run) or token.key], True
    while run[-1].next.key in ("point", "dot") and (following := run_from(run[-1].next.next)):
        run = following
        parts.append(digits_of(run))
        is_clear = is_clear and (is_code(run) or is_fraction(run))
    text = ".".join(parts)
    needed = 1 if token.previous.key == "version" else 2
    if len(parts) == 1 or text.count(".") < needed:
        return None
    return Match(run[-1], text if is_clear and not (run[1:] and may_count(run[-1])) else None)


def label(token: Token, language: Language) -> Match | None:
    """ "Page five", "room two oh five", "port eight thousand"."""
    name, run = token.previous, run_from(token)
    if name.key not in _LABELS or not run:
        return None
    last = run[-1]
    if run[1:] and (may_count(last) or not is_code(run) or not token.is_spoken):
        return _two_numbers(run)
    if last.next.key in (language.point, *language.percent, *language.currencies):
        return None
    if token.key.startswith("a ") or token.is_scale or token.value >= 100_000:
        return None
    if last is token and token.value <= language.largest_word:
        # "The room two people share", "page one of them"
        is_noun = name.previous.key in DETERMINERS and last.next
        is_some = token.value == 1 and last.next.next.key == "them"
        if name.key not in _COUNTED or is_noun or is_some:
            return None
    # "Room twenty two days ago" may be room 20.
    if " " in token.key and counts_unit(token):
        return Match(token, None)
    return Match(last, digits_of(run)) if token.is_spoken else None


def names_something(number: Token) -> bool:
    return number.previous.key in _LABELS or number.previous.key in MONTHS


def _two_numbers(run: list[Token]) -> Match:
    """ "Room twelve two days ago" has a label and a count. Any other run stays as it is."""
    first, *rest = run
    if len(rest) == 1 and first.is_spoken and first.value and counts_unit(rest[0]):
        return Match(first, first.digits, is_apart=True)
    return Match(run[-1], None)


def _read_groups(token: Token) -> tuple[list[Token], list[str]]:
    """The numbers that follow, and their digits in the groups that commas make."""
    parts: list[Token] = []
    groups = [""]
    while True:
        repeats = _REPEATS.get(token.key, 1)
        if repeats > 1:
            token = token.next
        digits = token.digits
        if token.kind is Kind.FIGURE and token.key.replace("-", "").isdecimal():
            digits = token.key.replace("-", "")
        if not digits or token.is_scale or (repeats > 1 and len(digits) > 1):
            return parts, [group for group in groups if group]
        parts.append(token)
        groups[-1] += digits * repeats
        if token.closing or (len(digits) > 1 and not token.is_spoken):
            groups.append("")
        token = token.next_past_comma


def _is_counting(parts: list[Token]) -> bool:
    steps = {second.value - first.value for first, second in pairwise(parts)}
    return steps in ({1}, {-1}) and parts[0].previous.key not in (*_LABELS, "is")


def _is_about_phones(token: Token) -> bool:
    return any(
        other.key in _ABOUT_PHONES or (other.key == "number" and other.previous.key in DETERMINERS)
        for other in token.earlier()
    )


def _could_be_phone(parts: list[Token], groups: list[str]) -> bool:
    if any(part.is_spoken and part.value >= 100 and part.value % 100 for part in parts):
        return False
    if len(parts) == 1:
        # What the model has grouped is right already, and a round number is a count.
        return parts[0].key.isdecimal() and not parts[0].key.endswith("000")
    if any(part.is_spoken for part in parts):
        return any(len(part.digits) == 1 for part in parts) and not is_mixed(parts[-2:])
    sizes = [len(group) for group in groups]
    return sizes in ([3, 4], [3, 3, 4]) or all(len(part.key) == 1 for part in parts)


def _write_phone(groups: list[str]) -> str:
    """North American numbers get hyphens. Others keep the groups that they were said in."""
    digits = "".join(groups)
    country, rest = (digits[0], digits[1:]) if len(digits) == 11 else ("", digits)
    if len(rest) not in (7, 10) or rest[0] == "0" or country not in ("", "1"):
        return " ".join(groups)
    return "-".join(filter(None, (country, rest[:-7], rest[-7:-4], rest[-4:])))
