"""Moments and offsets, as people type them."""

import re
from datetime import date, datetime, time, timedelta

from meetings.errors import MeetingError

UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
# The longest month, so that nothing is deleted early.
UNIT_SECONDS["mo"] = 31 * UNIT_SECONDS["d"]
UNIT_NAMES = {"s": "second", "m": "minute", "h": "hour", "d": "day", "w": "week", "mo": "month"}
UNITS = {word: unit for unit, name in UNIT_NAMES.items() for word in (unit, name, f"{name}s")}
DAYS_AGO = {"today": 0, "yesterday": 1}
SECONDS_HAVE_DIGITS = 10


def now_ms() -> int:
    return round(datetime.now().timestamp() * 1000)


def split_age(text: str) -> tuple[str, str] | None:
    """`6 Months` is `("6", "mo")`."""
    found = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?([a-z]+)", text.strip().lower())
    return (found[1], UNITS[found[2]]) if found and found[2] in UNITS else None


def age_ms(text: str) -> int | None:
    age = split_age(text)
    return round(float(age[0]) * UNIT_SECONDS[age[1]] * 1000) if age else None


def moment_ms(typed: str | int, now: int, *, until: bool = False) -> int:
    """With `until`, a bare day gives its end, so that the range covers it."""
    text = str(typed).strip().lower()
    if text == "now":
        return now
    if re.fullmatch(r"[0-9]{1,18}", text):
        return int(text) * (1000 if len(text) == SECONDS_HAVE_DIGITS else 1)
    if (age := age_ms(text)) is not None:
        return now - age
    try:
        if day := _day(text, now):
            moment = datetime.combine(day + timedelta(days=until), time())
        else:
            moment = datetime.fromisoformat(text.upper().replace("/", "-"))
        return round(moment.timestamp() * 1000)
    except (ValueError, OverflowError, OSError):
        raise MeetingError(
            f"{typed!r} is not a time. Use a date with the year first, such as 2026-03-31, "
            "a date and time, Unix milliseconds, now, today, yesterday, or an age such as 3d."
        ) from None


def offset_ms(typed: str | float) -> int:
    pattern = r"(?:(\d{1,6}):(?=[0-5]?\d:))?(?:(\d{1,6}):(?=[0-5]?\d(?!\d)))?(\d{1,9}(?:\.\d+)?)"
    found = re.fullmatch(pattern, str(typed).strip())
    if not found:
        raise MeetingError(f"{typed!r} is not a time in a meeting. Use mm:ss, h:mm:ss or seconds.")
    hours, minutes, seconds = (float(part or 0) for part in found.groups())
    return round((hours * 3600 + minutes * 60 + seconds) * 1000)


def hours_and_minutes(ms: int) -> str:
    hours, minutes = divmod(round(ms / 60_000), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def local(ms: int) -> str:
    return f"{datetime.fromtimestamp(ms / 1000):%Y-%m-%d %H:%M}"


def _day(text: str, now: int) -> date | None:
    if text in DAYS_AGO:
        return date.fromtimestamp(now / 1000) - timedelta(days=DAYS_AGO[text])
    found = re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text)
    return date(*map(int, found.groups())) if found else None
