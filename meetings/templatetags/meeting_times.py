from datetime import date, datetime

from django import template

from common.wording import clock
from meetings import times
from meetings.models import SPEAKERS

register = template.Library()
register.filter("clock", clock)


@register.filter
def moment(ms: int) -> datetime:
    return datetime.fromtimestamp(ms / 1000)


@register.filter
def day_name(day: date) -> str:
    today = date.today()
    written = f"{day:%A}, {day.day} {day:%B}" + (f" {day.year}" if day.year != today.year else "")
    return {0: "Today", 1: "Yesterday"}.get((today - day).days, written)


@register.filter
def duration(ms: int) -> str:
    """With units, since `12:30` beside a date reads as a time of day."""
    if ms < 60_000:
        return f"{max(ms // 1000, 1)} s"
    return times.hours_and_minutes(ms)


@register.filter
def speaker(source: str) -> str:
    return SPEAKERS[source]


@register.filter
def minus(value: int, other: int) -> int:
    return value - other
