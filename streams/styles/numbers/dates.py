"""English dates, years and ordinals."""

from streams.styles.numbers.languages import Language
from streams.styles.numbers.runs import counts_unit, is_mixed, may_count
from streams.styles.numbers.tokens import Kind, Match, Token, two_digits
from streams.styles.tables.english import MONTHS
from streams.styles.tables.table import words

DETERMINERS = words("a an another each every her his its my our that the their this which your")
_ALSO_WORDS = words("march may august")
_BEFORE_YEAR = MONTHS | words(
    "after and around before between by circa during early from in late mid of since spring "
    "summer autumn fall winter through till to until year"
)
_ONLY_BEFORE_YEAR = DETERMINERS | words("by early from in late mid of since until year")
_BEFORE_NO_YEAR = words("at cost costs costing just only paid pay")
_AFTER_NO_YEAR = words("dollars euros hindsight minute minutes people percent pounds vision")
_DECADES = {
    "twenties": 20, "thirties": 30, "forties": 40, "fifties": 50,
    "sixties": 60, "seventies": 70, "eighties": 80, "nineties": 90,
}  # fmt: skip
# What shows that "twenty second" is no length of time, and "June first" no "first thing".
_AFTER_DAY = words(
    "and at because before but by for from if in is of or so this through to until was when with"
)
_RANKED = words("amendment anniversary avenue birthday century edition floor place street")
_OF_OTHER_THINGS = words(
    "a.m am class dollars euros half hand p.m percent place pm pounds quarter thing time"
)


def date(month: Token, language: Language) -> Match | None:
    """A month with its day and year: "March third, twenty twenty seven"."""
    day = month.next
    is_ordinal = day.kind is Kind.ORDINAL
    if month.key not in MONTHS or not 1 <= day.value <= 31:
        return None
    text = f"{month.text.capitalize()} {day.value}"
    found = _read_year(day.next_past_comma)
    is_count = found and (found[0].next.key in _AFTER_NO_YEAR or counts_unit(found[0]))
    if found and not is_count and (is_ordinal or _is_month(month)):
        return Match(found[0], f"{text}, {found[1]}")
    if not _is_month(month) or month.previous.key == "in" or day.next.key in _OF_OTHER_THINGS:
        return None
    ends = not day.next or day.next.key in _AFTER_DAY
    if ends or (is_ordinal and (month.previous or month.key not in _ALSO_WORDS)):
        return Match(day, text)
    return None


def year(token: Token, language: Language) -> Match | None:
    before = token.previous.key
    if token.between(11, 20) and token.next.key in _DECADES:
        return Match(token.next, f"{token.value}{_DECADES[token.next.key]}s")
    found = _read_year(token)
    if found is None or before in _BEFORE_NO_YEAR or found[0].next.key in _AFTER_NO_YEAR:
        return None
    last, number = found
    if last is token:  # "two thousand" is as likely to be a count
        sure = before in MONTHS or before == "year" or (before in ("in", "since") and not last.next)
    else:
        # "Around fifteen twenty guests" and "he was nineteen twenty years ago" have none.
        if counts_unit(last) or (may_count(last) and not _is_plainly_year(token, number)):
            return None
        is_recent = token.is_spoken and 1900 < number < 2040 and number not in (2020, 2030)
        sure = before in _BEFORE_YEAR or is_recent
        sure = sure or (
            number == 2020 and token.is_spoken and (before in DETERMINERS or not token.left)
        )
    return Match(last, str(number)) if sure else None


def ordinal(token: Token, language: Language) -> Match | None:
    if token.kind is not Kind.ORDINAL or not token.is_spoken:
        return None
    before, after = token.previous, token.next
    is_day = token.value <= 31 and (
        (after.key == "of" and _is_month(after.next))
        or (before.key == "the" and _is_month(before.previous) and not after)
    )
    if not is_day:
        if token.value <= language.largest_word or token.value % 100 == 0 or token.is_name:
            return None
        if after.key == "hour" or (before.key in ("a", "an") and after.key == "of"):
            return None
        is_rank = after.key in _RANKED
        if token.key.endswith("second") and after and not is_rank and after.key not in _AFTER_DAY:
            return None
        # "Twenty first graders" are twenty children.
        if " " in token.key and before.key not in DETERMINERS and after and not is_rank:
            return None
    teen = token.value % 100 in (11, 12, 13)
    ending = "th" if teen else {1: "st", 2: "nd", 3: "rd"}.get(token.value % 10, "th")
    return Match(token, f"{token.value}{ending}")


def _is_plainly_year(token: Token, number: int) -> bool:
    """Even before a noun: "the twenty twenty four budget"."""
    before = token.previous.previous if token.previous.key in MONTHS else token.previous
    return token.is_spoken and number > 1900 and (not before or before.key in _ONLY_BEFORE_YEAR)


def _is_month(token: Token) -> bool:
    if token.key in _ALSO_WORDS and token.text.islower():
        return token.previous.key in ("by", "due", "from", "on", "since", "until")
    return token.key in MONTHS


def _read_year(token: Token) -> tuple[Token, int] | None:
    if token.between(1000, 2099):
        return token, token.value
    second = token.next
    if not second and token.value in (19, 20) and _follows_day(token):
        second = token.next_past_comma
    if token.between(13, 20) and (end := two_digits(second)) and not is_mixed([token, end[0]]):
        return end[0], int(f"{token.value}{end[1]}")
    return None


def _follows_day(token: Token) -> bool:
    day = token.left
    return day is not None and day.kind is Kind.ORDINAL and day.previous.key in MONTHS
