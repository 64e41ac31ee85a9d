"""Line breaks that nobody asked for, which emails and lists share."""

from collections.abc import Sequence
from dataclasses import replace

from streams.styles.tokens import EDGE, Token, at


def start_line(written: list[Token], rest: Sequence[Token], mark: str, breaks: int) -> None:
    """Ends the last line in `mark`, and adds `rest` below. A break that was spoken stays as is."""
    last = at(written, len(written) - 1)
    if last.is_break or at(rest, 0).is_break or not rest[0].text:
        written += rest
        return
    is_snippet = "\n" in last.text
    if (mark == "," or not last.ends_sentence) and last.marks != ":" and not is_snippet:
        written[-1] = last.ending_in(mark)
    written += [Token(EDGE.text, None, last.segment, last.end_ms, last.end_ms)] * breaks
    written += [replace(capitalized(rest[0]), gap=None), *rest[1:]]


def capitalized(token: Token) -> Token:
    """Not a mark such as [inaudible]."""
    return token if token.opening == "[" else token.capitalized()
