"""Which meetings are too old to keep, and how the owner is told so."""

import math
from datetime import timedelta

from django.db.models import QuerySet

from common import aging
from common.retention import RetentionRule
from common.wording import counted
from meetings import times
from meetings.models import OPEN, Meeting

KEY, FOREVER = "meetings.retention", "forever"


def period(retention: str) -> str:
    """Such as `30 days`. Empty for forever."""
    if not (age := times.split_age(retention)):
        return ""
    number, unit = age
    return f"{number} {times.UNIT_NAMES[unit]}{'s' * (float(number) != 1)}"


def meaning(retention: str) -> str:
    if not (age := times.split_age(retention)):
        return "Meetings will be kept forever."
    number, unit = age
    kept = f"Meetings will be kept for {period(retention)}."
    return f"{kept} For months, write {number}mo." if unit == "m" else kept


def expired(retention: str) -> QuerySet[Meeting]:
    """The meetings that have surely outlived this, the stored value."""
    if not (age := times.age_ms(retention)):
        return Meeting.objects.none()
    return _ended_before(aging.cutoff(KEY, timedelta(milliseconds=age)).timestamp() * 1000)


def _seconds(retention: str) -> float:
    return (times.age_ms(retention) or math.inf) / 1000


def _meetings_before(moment: float) -> str:
    if not (count := _ended_before(moment * 1000).count()):
        return ""
    return f"{counted(count, 'meeting')} with {'its' if count == 1 else 'their'} audio"


def _ended_before(ms: float) -> QuerySet[Meeting]:
    return Meeting.objects.exclude(status__in=OPEN).filter(ended_ms__lt=round(ms))


RULE = RetentionRule(KEY, _seconds, _meetings_before)
