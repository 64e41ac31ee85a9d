"""Words as a chain of tokens, in which a number of several words is one token."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple


class Kind(Enum):
    WORD = auto()
    CARDINAL = auto()  # "two hundred and five", "205"
    ORDINAL = auto()  # "twenty first", "21st"
    OH = auto()  # a zero said as a letter
    FIGURE = auto()  # anything else with figures in front: "3.30", "$49", "5pm"


@dataclass(eq=False, repr=False, slots=True)
class Token:
    text: str = ""
    key: str = ""  # the text in small letters
    opening: str = ""
    closing: str = ""
    start: int = 0
    end: int = 0
    kind: Kind = Kind.WORD
    value: int = -1
    left: "Token | None" = None
    right: "Token | None" = None

    def __bool__(self) -> bool:
        return self is not NOTHING

    @property
    def next(self) -> "Token":
        """The following token, unless a mark stands between the two."""
        return NOTHING if self.closing else self.next_past_comma

    @property
    def next_past_comma(self) -> "Token":
        if self.right is None or self.right.opening or self.closing not in ("", ","):
            return NOTHING
        return self.right

    @property
    def previous(self) -> "Token":
        return self.left if self.left is not None and self.left.next is self else NOTHING

    @property
    def is_number(self) -> bool:
        return self.kind is not Kind.WORD

    @property
    def is_spoken(self) -> bool:
        return self.key[:1].isalpha()

    @property
    def is_name(self) -> bool:
        """Whether it has a capital in the middle of a sentence."""
        return self.text[:1].isupper() and bool(self.previous)

    @property
    def is_scale(self) -> bool:
        """Whether it is one word such as "hundred" or "million"."""
        is_power = self.value >= 100 and str(self.value).rstrip("0") == "1"
        return is_power and self.key.isalpha()

    @property
    def digits(self) -> str:
        """A whole number's digits, with the zeros in front if it was written with any."""
        if self.kind not in (Kind.CARDINAL, Kind.OH):
            return ""
        return self.key if self.key.isdecimal() else str(self.value)

    def between(self, low: int, high: int) -> bool:
        return self.kind is Kind.CARDINAL and low <= self.value <= high

    def earlier(self, limit: int = 7) -> Iterator["Token"]:
        """The tokens before this one in its sentence, nearest first."""
        token = self.left
        while token is not None and limit and not set(token.closing) & set(".!?"):
            yield token
            token, limit = token.left, limit - 1


NOTHING = Token()


class Match(NamedTuple):
    """What a rule would write, from the token that it was given to `last`."""

    last: Token
    text: str | None  # None protects the words from the other rules
    closing: str | None = None  # replaces the marks after `last`
    is_apart: bool = False  # whether a number right behind `last` is known to be another


def two_digits(token: Token) -> tuple[Token, str] | None:
    """Minutes, cents or the end of a year: "forty five", "oh five"."""
    if token.value == 0 and len(token.digits) == 1 and token.next.between(1, 9):
        return token.next, f"0{token.next.value}"
    return (token, token.digits) if len(token.digits) == 2 else None
