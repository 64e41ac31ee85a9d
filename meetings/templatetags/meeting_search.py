from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from meetings.search.highlighting import highlight

register = template.Library()


@register.filter
def highlighted(text: str, query: str) -> SafeString:
    pieces = (
        [format_html("<mark>{}</mark>", piece) if matches else piece]
        for piece, matches in highlight(text, query)
    )
    return format_html_join("", "{}", pieces)


@register.filter
def seconds(ms: int) -> str:
    """With its fraction, since the whole second may still belong to the line before."""
    return f"{ms / 1000:.3f}".rstrip("0").rstrip(".")
