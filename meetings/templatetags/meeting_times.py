from django import template

from meetings import times
from meetings.models import SPEAKERS

register = template.Library()
register.filter("clock", times.clock)
register.filter("local", times.local)


@register.filter
def speaker(source: str) -> str:
    return SPEAKERS[source]


@register.filter
def minus(value: int, other: int) -> int:
    return value - other
