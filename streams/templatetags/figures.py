from django import template
from rich.filesize import decimal

register = template.Library()


@register.filter
def size(count: int) -> str:
    """In powers of ten, as the command line and the manual give them."""
    return decimal(count, precision=1 if count >= 1e9 else 0)
