import re

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString

register = template.Library()


@register.filter
def with_commands(message: str) -> SafeString:
    """A message for the terminal has its commands in backticks."""
    return SafeString(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(message)))
