"""What the rules for numbers and addresses share: they read plain words, and ask for rewrites."""

from typing import NamedTuple

_OPENING = "\"'([{«„“‘¿¡"
_CLOSING = "\"')]}»“”’.,;:!?…"


class Rewrite(NamedTuple):
    """Replaces `words[start:end]` with `text`, which includes the marks around it."""

    start: int
    end: int
    text: str


def split_marks(word: str) -> tuple[str, str, str]:
    """The marks in front, the word itself, and the marks behind."""
    rest = word.lstrip(_OPENING)
    bare = rest.rstrip(_CLOSING)
    return word[: len(word) - len(rest)], bare, rest[len(bare) :]
