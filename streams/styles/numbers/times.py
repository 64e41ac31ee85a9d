"""English times of day."""

import re

from streams.styles.numbers.codes import names_something
from streams.styles.numbers.languages import Language
from streams.styles.numbers.runs import is_mixed, may_count
from streams.styles.numbers.tokens import Match, Token, two_digits
from streams.styles.tables.english import MONTHS, WEEKDAYS
from streams.styles.tables.table import words

_WRITTEN = re.compile(r"(1[0-2]|0?[1-9])(?:[:.]?([0-5][0-9]))?(?:([ap])\.?m)?")
_WITHOUT_COLON = re.compile(r"(1[0-2]|[1-9])([0-5][0-9])")
_BEFORE_TIME = words("after around at before by from till until")
_ABOUT_PLANS = words(
    "alarm appointment book booked meeting move moved push pushed reschedule rescheduled "
    "reservation schedule scheduled time"
)
_DAYS = WEEKDAYS | words("today tomorrow tonight")
_ZONES = words("central cet eastern edt est gmt mountain pacific pdt pst utc")
_NAMES_AFTER_TIME = _DAYS | _ZONES | MONTHS


def time_with_half(token: Token, language: Language) -> Match | None:
    """A time with AM or PM."""
    written = _WRITTEN.fullmatch(token.digits if token.between(1, 12) else token.key)
    if written is None:
        return None
    last, hour, minutes, half = token, written[1], written[2], written[3]
    after = token.next.next if token.next.key == language.point else token.next_past_comma
    # Not "gate 5, 10 AM" or "March 5 10 AM".
    if not (minutes or half or names_something(token)) and (found := _read_minutes(after)):
        last, minutes = found
    if not half:
        said = _read_half(last)
        if said is None:
            return None
        last, half = said
    clock = f"{hour}:{minutes}" if minutes else hour
    return Match(last, f"{clock} {half.upper()}M", _closing(token, last))


def bare_time(token: Token, language: Language) -> Match | None:
    """A time that only the words around it give away, as in "at nine thirty"."""
    latest = 23 if token.previous.key == "at" else 12
    found = _read_minutes(token.next) if token.between(1, latest) else None
    if found is None or is_mixed([token, found[0]]) or not _is_time(token, found[0]):
        return None
    return Match(found[0], f"{token.value}:{found[1]}")


def time_without_colon(token: Token, language: Language) -> Match | None:
    """Parakeet may write "Friday at 930". Only a day right beside it shows that it is a time."""
    written = _WITHOUT_COLON.fullmatch(token.key)
    if written is None or token.previous.key != "at" or token.opening:
        return None
    after = token.next
    follows_day = token.previous.previous.key in _DAYS and (not after or after.key in _ZONES)
    is_time = follows_day or after.key in _DAYS
    return Match(token, f"{written[1]}:{written[2]}") if is_time else None


def _read_minutes(token: Token) -> tuple[Token, str] | None:
    found = two_digits(token)
    return found if found and int(found[1]) < 60 else None


def _read_half(number: Token) -> tuple[Token, str] | None:
    """The AM or PM after a number, however the model has spelled it."""
    token = number.next
    if token.key in ("a", "p") and token.closing in ("", ".") and token.right is not None:
        return (token.right, token.key) if token.right.key == "m" else None
    if token.key == "and" and token.next.text == "M":  # how Parakeet may hear a slow "A M"
        return token.next, "a"
    if token.text == "am" and (token.next.key == "i" or number.previous.key in ("which", "no")):
        return None
    return (token, token.key[0]) if token.key in ("am", "pm", "a.m", "p.m") else None


def _is_time(first: Token, last: Token) -> bool:
    after = last.next
    # "After two fifteen minute breaks" holds no time.
    if names_something(first) or (may_count(last) and after.key not in _NAMES_AFTER_TIME):
        return False
    if after.key in _DAYS or after.next.next.key in ("morning", "afternoon", "evening"):
        return True
    before = first.previous
    if before.key in ("to", "and", "or") and before.previous.is_number:
        return any(token.key in (*_BEFORE_TIME, "between") for token in first.earlier(5))
    if before.key in ("to", "for", "is"):
        return any(token.key in _ABOUT_PLANS for token in first.earlier())
    # Not "make it three fifty", which is more often a price.
    if (before.previous.key, before.key) == ("make", "it"):
        return last.value in (15, 30, 45)
    if before.key == "between":
        return after.key == "and"
    is_street = (
        after.is_name and after.key not in _NAMES_AFTER_TIME and after.key[:2] not in ("i", "i'")
    )
    return before.key in _BEFORE_TIME and not is_street


def _closing(first: Token, last: Token) -> str:
    """The dot of "p.m." stays only where it also ends the sentence."""
    is_dotted = "." in last.key[-2:] or (last.key == "m" and not last.previous)
    if not is_dotted or not last.closing.startswith("."):
        return last.closing
    rest, after = last.closing[1:], last.right
    if set(rest) & set(",;:!?."):
        return rest
    if after is None:
        return last.closing
    opens_sentence = first.previous.key in _BEFORE_TIME and first.previous.text[0].isupper()
    goes_on = not after.text[:1].isupper() or after.key in _NAMES_AFTER_TIME or opens_sentence
    return rest if goes_on else last.closing
