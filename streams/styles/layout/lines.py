"""Line breaks that nobody asked for, which emails and lists share."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from streams.styles.tokens import EDGE, Token, at

# "Do", "have" and "should" also begin orders and conditions.
QUESTION = re.compile(
    r"(?:^|, )(?:and |but |so )?(?:(?:wh(?:at|at time|en|ere|o|y)|how(?: long| much)?) )?"
    r"(?:(?:am|are|is|was|were|can|could|will|would|shall|do|does|did|has|have|should(?! you))"
    r"(?:n't)? (?:i|you|we|he|she|they)\b)"
    r"|^(?:are|is|was|were|can|could|will|would|does|has)(?:n't)? (?:it|the|this|that|there)\b"
    r"|^(?:what|when|where|who|why|how)(?:'s| is| are| about)\b"
    r"|^(?:are|is|can|could|would|does|did|has) (?-i:[A-Z])",
    re.IGNORECASE,
)


def start_line(written: list[Token], rest: Sequence[Token], mark: str, breaks: int) -> None:
    """Ends the last line in `mark`, and adds `rest` below. A break that was spoken stays as is."""
    last = at(written, len(written) - 1)
    if last.is_break or at(rest, 0).is_break or not rest[0].text:
        written += rest
        return
    if (mark == "," or not last.ends_sentence) and last.marks != ":" and not is_snippet(last):
        written[-1] = last.ending_in("?" if mark == "." and _asks(written) else mark)
    written += [Token(EDGE.text, None, last.segment, last.end_ms, last.end_ms)] * breaks
    written += [replace(capitalized(rest[0]), gap=None), *rest[1:]]


def capitalized(token: Token) -> Token:
    """Not a mark such as [inaudible]."""
    return token if token.opening == "[" else token.capitalized()


def is_snippet(token: Token) -> bool:
    return "\n" in token.text and not token.is_break


def _asks(tokens: Sequence[Token]) -> bool:
    sentence = [*takewhile(lambda token: not token.ends_sentence, reversed(tokens))]
    return bool(QUESTION.search(" ".join(token.text for token in sentence[::-1])))
