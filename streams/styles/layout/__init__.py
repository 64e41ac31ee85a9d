"""Lays out English emails and lists."""

from streams.styles.layout.emails import lay_out_email
from streams.styles.layout.lists import lay_out_lists
from streams.styles.tokens import Token


def lay_out(tokens: list[Token]) -> list[Token]:
    return lay_out_lists(lay_out_email(tokens))
